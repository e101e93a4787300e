import { CandorError } from '#shared/errors.ts';
import { cellPreviewCharacters } from '#shared/limits.ts';
import type { Column, Row } from '#shared/result.ts';
import type { GridCell } from '#shared/statement-run.ts';
import type { Field } from '#shared/table-edits.ts';
import { fieldsOf } from '../grid/field-rows.ts';
import type { RowSource } from '../grid/row-source.ts';
import type { CellRange } from '../grid/selection.ts';
import type { Staged, StagedRow } from './store.ts';

export interface Reading {
  source: RowSource;
  /** The names of the key's columns. */
  key: string[];
  /** The source's last column holds the storage class of each cell. */
  hasStorage: boolean;
}

export type Identity = { id: string; refusal?: undefined } | { id?: undefined; refusal: string };

/** The rows that were read, as they will be once the staged changes are applied. Added rows come first. */
export class StagedRows implements RowSource {
  readonly columns: Column[];
  readonly #reading: Reading;
  readonly #staged: Staged;
  readonly #added: { id: string; cells: Row }[];
  readonly #keyColumns: number[];
  readonly #shown = new WeakMap<GridCell[], { cells: GridCell[]; identity: Identity }>();

  constructor(reading: Reading, staged: Staged) {
    this.#reading = reading;
    this.#staged = staged;
    this.columns = reading.hasStorage ? reading.source.columns.slice(0, -1) : reading.source.columns;
    this.#keyColumns = reading.key.map((key) => this.columns.findIndex(({ name }) => name === key));
    this.#added = [...staged]
      .filter(([, { before }]) => !before)
      .map(([id, { after }]) => ({ id, cells: this.columns.map(({ name }) => after.get(name) ?? null) }));
  }

  get addedCount(): number {
    return this.#added.length;
  }

  get rowCount(): number {
    return this.#added.length + this.#reading.source.rowCount;
  }

  get version(): number {
    return this.#reading.source.version;
  }

  get error() {
    return this.#reading.source.error;
  }

  get subscribe() {
    return this.#reading.source.subscribe;
  }

  row(index: number): GridCell[] | undefined {
    return this.#added[index]?.cells ?? this.#loaded(index)?.cells;
  }

  show(start: number, end: number): void {
    this.#reading.source.show(Math.max(start - this.addedCount, 0), Math.max(end - this.addedCount, 0));
  }

  async read(range: CellRange): Promise<Row[]> {
    const added = this.#added.slice(range.top, range.bottom + 1).map(({ cells }) => cells);
    const stored = (await this.#readStored(range)).map((row) => this.#overlaid(row, this.#identify(row)));
    return [...added, ...stored].map((row) => row.slice(range.left, range.right + 1));
  }

  /** Undefined until the row has loaded. */
  identity(index: number): Identity | undefined {
    const added = this.#added[index];
    return added ? { id: added.id } : this.#loaded(index)?.identity;
  }

  stagedAt(index: number): StagedRow | undefined {
    return this.#staged.get(this.identity(index)?.id ?? '');
  }

  /** Each row's id, with its whole values as they were read, never their previews. */
  async originals(range: Pick<CellRange, 'top' | 'bottom'>): Promise<{ id: string; before?: Field[] }[]> {
    const added = this.#added.slice(range.top, range.bottom + 1).map(({ id }) => ({ id }));
    const stored = (await this.#readStored(range)).map((row) => {
      const { id, refusal } = this.#identify(row);
      if (id === undefined) throw new CandorError('invalid_argument', refusal);
      const before = this.columns.map(({ name }, column) => ({
        name,
        value: row[column] ?? null,
        storage: this.#storage(row, column),
      }));
      return { id, before };
    });
    return [...added, ...stored];
  }

  #readStored({ top, bottom }: Pick<CellRange, 'top' | 'bottom'>): Promise<Row[]> {
    const { source } = this.#reading;
    const shift = this.addedCount;
    if (bottom < shift) return Promise.resolve([]);
    return source.read({
      top: Math.max(top - shift, 0),
      bottom: bottom - shift,
      left: 0,
      right: source.columns.length - 1,
    });
  }

  #loaded(index: number) {
    const row = this.#reading.source.row(index - this.addedCount);
    if (!row) return undefined;
    if (!this.#shown.has(row)) {
      const identity = this.#identify(row);
      this.#shown.set(row, { identity, cells: this.#overlaid(row, identity) });
    }
    return this.#shown.get(row);
  }

  #overlaid<Value extends GridCell>(row: Value[], { id = '' }: Identity): (Value | string | null)[] {
    const after = this.#staged.get(id)?.after;
    return this.columns.map(({ name }, column) => (after?.has(name) ? after.get(name) : row[column]) ?? null);
  }

  #storage(row: GridCell[], column: number): string | undefined {
    const letters = this.#reading.hasStorage ? row.at(-1) : undefined;
    return (typeof letters === 'string' ? letters : letters?.preview)?.[column];
  }

  #identify(row: GridCell[]): Identity {
    const isDocument = this.columns[0]?.kind === 'document';
    const key = isDocument
      ? [fieldsOf(row[0] ?? null).find(([name]) => name === '_id')?.[1] ?? null]
      : this.#keyColumns.map((column) => row[column] ?? null);
    if (key.length === 0 || key.includes(null))
      return { refusal: "This row's key is NULL, so it cannot be told apart." };
    if (key.some((part) => typeof part !== 'string' || part.length > cellPreviewCharacters)) {
      return {
        refusal: `This row's key is longer than ${cellPreviewCharacters} characters, so it cannot be edited here.`,
      };
    }
    // On SQLite the number 1 and the text '1' are different keys.
    const types = this.#keyColumns.map((column) => (column < cellPreviewCharacters ? this.#storage(row, column) : ''));
    return { id: JSON.stringify([key, types]) };
  }
}
