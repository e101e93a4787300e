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

/** A source for items that are already in hand. Each becomes a row when it is first shown. */
export function listSource<Item>(columns: Column[], items: Item[], toRow: (item: Item) => Row): RowSource {
  const rows: Row[] = [];
  return {
    columns,
    rowCount: items.length,
    version: 0,
    subscribe: () => () => {},
    row: (index) => (items[index] === undefined ? undefined : (rows[index] ??= toRow(items[index]))),
    show() {},
    read: async ({ top, bottom, left, right }) =>
      items.slice(top, bottom + 1).map((item) => toRow(item).slice(left, right + 1)),
  };
}

export const tableSource = ({ columns, rows }: Pick<Table, 'columns' | 'rows'>): RowSource =>
  listSource(columns, rows, (row) => row);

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
