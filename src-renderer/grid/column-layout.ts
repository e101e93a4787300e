import type { Column } from '#shared/result.ts';
import type { GridCell } from '#shared/statement-run.ts';
import { lookAt } from './cell-look.ts';
import type { RowSource } from './row-source.ts';
import { clamp } from './selection.ts';

export const headerHeight = 38;

/** The advance of the bundled monospace at the grid's size. */
const characterWidth = 7.2;
const cellPadding = 20;
const narrowest = 48;
const widestFitted = 340;
const widest = 3000;
const rowsFitted = 100;

type RowSpan = { start: number; end: number };

function loadedRows(source: RowSource, { start, end }: RowSpan, least = 0): GridCell[][] {
  const length = Math.min(Math.max(end - start, least), source.rowCount - start);
  return Array.from({ length }, (_, i) => source.row(start + i)).filter((row) => row !== undefined);
}

/** Characters outside the Latin ranges are given two places, which the widest of them need. */
function textWidth(text: string): number {
  const places = text.length + (text.match(/[\u1100-\ud7ff\uf900-\uffff]/g)?.length ?? 0);
  return Math.ceil(places * characterWidth) + cellPadding;
}

const headerWidth = ({ name, type }: Column) => Math.max(textWidth(name) + 16, Math.min(type.length, 26) * 6 + 22);

export const gutterWidth = (rowCount: number): number => Math.max(40, String(rowCount).length * 7 + 16);

/** The widths of a grid's columns. A column fits its first rows, and a number or a time is never left cut. */
export class ColumnLayout {
  /** Where each column starts, and last where the final one ends. A new array after every change. */
  offsets = [0];
  #columns: Column[] = [];
  #widths: number[] = [];
  #states: ('unfitted' | 'fitted' | 'chosen')[] = [];

  get total(): number {
    return this.offsets.at(-1) ?? 0;
  }

  start(column: number): number {
    return this.offsets[column] ?? this.total;
  }

  width(column: number): number {
    return this.#widths[column] ?? 0;
  }

  /** The column under `x`, or the nearest. */
  at(x: number): number {
    return clamp(
      this.offsets.findLastIndex((offset) => offset <= x),
      0,
      this.#columns.length - 1,
    );
  }

  /** A column that keeps its name and place keeps a width that the person chose. */
  setColumns(columns: Column[]): void {
    if (columns === this.#columns) return;
    const kept = columns.map((column, index) => {
      const old = this.#columns[index];
      return old === column || (old?.name === column.name && this.#states[index] === 'chosen');
    });
    this.#widths = columns.map((column, index) =>
      kept[index] ? this.width(index) : clamp(headerWidth(column), narrowest, widestFitted),
    );
    this.#states = kept.map((keep, index) => (keep && this.#states[index]) || 'unfitted');
    this.#columns = columns;
    this.#place();
  }

  /** Widens the columns from `first` until `room` is filled, for the rows on screen. The last may reach to `spare`. */
  fit(source: RowSource, view: RowSpan, first: number, room: number, spare: number): void {
    const shown = loadedRows(source, view);
    if (shown.length === 0) return;
    let changed = false;
    for (let index = first, x = this.start(first); index < this.#columns.length && x < room; index++) {
      const state = this.#states[index];
      const grows = ['number', 'temporal', 'document'].includes(this.#columns[index]?.kind ?? '');
      if (state === 'unfitted' || (state === 'fitted' && grows)) {
        const isLast = index === this.#columns.length - 1;
        const rows = state === 'unfitted' ? loadedRows(source, view, rowsFitted) : shown;
        const needed = Math.min(this.#needed(index, rows), Math.max(widestFitted, isLast ? spare - x : 0));
        changed ||= needed > this.width(index);
        this.#widths[index] = Math.max(needed, this.width(index));
        this.#states[index] = 'fitted';
      }
      x += this.width(index);
    }
    if (changed) this.#place();
  }

  resize(column: number, width: number): void {
    this.#widths[column] = clamp(Math.round(width), narrowest, widest);
    this.#states[column] = 'chosen';
    this.#place();
  }

  resizeToFit(column: number, source: RowSource, view: RowSpan): void {
    this.resize(column, this.#needed(column, loadedRows(source, view, rowsFitted)));
  }

  #needed(index: number, rows: GridCell[][]): number {
    const column = this.#columns[index];
    if (!column) return 0;
    return Math.max(headerWidth(column), ...rows.map((row) => textWidth(lookAt(row, index, column.kind).text)));
  }

  #place(): void {
    let end = 0;
    this.offsets = [0, ...this.#widths.map((width) => (end += width))];
  }
}
