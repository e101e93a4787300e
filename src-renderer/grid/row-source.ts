import { useSyncExternalStore } from 'react';
import type { ErrorInfo } from '#shared/errors.ts';
import type { Cell, Column, Row, Table } from '#shared/result.ts';
import type { GridCell } from '#shared/statement-run.ts';
import type { CellPosition, CellRange } from './selection.ts';

/** The rows behind a grid. They stay outside React's state. */
export interface RowSource {
  /** A column of kind `document` holds canonical Extended JSON, and null where a document lacks the field. */
  readonly columns: Column[];
  readonly rowCount: number;
  /** Grows whenever anything that the source reports has changed. */
  readonly version: number;
  /** Why the rows last asked for did not come. */
  readonly error?: ErrorInfo;
  subscribe: (listener: () => void) => () => void;
  /** Undefined until it has loaded. The same array is returned until the row changes. */
  row(index: number): GridCell[] | undefined;
  /** The rows `[start, end)` are on screen. */
  show(start: number, end: number): void;
  /** Whole values, never previews. */
  read(range: CellRange): Promise<Row[]>;
}

/** A source for rows that are already in hand. */
export function tableSource({ columns, rows }: Pick<Table, 'columns' | 'rows'>): RowSource {
  return {
    columns,
    rowCount: rows.length,
    version: 0,
    subscribe: () => () => {},
    row: (index) => rows[index],
    show() {},
    read: async ({ top, bottom, left, right }) => rows.slice(top, bottom + 1).map((row) => row.slice(left, right + 1)),
  };
}

/** Renders again whenever the source changes. */
export function useSourceVersion(source: RowSource): number {
  return useSyncExternalStore(source.subscribe, () => source.version);
}

/** The whole value of one cell. */
export async function readCell(source: RowSource, { row, column }: CellPosition): Promise<Cell> {
  const shown = source.row(row)?.[column];
  if (shown === null || typeof shown === 'string') return shown;
  const rows = await source.read({ top: row, bottom: row, left: column, right: column });
  return rows[0]?.[0] ?? null;
}
