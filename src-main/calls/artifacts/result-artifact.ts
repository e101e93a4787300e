import { randomUUID } from 'node:crypto';
import { CandorError } from '#shared/errors.ts';
import type { Column } from '#shared/result.ts';
import type { ResultHandle } from '#shared/statement-run.ts';
import type { RowSink } from '../../providers/provider.ts';
import { CellReader, type RowBatch } from '../../providers/row-batch.ts';
import { type Extent, SpillFile } from './spill-file.ts';
import { StoredRows } from './stored-rows.ts';

const bytesInMemory = 2 * 1024 * 1024;

interface Page extends Extent {
  firstRow: number;
  rowCount: number;
  /** Absent if the page is on disk. */
  bytes?: Uint8Array;
}

export const resultGone = () =>
  new CandorError('invalid_argument', 'This result is no longer kept.', { hint: 'Run its statement again.' });

/** The rows of one statement, as one run of bytes. The first stay in memory, and the rest go to disk. */
export class ResultArtifact extends StoredRows implements RowSink, Disposable {
  readonly handle: ResultHandle = { id: randomUUID(), columns: [], rowCount: 0 };
  byteCount = 0;
  readonly #pages: Page[] = [];
  readonly #spill: SpillFile;
  /** Where the part on disk begins. */
  #spilledFrom = Infinity;
  #disposed = false;

  constructor(home: string) {
    super();
    this.#spill = new SpillFile(home);
  }

  columns(columns: Column[]): void {
    this.handle.columns = columns;
  }

  rows({ rowCount, bytes }: RowBatch): void {
    if (this.#disposed) throw resultGone();
    const page: Page = { firstRow: this.handle.rowCount, rowCount, position: this.byteCount, length: bytes.length };
    if (this.byteCount + bytes.length <= bytesInMemory) page.bytes = bytes;
    else {
      this.#spill.append(bytes);
      this.#spilledFrom = Math.min(this.#spilledFrom, page.position);
    }
    this.#pages.push(page);
    this.handle.rowCount += rowCount;
    this.byteCount += bytes.length;
  }

  /** The rows read when it was first asked for a batch. */
  *batches(): Generator<RowBatch> {
    if (this.#disposed) throw resultGone();
    for (const page of [...this.#pages]) yield this.#load(page);
  }

  /** The bytes of one row, or of several that came in one batch. */
  bytes({ position, length }: Extent): Uint8Array {
    if (this.#disposed) throw resultGone();
    if (position >= this.#spilledFrom) return this.#spill.read({ position: position - this.#spilledFrom, length });
    const page = this.#pages.find((candidate) => position < candidate.position + candidate.length);
    return page?.bytes?.subarray(position - page.position, position - page.position + length) ?? new Uint8Array();
  }

  [Symbol.dispose](): void {
    this.#disposed = true;
    this.#pages.length = 0;
    this.#spill.close();
  }

  protected *rowsFrom(offset: number): Generator<CellReader> {
    const first = this.#pages.findLastIndex(({ firstRow }) => firstRow <= offset);
    for (const page of this.#pages.values().drop(Math.max(first, 0))) {
      const reader = new CellReader(this.#load(page));
      const skipped = Math.min(Math.max(offset - page.firstRow, 0), page.rowCount);
      reader.skip(skipped * this.handle.columns.length);
      for (let row = skipped; row < page.rowCount; row++) yield reader;
    }
  }

  #load(page: Page): RowBatch {
    return { rowCount: page.rowCount, width: this.handle.columns.length, bytes: this.bytes(page) };
  }
}
