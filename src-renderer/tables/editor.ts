import type { TableInfo } from '#shared/inventory.ts';
import { jsonChildren } from '#shared/json-text.ts';
import { fieldJson, fieldText, sameValue, withField } from '#shared/mongo/edit.ts';
import type { Cell } from '#shared/result.ts';
import type { CellDecoration, CellPosition, CellRange, GridEditing, RowSource } from '../grid/index.ts';
import { readCell } from '../grid/index.ts';
import { attempt } from '../ui/index.ts';
import type { StagedRows } from './staged-rows.ts';
import { stage } from './store.ts';

type Rows = Pick<CellRange, 'top' | 'bottom'>;

const fieldOf = (document: Cell | undefined, name: string) =>
  jsonChildren(document ?? '').find(([key]) => key === name)?.[1];

/** Turns what the person does in the grid into staged changes. `shown` is `rows`, or their fields on MongoDB. */
export class TableEditor {
  readonly #tabId: string;
  readonly #table: TableInfo;
  readonly #rows: StagedRows;
  readonly #shown: RowSource;
  readonly #refusal?: string;

  constructor(tabId: string, table: TableInfo, rows: StagedRows, shown: RowSource, refusal: string | undefined) {
    this.#tabId = tabId;
    this.#table = table;
    this.#rows = rows;
    this.#shown = shown;
    this.#refusal = refusal;
  }

  get #documents(): boolean {
    return this.#shown !== this.#rows;
  }

  #nameOf(column: number): string {
    return this.#shown.columns[column]?.name ?? '';
  }

  #info(column: number) {
    return this.#table.columns.find(({ name }) => name === this.#nameOf(column));
  }

  refusal({ row, column }: CellPosition): string | undefined {
    const identity = this.#rows.identity(row);
    const staged = this.#rows.stagedAt(row);
    const name = this.#nameOf(column);
    if (this.#refusal) return this.#refusal;
    if (!identity || identity.refusal) return identity?.refusal ?? 'This row has not loaded yet.';
    if (staged?.removed) return 'This row is staged for deletion. Revert it to edit it.';
    if (this.#documents)
      return name === '_id' && row >= this.#rows.addedCount ? "A document's _id cannot change." : undefined;
    return this.#info(column)?.generated ? `${name} is generated, so it cannot be written.` : undefined;
  }

  forGrid(): GridEditing {
    return {
      refusal: (position) => this.refusal(position),
      text: (_, value) => (this.#documents && value !== null ? fieldText(value) : value),
      commit: (position, value) => attempt(() => this.commit(position, value)),
      remove: (range) => attempt(() => this.remove(range)),
    };
  }

  async commit({ row, column }: CellPosition, value: Cell): Promise<void> {
    const name = this.#nameOf(column);
    if (!this.#documents) return this.#set(row, name, value);
    const document = await this.document(row);
    return this.setDocument(
      row,
      withField(document, name, value === null ? undefined : fieldJson(value, fieldOf(document, name))),
    );
  }

  async document(row: number): Promise<string> {
    return (await readCell(this.#rows, { row, column: 0 })) ?? '{}';
  }

  setDocument(row: number, document: string): Promise<void> {
    return this.#set(row, this.#rows.columns[0]?.name ?? '', document);
  }

  /** A value that is edited back to what it was is no change. */
  async #set(row: number, name: string, value: Cell): Promise<void> {
    const [original] = await this.#rows.originals({ top: row, bottom: row });
    if (!original) return;
    stage(this.#tabId, (staged) => {
      const { before = original.before, after: earlier } = staged.get(original.id) ?? {};
      const after = new Map(earlier).set(name, value);
      const seen = before?.find((field) => field.name === name)?.value;
      if (seen === value || (this.#documents && sameValue(seen ?? undefined, value ?? ''))) after.delete(name);
      if (before && after.size === 0) staged.delete(original.id);
      else staged.set(original.id, { before, after });
    });
  }

  /** A column that is given no value takes its default. */
  add(values: [name: string, value: Cell][] = []): void {
    stage(this.#tabId, (staged) => staged.set(crypto.randomUUID(), { after: new Map(values) }));
  }

  /** Adds a copy, without the key and generated columns. */
  async duplicate(row: number): Promise<void> {
    const { columns } = this.#rows;
    const [cells = []] = await this.#rows.read({ top: row, bottom: row, left: 0, right: columns.length - 1 });
    if (this.#documents) return this.add([[columns[0]?.name ?? '', withField(cells[0] ?? '{}', '_id', undefined)]]);
    const copied = (column: number) =>
      !this.#info(column)?.generated && !this.#table.primaryKey.includes(this.#nameOf(column));
    this.add(
      cells.flatMap((value, column): [string, Cell][] => (copied(column) ? [[this.#nameOf(column), value]] : [])),
    );
  }

  async remove(range: Rows): Promise<void> {
    if (this.#refusal) throw new Error(this.#refusal);
    const originals = await this.#rows.originals(range);
    stage(this.#tabId, (staged) => {
      for (const { id, before } of originals) {
        if (before) staged.set(id, { before, after: new Map(), removed: true });
        else staged.delete(id);
      }
    });
  }

  async revert(range: Rows): Promise<void> {
    const originals = await this.#rows.originals(range);
    stage(this.#tabId, (staged) => originals.forEach(({ id }) => staged.delete(id)));
  }

  decoration({ row, column }: CellPosition): CellDecoration | undefined {
    const staged = this.#rows.stagedAt(row);
    if (!staged) return undefined;
    const name = this.#nameOf(column);
    if (staged.removed) return { tone: 'removed' };
    if (!staged.before) {
      const unset = !this.#documents && !staged.after.has(name);
      return {
        tone: 'added',
        placeholder: unset ? (this.#info(column)?.generated ? 'auto' : 'default') : undefined,
      };
    }
    const [document] = staged.after.values();
    const changed = this.#documents
      ? !sameValue(fieldOf(staged.before[0]?.value, name), fieldOf(document, name))
      : staged.after.has(name);
    return changed ? { tone: 'changed' } : undefined;
  }
}
