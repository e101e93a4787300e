import { randomUUID } from 'node:crypto';
import { cellPreviewCharacters } from '#shared/limits.ts';
import type { Cell, Column } from '#shared/result.ts';
import type { GridCell, ResultHandle } from '#shared/statement-run.ts';
import type { RowSink } from '../../providers/provider.ts';
import { CellReader, type RowBatch } from '../../providers/row-batch.ts';
import { type Extent, SpillFile } from './spill-file.ts';

const bytesInMemory = 2 * 1024 * 1024;

interface Page {
  firstRow: number;
  rowCount: number;
  content: Uint8Array | Extent;
}

function gridCell(reader: CellReader): GridCell {
  reader.next();
  const { buffer, start, end, isNull } = reader;
  if (isNull) return null;
  // A UTF-16 unit takes three bytes at most, so this much is either the whole cell or more than a preview.
  const text = buffer.toString('utf8', start, Math.min(end, start + 3 * cellPreviewCharacters + 4));
  if (text.length <= cellPreviewCharacters) return text;
  return { preview: text.slice(0, cellPreviewCharacters).replace(/[\ud800-\udbff]$/, ''), bytes: end - start };
}

/** The rows of one statement. The first stay in memory, and the rest go to disk. */
export class ResultArtifact implements RowSink, Disposable {
  readonly handle: ResultHandle = { id: randomUUID(), columns: [], rowCount: 0 };
  byteCount = 0;
  readonly #pages: Page[] = [];
  readonly #spill: SpillFile;

  constructor(home: string) {
    this.#spill = new SpillFile(home);
  }

  columns(columns: Column[]): void {
    this.handle.columns = columns;
  }

  rows({ rowCount, bytes }: RowBatch): void {
    const content = this.byteCount + bytes.length <= bytesInMemory ? bytes : this.#spill.append(bytes);
    this.#pages.push({ firstRow: this.handle.rowCount, rowCount, content });
    this.handle.rowCount += rowCount;
    this.byteCount += bytes.length;
  }

  *batches(): Generator<RowBatch> {
    for (const page of this.#pages) yield this.#load(page);
  }

  window(offset: number, limit: number): GridCell[][] {
    return Array.from(this.#rowsFrom(offset).take(limit), (reader) => this.handle.columns.map(() => gridCell(reader)));
  }

  cell(row: number, column: number): Cell {
    const [reader] = this.#rowsFrom(row);
    if (!reader || column >= this.handle.columns.length) throw new RangeError('The result has no such cell.');
    reader.skip(column);
    return reader.read();
  }

  [Symbol.dispose](): void {
    this.#pages.length = 0;
    this.#spill.close();
  }

  /** Yields a reader at the start of each row. The caller reads the whole row before taking the next. */
  *#rowsFrom(offset: number): Generator<CellReader> {
    const first = this.#pages.findLastIndex(({ firstRow }) => firstRow <= offset);
    for (const page of this.#pages.values().drop(Math.max(first, 0))) {
      const reader = new CellReader(this.#load(page));
      const skipped = Math.min(Math.max(offset - page.firstRow, 0), page.rowCount);
      reader.skip(skipped * this.handle.columns.length);
      for (let row = skipped; row < page.rowCount; row++) yield reader;
    }
  }

  #load({ rowCount, content }: Page): RowBatch {
    const bytes = content instanceof Uint8Array ? content : this.#spill.read(content);
    return { rowCount, width: this.handle.columns.length, bytes };
  }
}
