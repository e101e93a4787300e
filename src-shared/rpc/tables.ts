import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { filterOperators } from '../arrangement.ts';
import type { ErrorInfo } from '../errors.ts';
import type { GridCell, ResultHandle } from '../statement-run.ts';
import { changeSchema } from '../table-edits.ts';

/** The engine sorts and filters, so both reach every row. Columns go by name. */
export const tableArrangementSchema = z.strictObject({
  sort: z.strictObject({ column: z.string(), descending: z.boolean() }).optional(),
  filters: z.array(
    z.strictObject({ column: z.string().optional(), operator: z.enum(filterOperators), value: z.string() }),
  ),
});
export type TableArrangement = z.infer<typeof tableArrangementSchema>;

export interface TableRows {
  /** Read it through `results`. */
  result: ResultHandle;
  firstRows: GridCell[][];
  /** Rows exist beyond the limit. */
  more: boolean;
  /** The last column is not the table's: it holds the storage class of each cell, a letter each. */
  hasStorage: boolean;
}

/** SQL applies all the changes or none. MongoDB applies the first `applied`, and stops at an error. */
export interface Applied {
  applied: number;
  error?: ErrorInfo;
  /** The index of the change that failed. */
  failed?: number;
}

const onTable = z.strictObject({
  connectionId: z.string(),
  table: z.strictObject({ schema: z.string(), name: z.string() }),
});
const arranged = onTable.extend({ arrangement: tableArrangementSchema });
const changed = onTable.extend({ changes: z.array(changeSchema) });

export const tables = {
  /** The first `limit` rows, from one statement, so that none repeats or is skipped. No cursor stays open. */
  rows: oc.input(arranged.extend({ tabId: z.string(), limit: z.int().min(1) })).output(type<TableRows>()),
  /** Drops a tab's rows. */
  release: oc.input(z.strictObject({ tabId: z.string() })).output(type<void>()),
  count: oc.input(arranged).output(type<number>()),
  /** The sort and filters as a statement for the editor. */
  query: oc.input(arranged).output(type<string>()),
  definition: oc.input(onTable).output(type<string>()),
  /** One statement for each change, in order. Nothing runs. */
  statements: oc.input(changed).output(type<string[]>()),
  /** Runs only if `statements`, which the person was shown, are still those of the changes. */
  apply: oc.input(changed.extend({ statements: z.array(z.string()) })).output(type<Applied>()),
};
