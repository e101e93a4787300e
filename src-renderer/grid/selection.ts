export interface CellPosition {
  row: number;
  column: number;
}

/** `anchor` is the active cell. Extending moves `focus`. */
export interface Selection {
  anchor: CellPosition;
  focus: CellPosition;
}

/** Every bound is inclusive. */
export interface CellRange {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

export interface Extent {
  rows: number;
  columns: number;
}

export function rangeOf({ anchor, focus }: Selection): CellRange {
  return {
    top: Math.min(anchor.row, focus.row),
    bottom: Math.max(anchor.row, focus.row),
    left: Math.min(anchor.column, focus.column),
    right: Math.max(anchor.column, focus.column),
  };
}

export function contains(range: CellRange, { row, column }: CellPosition): boolean {
  return row >= range.top && row <= range.bottom && column >= range.left && column <= range.right;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

export function within({ rows, columns }: Extent, { row, column }: CellPosition): CellPosition {
  return { row: clamp(row, 0, rows - 1), column: clamp(column, 0, columns - 1) };
}

/** Where a navigation key leads, or undefined for any other key. `far` is Ctrl or Command. */
export function destination(key: string, far: boolean, from: CellPosition, pageRows: number): CellPosition | undefined {
  const { row, column } = from;
  const step = far ? Infinity : 1;
  const destinations: Record<string, CellPosition> = {
    ArrowUp: { row: row - step, column },
    ArrowDown: { row: row + step, column },
    ArrowLeft: { row, column: column - step },
    ArrowRight: { row, column: column + step },
    PageUp: { row: row - pageRows, column },
    PageDown: { row: row + pageRows, column },
    Home: { row: far ? 0 : row, column: 0 },
    End: { row: far ? Infinity : row, column: Infinity },
  };
  return destinations[key];
}
