import type { Cell, Row } from '#shared/result.ts';

/**
 * Rows in one buffer, so that they cross processes, spill to disk and become CSV without turning into strings.
 * Each cell is a big-endian int32 length, -1 for NULL, then that much UTF-8: the body of a PostgreSQL DataRow.
 */
export interface RowBatch {
  rowCount: number;
  width: number;
  bytes: Uint8Array;
}

const firstBatchRows = 128;
const batchRows = 2048;
const batchBytes = 256 * 1024;

/** Fills batches. The first is short, so that it can be painted early. */
export class BatchWriter {
  readonly #width: number;
  #buffer = Buffer.allocUnsafe(2048);
  #length = 0;
  #rowCount = 0;
  #rowLimit = firstBatchRows;

  constructor(width: number) {
    this.#width = width;
  }

  get rowCount(): number {
    return this.#rowCount;
  }

  get full(): boolean {
    return this.#rowCount >= this.#rowLimit || this.#length >= batchBytes;
  }

  cell(text: Cell): void {
    this.#reserve(4 + (text === null ? 0 : text.length > 4096 ? Buffer.byteLength(text) : text.length * 3));
    const size = text === null ? -1 : this.#buffer.write(text, this.#length + 4);
    this.#buffer.writeInt32BE(size, this.#length);
    this.#length += 4 + Math.max(size, 0);
  }

  /** Appends cells that are already in the batch's format. */
  encoded(source: Buffer, start: number, end: number): void {
    this.#reserve(end - start);
    this.#length += source.copy(this.#buffer, this.#length, start, end);
  }

  endRow(): void {
    this.#rowCount++;
  }

  row(cells: Row): void {
    for (const cell of cells) this.cell(cell);
    this.endRow();
  }

  take(): RowBatch {
    const batch = {
      rowCount: this.#rowCount,
      width: this.#width,
      bytes: Buffer.from(this.#buffer.subarray(0, this.#length)),
    };
    this.#length = 0;
    this.#rowCount = 0;
    this.#rowLimit = batchRows;
    return batch;
  }

  #reserve(size: number): void {
    if (this.#length + size <= this.#buffer.length) return;
    const larger = Buffer.allocUnsafe(Math.max(this.#buffer.length * 2, this.#length + size));
    this.#buffer.copy(larger, 0, 0, this.#length);
    this.#buffer = larger;
  }
}

/** Walks a batch cell by cell. After `next()`, the cell is `buffer[start, end)` unless `isNull`. */
export class CellReader {
  readonly buffer: Buffer;
  start = 0;
  end = 0;
  isNull = false;

  constructor({ bytes }: RowBatch) {
    this.buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  next(): void {
    const size = this.buffer.readInt32BE(this.end);
    this.isNull = size < 0;
    this.start = this.end + 4;
    this.end = size < 0 ? this.start : this.start + size;
  }

  skip(cells: number): void {
    for (let i = 0; i < cells; i++) this.next();
  }

  /** Moves to the next cell and decodes it. */
  read(): Cell {
    this.next();
    return this.isNull ? null : this.buffer.toString('utf8', this.start, this.end);
  }
}

/** Past this length, the native decoder is faster than looking for a byte outside ASCII. */
const slicedBytes = 128;

function isAsciiCell({ buffer, start, end }: CellReader): boolean {
  let seen = 0;
  for (let at = start; at < end; at++) seen |= buffer[at]!;
  return seen < 0x80;
}

/** A short ASCII cell is cut from one string of the whole batch, which saves a native call for each. */
export function decodeRows(batch: RowBatch): Row[] {
  const reader = new CellReader(batch);
  const { buffer } = reader;
  const whole = buffer.length <= batch.rowCount * batch.width * slicedBytes ? buffer.toString('latin1') : '';
  const rows: Row[] = [];
  for (let i = 0; i < batch.rowCount; i++) {
    const row: Row = [];
    for (let j = 0; j < batch.width; j++) {
      reader.next();
      const { start, end } = reader;
      if (reader.isNull) row.push(null);
      else if (whole && end - start <= slicedBytes && isAsciiCell(reader)) row.push(whole.slice(start, end));
      else row.push(buffer.toString('utf8', start, end));
    }
    rows.push(row);
  }
  return rows;
}

/** Rows `[from, to)` of a batch, sharing its bytes. */
export function sliceBatch(batch: RowBatch, from: number, to: number): RowBatch {
  if (to - from === batch.rowCount) return batch;
  const reader = new CellReader(batch);
  reader.skip(from * batch.width);
  const start = reader.end;
  reader.skip((to - from) * batch.width);
  return { rowCount: to - from, width: batch.width, bytes: batch.bytes.subarray(start, reader.end) };
}

export function encodeRows(rows: Row[], width: number): RowBatch {
  const writer = new BatchWriter(width);
  for (const row of rows) writer.row(row);
  return writer.take();
}
