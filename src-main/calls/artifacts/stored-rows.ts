import { jsonChildren } from '#shared/json-text.ts';
import { cellPreviewCharacters } from '#shared/limits.ts';
import type { Cell, Row } from '#shared/result.ts';
import type { GridCell, ResultHandle } from '#shared/statement-run.ts';
import type { CellReader, RowBatch } from '../../providers/row-batch.ts';

/** A document up to this size goes to the grid whole. */
const documentBytes = 4096;
/** Whole values are sent in messages of about this size. */
const messageBytes = 1024 * 1024;
/** The stored bytes behind one answer of previews. */
const windowBytes = 4 * 1024 * 1024;

const beginning = (text: string) => text.slice(0, cellPreviewCharacters).replace(/[\ud800-\udbff]$/, '');

export function previewOf(text: string, bytes = Buffer.byteLength(text)): GridCell {
  return text.length <= cellPreviewCharacters ? text : { preview: beginning(text), bytes };
}

function valueCell(reader: CellReader): GridCell {
  reader.next();
  const { buffer, start, end, isNull } = reader;
  if (isNull) return null;
  // A UTF-16 unit takes three bytes at most, so this much is either the whole cell or more than a preview.
  return previewOf(buffer.toString('utf8', start, Math.min(end, start + 3 * cellPreviewCharacters + 4)), end - start);
}

function documentCell(reader: CellReader): GridCell {
  const text = reader.read();
  const bytes = reader.end - reader.start;
  if (text === null || bytes <= documentBytes) return text;
  return { preview: beginning(text), bytes, fields: jsonChildren(text).map(([name, json]) => [name, previewOf(json)]) };
}

/** Rows kept in the main process, of which the window asks for the few that it shows. */
export abstract class StoredRows {
  abstract readonly handle: ResultHandle;

  abstract batches(): Generator<RowBatch>;

  /** Yields a reader at the start of each row. The caller reads the whole row before taking the next. */
  protected abstract rowsFrom(offset: number): Generator<CellReader>;

  /** It gives fewer rows than asked for, but at least one, once they are large enough to take long. */
  window(offset: number, limit: number): GridCell[][] {
    const rows: GridCell[][] = [];
    let bytes = 0;
    for (const reader of this.rowsFrom(offset).take(limit)) {
      const start = reader.end;
      rows.push(
        this.handle.columns.map(({ kind }) => (kind === 'document' ? documentCell(reader) : valueCell(reader))),
      );
      bytes += reader.end - start;
      if (bytes >= windowBytes) break;
    }
    return rows;
  }

  /** Whole values, with every bound inclusive. It gives fewer rows than asked for once they make a long message. */
  read({ top, bottom, left, right }: Record<'top' | 'bottom' | 'left' | 'right', number>): Row[] {
    const rows: Row[] = [];
    let bytes = 0;
    for (const reader of this.rowsFrom(top).take(Math.max(0, bottom - top + 1))) {
      const row: Row = [];
      for (let column = 0; column < this.handle.columns.length; column++) {
        if (column < left || column > right) reader.next();
        else {
          row.push(reader.read());
          bytes += reader.end - reader.start + 16;
        }
      }
      rows.push(row);
      if (bytes >= messageBytes) break;
    }
    return rows;
  }

  cell(row: number, column: number): Cell {
    return this.read({ top: row, bottom: row, left: column, right: column })[0]?.[0] ?? null;
  }
}
