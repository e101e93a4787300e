import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { Cell } from '../result.ts';
import type { GridCell } from '../statement-run.ts';

const byId = z.strictObject({ resultId: z.string() });
const index = z.int().min(0);

export const results = {
  window: oc.input(byId.extend({ offset: index, limit: z.int().min(1).max(1000) })).output(type<GridCell[][]>()),
  cell: oc.input(byId.extend({ row: index, column: index })).output(type<Cell>()),
  /** Continues a paused result, by another stretch or to its end. */
  resume: oc.input(byId.extend({ all: z.boolean() })).output(type<void>()),
};
