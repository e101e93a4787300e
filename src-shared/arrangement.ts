import type { Cell } from './result.ts';

/** A column by its position, or a top-level field of a MongoDB result by its name. */
export type ColumnKey = number | string;

export const filterOperators = ['contains', '=', '!=', '<', '<=', '>', '>=', 'null', 'not-null'] as const;

export interface RowFilter {
  /** Absent for a search through every column. */
  column?: ColumnKey;
  operator: (typeof filterOperators)[number];
  value: string;
}

/** How the rows already read are shown. The statement does not run again. */
export interface Arrangement {
  sort?: { column: ColumnKey; descending: boolean };
  filters: RowFilter[];
}

export interface ColumnSummary {
  rows: number;
  nulls: number;
  distinct: number;
  min: Cell;
  max: Cell;
  /** The most frequent values, first the commonest. */
  commonest: { value: string; count: number }[];
  /** Ranges of equal width, for numbers and times. `from` and `to` are the least and greatest values in each. */
  histogram?: { from: Cell; to: Cell; count: number }[];
}
