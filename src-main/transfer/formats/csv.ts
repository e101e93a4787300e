import { runsAsFormula } from '#shared/spreadsheet.ts';
import { CellReader, encodeRows, type RowBatch } from '../../providers/row-batch.ts';
import type { Format } from './format.ts';

const [quote, comma, newline, apostrophe] = [0x22, 0x2c, 0x0a, 0x27];
const byteSet = (characters: string) =>
  Uint8Array.from({ length: 256 }, (_, byte) => +characters.includes(String.fromCharCode(byte)));
const needsQuotes = byteSet('",\r\n');
/** The signs, white space, and the first bytes of Unicode's other spaces. Only such a cell is decoded. */
const mayOpenFormula = byteSet('=+-@ \t\n\v\f\r\xc2\xe1\xe2\xe3\xef');

function needsEscape({ buffer, start, end }: CellReader): boolean {
  return start < end && mayOpenFormula[buffer[start]!] === 1 && runsAsFormula(buffer.toString('utf8', start, end));
}

/** Copies a cell as it is, or gives -1 at the first byte that needs quotes. */
function copyBare({ buffer, start, end }: CellReader, output: Buffer, at: number): number {
  for (let i = start; i < end; i++) {
    const byte = buffer[i]!;
    if (needsQuotes[byte]) return -1;
    output[at++] = byte;
  }
  return at;
}

function copyQuoted({ buffer, start, end }: CellReader, output: Buffer, at: number, escape: boolean): number {
  output[at++] = quote;
  if (escape) output[at++] = apostrophe;
  for (let i = start; i < end; i++) {
    if (buffer[i] === quote) output[at++] = quote;
    output[at++] = buffer[i]!;
  }
  output[at++] = quote;
  return at;
}

/** Alone on a line, this ends the data for PostgreSQL's COPY. */
const isEndMarker = ({ buffer, start, end }: CellReader) =>
  end - start === 2 && buffer.toString('latin1', start, end) === '\\.';

/** Lines of CSV. `escapes` says which cells get an apostrophe in front. */
export function csvRows(batch: RowBatch, escapes?: (cell: CellReader) => boolean): Uint8Array {
  const reader = new CellReader(batch);
  const output = Buffer.allocUnsafe(batch.bytes.length * 2 + batch.rowCount);
  let at = 0;
  for (let row = 0; row < batch.rowCount; row++) {
    for (let column = 0; column < batch.width; column++) {
      if (column > 0) output[at++] = comma;
      reader.next();
      if (reader.isNull) continue;
      const escape = escapes?.(reader) ?? false;
      const mustQuote = escape || reader.start === reader.end || (batch.width === 1 && isEndMarker(reader));
      const bareEnd = mustQuote ? -1 : copyBare(reader, output, at);
      at = bareEnd < 0 ? copyQuoted(reader, output, at, escape) : bareEnd;
    }
    output[at++] = newline;
  }
  return output.subarray(0, at);
}

function csvFormat(forSpreadsheets: boolean): Format {
  return (columns) => {
    let escaped = 0;
    const escapes = (cell: CellReader) => needsEscape(cell) && ++escaped > 0;
    const rows = (batch: RowBatch) => csvRows(batch, forSpreadsheets ? escapes : undefined);
    const cells = () => (escaped === 1 ? '1 cell that' : `${escaped.toLocaleString('en')} cells that`);
    return {
      head: rows(encodeRows([columns.map(({ name }) => name)], columns.length)),
      rows,
      tail: () => '',
      notes: () =>
        escaped > 0 ? [`Escaped ${cells()} a spreadsheet would run as a formula, with a leading apostrophe.`] : [],
    };
  };
}

/** Both write NULL bare and empty text as `""`, and quote as PostgreSQL does. */
export const csv = csvFormat(true);
export const csvExact = csvFormat(false);
