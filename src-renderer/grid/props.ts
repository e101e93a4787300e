import type { LucideIcon } from 'lucide-react';
import type { Cell } from '#shared/result.ts';
import type { ColumnLayout } from './column-layout.ts';
import type { RowSource } from './row-source.ts';
import type { CellPosition, CellRange, Selection } from './selection.ts';

/** An item of a context menu. */
export interface GridAction {
  label: string;
  icon?: LucideIcon;
  run(): unknown;
}

export interface CellDecoration {
  tone?: 'changed' | 'added' | 'removed' | 'highlighted' | 'failed';
  /** Shown muted in place of the value, such as `DEFAULT`. */
  placeholder?: string;
  /** A button at the cell's end, such as the one that follows a foreign key. Alt+Enter presses it. */
  link?: GridAction;
}

export interface GridEditing {
  /** Why the cell cannot be edited, if it cannot. */
  refusal(position: CellPosition): string | undefined;
  /** The text that the editor starts from, where that is not the value itself. */
  text?(position: CellPosition, value: Cell): Cell;
  /** Called with a changed value only. The editor always starts from the whole value. */
  commit(position: CellPosition, value: Cell): void;
  /** Delete or Backspace was pressed. */
  remove?(range: CellRange): void;
}

/** Written by a grid, and kept by its owner for the next one, which then starts where that one was. */
export interface GridMemory {
  layout?: ColumnLayout;
  top?: number;
  left?: number;
  selection?: Selection;
}

export interface GridHandle {
  /** Selects a cell, scrolls to it and takes the focus. */
  goTo(position: CellPosition): void;
  /** Asks for a row's number and goes there. */
  askForRow(): void;
  toggleInspector(): void;
}

export interface GridProps {
  source: RowSource;
  /** The grid's accessible name. */
  label: string;
  sort?: { column: number; descending: boolean };
  /** A click on a header asks for ascending, then descending, then no order. */
  onSort?(sort: GridProps['sort']): void;
  decorate?(position: CellPosition): CellDecoration | undefined;
  editing?: GridEditing;
  /** Added to a cell's context menu. */
  cellActions?(position: CellPosition, selected: CellRange): GridAction[];
  /** Added to a header's menu. */
  columnActions?(column: number): GridAction[];
  /** Columns whose header says that a filter is on. */
  filtered?: number[];
  onSelect?(selected: CellRange): void;
  /** The person has scrolled to the last row. */
  onReachEnd?(): void;
  /** Shown under the header when there is no row. */
  emptyText?: string;
  memory?: GridMemory;
  ref?: React.Ref<GridHandle>;
}
