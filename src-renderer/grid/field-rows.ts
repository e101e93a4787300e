import { jsonChildren } from '#shared/json-text.ts';
import { bsonType } from '#shared/mongo/bson-text.ts';
import type { Column, Row } from '#shared/result.ts';
import type { GridCell } from '#shared/statement-run.ts';
import type { RowSource } from './row-source.ts';
import type { CellRange } from './selection.ts';

/** Documents looked at before the first paint, so that columns rarely appear while the person scrolls. */
const firstDocuments = 100;

export function fieldsOf(document: GridCell): [name: string, value: GridCell][] {
  if (document === null) return [];
  return typeof document === 'string' ? jsonChildren(document) : (document.fields ?? []);
}

/** A source of documents as a table of their top-level fields. A field's column appears once a document shows it. */
export class FieldRows implements RowSource {
  columns: Column[] = [];
  readonly #documents: RowSource;
  readonly #places = new Map<string, { index: number; types: Set<string> }>();
  readonly #rows = new WeakMap<GridCell[], GridCell[]>();
  readonly #listeners = new Set<() => void>();
  #shown = { start: 0, end: firstDocuments };
  #changes = 0;

  /** `names` are columns to start with, such as those of the same result in another order. */
  constructor(documents: RowSource, names: string[] = []) {
    this.#documents = documents;
    for (const name of names) this.#place(name);
    this.#discover();
  }

  get rowCount(): number {
    return this.#documents.rowCount;
  }

  get version(): number {
    return this.#documents.version + this.#changes;
  }

  get error() {
    return this.#documents.error;
  }

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    const unsubscribe = this.#documents.subscribe(() => {
      this.#discover();
      listener();
    });
    return () => {
      this.#listeners.delete(listener);
      unsubscribe();
    };
  };

  row(index: number): GridCell[] | undefined {
    const document = this.#documents.row(index);
    return document && this.#rows.get(document);
  }

  show(start: number, end: number): void {
    if (end > start) this.#shown = { start, end };
    this.#documents.show(start, end);
    if (this.#discover()) for (const listener of this.#listeners) listener();
  }

  async read(range: CellRange): Promise<Row[]> {
    const names = this.columns.slice(range.left, range.right + 1).map(({ name }) => name);
    const documents = await this.#documents.read({ ...range, left: 0, right: 0 });
    return documents.map(([document]) => {
      const fields = new Map(jsonChildren(document ?? ''));
      return names.map((name) => fields.get(name) ?? null);
    });
  }

  #place(name: string) {
    let place = this.#places.get(name);
    if (!place) this.#places.set(name, (place = { index: this.#places.size, types: new Set() }));
    return place;
  }

  /** Splits the documents on screen and a screen to each side. False if there was no new one. */
  #discover(): boolean {
    const { start, end } = this.#shown;
    const before = this.#changes;
    for (let index = Math.max(0, 2 * start - end); index < Math.min(2 * end - start, this.rowCount); index++) {
      const document = this.#documents.row(index);
      if (!document || this.#rows.has(document)) continue;
      const row: GridCell[] = [];
      for (const [name, value] of fieldsOf(document[0] ?? null)) {
        const place = this.#place(name);
        row[place.index] = value;
        if (value) place.types.add(bsonType(typeof value === 'string' ? value : value.preview));
      }
      this.#rows.set(document, row);
      this.#changes++;
    }
    const columns = Array.from(this.#places, ([name, { index, types }]): Column => {
      const type = [...types].join(' | ');
      const known = this.columns[index];
      return known?.type === type ? known : { name, type, kind: 'document' };
    });
    if (columns.some((column, index) => column !== this.columns[index])) this.columns = columns;
    return this.#changes > before;
  }
}
