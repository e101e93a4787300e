import type { Column, Row } from '#shared/result.ts';
import type { Budget, RowSink } from './provider.ts';
import { CellReader, decodeRows, type RowBatch } from './row-batch.ts';

/** Holds a small result in memory. */
export class RowCollector implements RowSink {
  readonly table: { columns: Column[]; rows: Row[] } = { columns: [], rows: [] };

  columns(columns: Column[]): void {
    this.table.columns = columns;
  }

  rows(batch: RowBatch): void {
    for (const row of decodeRows(batch)) this.table.rows.push(row);
  }
}

export const discardRows: RowSink = { columns() {}, rows() {} };

/** Passes on whole rows up to the caps. The provider stops fetching once `truncated` is set. */
export class CappedSink implements RowSink {
  /** A row arrived that did not fit. */
  truncated = false;
  readonly #sink: RowSink;
  #rowsLeft: number;
  #bytesLeft: number;

  constructor(sink: RowSink, { maxRows, maxBytes }: Pick<Budget, 'maxRows' | 'maxBytes'>) {
    this.#sink = sink;
    this.#rowsLeft = maxRows;
    this.#bytesLeft = maxBytes;
  }

  columns(columns: Column[]): void {
    this.#sink.columns(columns);
  }

  rows(batch: RowBatch): void | Promise<void> {
    if (this.truncated) return;
    this.truncated = batch.rowCount > this.#rowsLeft || batch.bytes.length > this.#bytesLeft;
    const admitted = this.truncated ? this.#fitting(batch) : batch;
    this.#rowsLeft -= admitted.rowCount;
    this.#bytesLeft -= admitted.bytes.length;
    if (admitted.rowCount > 0) return this.#sink.rows(admitted);
  }

  #fitting(batch: RowBatch): RowBatch {
    const reader = new CellReader(batch);
    let rowCount = 0;
    let end = 0;
    while (rowCount < Math.min(batch.rowCount, this.#rowsLeft)) {
      reader.skip(batch.width);
      if (reader.end > this.#bytesLeft) break;
      end = reader.end;
      rowCount++;
    }
    return { rowCount, width: batch.width, bytes: batch.bytes.subarray(0, end) };
  }
}
