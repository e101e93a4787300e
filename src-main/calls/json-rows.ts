import type { Column } from '#shared/result.ts';
import type { RowSink } from '../providers/provider.ts';
import { CellReader, type RowBatch } from '../providers/row-batch.ts';
import { JsonBytes } from '../util/json-bytes.ts';

/** An artifact that holds its rows as the text of a JSON array of arrays. */
export class JsonRows implements RowSink {
  names: string[] = [];
  readonly #out = new JsonBytes();
  readonly #cellsAreJson: boolean;

  /** Cells that are not JSON already become strings. */
  constructor(cellsAreJson: boolean) {
    this.#cellsAreJson = cellsAreJson;
  }

  columns(columns: Column[]): void {
    this.names = columns.map(({ name }) => name);
  }

  rows(batch: RowBatch): void {
    const out = this.#out;
    const cell = new CellReader(batch);
    for (let row = 0; row < batch.rowCount; row++) {
      out.ascii(out.length === 0 ? '[' : ',[');
      for (let column = 0; column < batch.width; column++) {
        if (column > 0) out.byte(0x2c);
        cell.next();
        if (cell.isNull) out.ascii('null');
        else if (this.#cellsAreJson) out.raw(cell.buffer, cell.start, cell.end);
        else out.quoted(cell.buffer, cell.start, cell.end);
      }
      out.byte(0x5d);
    }
  }

  toString(): string {
    return `[${this.#out.toString()}]`;
  }
}
