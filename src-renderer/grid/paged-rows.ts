import type { ErrorInfo } from '#shared/errors.ts';
import type { Column, Row } from '#shared/result.ts';
import type { GridCell } from '#shared/statement-run.ts';
import type { RowSource } from './row-source.ts';
import { type CellRange, clamp } from './selection.ts';

export interface RowLoader {
  /** The rows asked for, or the first of them. They are always within the row count. */
  window(offset: number, limit: number): Promise<GridCell[][]>;
  read(range: CellRange): Promise<Row[]>;
  describe(error: unknown): ErrorInfo;
}

const cellsPerPage = 4000;
const keptPages = 8;

/** Keeps the few pages around the screen. One request is out at a time, so dragging never queues stale ones. */
export class PagedRows implements RowSource {
  columns: Column[];
  rowCount: number;
  version = 0;
  error: ErrorInfo | undefined;
  readonly #loader: RowLoader;
  readonly #pageRows: number;
  readonly #pages = new Map<number, GridCell[][]>();
  readonly #listeners = new Set<() => void>();
  #shown = { start: 0, end: 0 };
  #loading = false;

  constructor(columns: Column[], rowCount: number, loader: RowLoader, firstRows: GridCell[][] = []) {
    this.columns = columns;
    this.rowCount = rowCount;
    this.#loader = loader;
    this.#pageRows = clamp(Math.floor(cellsPerPage / Math.max(columns.length, 1)), 16, 100);
    for (let page = 0; page * this.#pageRows < firstRows.length; page++) {
      this.#pages.set(page, firstRows.slice(page * this.#pageRows, (page + 1) * this.#pageRows));
    }
  }

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  row(index: number): GridCell[] | undefined {
    return this.#pages.get(Math.floor(index / this.#pageRows))?.[index % this.#pageRows];
  }

  show(start: number, end: number): void {
    this.#shown = { start, end };
    void this.#load();
  }

  read(range: CellRange): Promise<Row[]> {
    return this.#loader.read(range);
  }

  grow(rowCount: number): void {
    if (rowCount === this.rowCount) return;
    this.rowCount = rowCount;
    this.#changed();
    void this.#load();
  }

  #changed(): void {
    this.version++;
    for (const listener of this.#listeners) listener();
  }

  #rowsOn(page: number): number {
    return Math.min(this.#pageRows, this.rowCount - page * this.#pageRows);
  }

  /** The pages on screen come first, then their two neighbours. */
  #missingPage(): number | undefined {
    const { start, end } = this.#shown;
    if (end <= start) return undefined;
    const first = Math.floor(start / this.#pageRows);
    const last = Math.floor((end - 1) / this.#pageRows);
    const visible = Array.from({ length: last - first + 1 }, (_, i) => first + i);
    return [...visible, last + 1, first - 1].find(
      (page) => page >= 0 && (this.#pages.get(page)?.length ?? 0) < this.#rowsOn(page),
    );
  }

  #evict(): void {
    const first = this.#shown.start / this.#pageRows - keptPages / 2;
    const last = this.#shown.end / this.#pageRows + keptPages / 2;
    for (const page of this.#pages.keys()) {
      if (page < first || page > last) this.#pages.delete(page);
    }
  }

  async #load(): Promise<void> {
    if (this.#loading) return;
    this.#loading = true;
    try {
      for (let page = this.#missingPage(); page !== undefined; page = this.#missingPage()) {
        const held = this.#pages.get(page) ?? [];
        const rows = await this.#loader.window(page * this.#pageRows + held.length, this.#rowsOn(page) - held.length);
        if (rows.length === 0) throw new Error('These rows are no longer there. Run the statement again.');
        this.#pages.set(page, [...held, ...rows]);
        this.#evict();
        this.error = undefined;
        this.#changed();
      }
    } catch (error) {
      this.error = this.#loader.describe(error);
      this.#changed();
    } finally {
      this.#loading = false;
    }
  }
}
