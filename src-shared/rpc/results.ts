import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { type ColumnSummary, filterOperators } from '../arrangement.ts';
import type { Row } from '../result.ts';
import type { GridCell } from '../statement-run.ts';

/** The id of a statement's result, or of a view of one. */
const byId = z.strictObject({ resultId: z.string() });
const index = z.int().min(0);
const column = z.union([index, z.string()]);

const arrangement = z.strictObject({
  sort: z.strictObject({ column, descending: z.boolean() }).optional(),
  filters: z.array(z.strictObject({ column: column.optional(), operator: z.enum(filterOperators), value: z.string() })),
});

export const results = {
  window: oc.input(byId.extend({ offset: index, limit: z.int().min(1).max(1000) })).output(type<GridCell[][]>()),
  /** Whole values, with every bound inclusive. Of a large range it gives the first rows only. */
  read: oc.input(byId.extend({ top: index, bottom: index, left: index, right: index })).output(type<Row[]>()),
  /** Continues a paused result, by another stretch or to its end. */
  resume: oc.input(byId.extend({ all: z.boolean() })).output(type<void>()),
  /** Makes a view of the rows read so far, and gives its first ones. */
  arrange: oc.input(byId.extend({ arrangement })).output(type<{ id: string; rowCount: number; rows: GridCell[][] }>()),
  summarise: oc.input(byId.extend({ column })).output(type<ColumnSummary>()),
};
