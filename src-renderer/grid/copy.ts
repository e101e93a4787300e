import { CandorError } from '#shared/errors.ts';
import { limits } from '#shared/limits.ts';
import { plainText } from '#shared/mongo/bson-text.ts';
import { copyText, formatBytes, formatCount, plural } from '../ui/index.ts';
import { type CopyFormat, copyWriter } from './copy-formats.ts';
import { readCell, type RowSource } from './row-source.ts';
import type { CellRange } from './selection.ts';

/** Read and written in one go, which keeps each task short. */
const cellsAtOnce = 10_000;

function tooMuch(limit: string): CandorError {
  return new CandorError('limit_exceeded', `The clipboard takes ${limit} at most, so nothing was copied.`, {
    hint: 'Select less, or export the result.',
  });
}

/** Copies whole values. Without a format, one cell is copied as it is and several as TSV. */
export async function copyRange(source: RowSource, range: CellRange, format?: CopyFormat): Promise<void> {
  const columns = source.columns.slice(range.left, range.right + 1);
  const rowCount = range.bottom - range.top + 1;
  const cellCount = rowCount * columns.length;
  if (cellCount > limits.copiedCells) throw tooMuch(`${formatCount(limits.copiedCells)} cells`);
  if (!format && cellCount === 1 && columns[0]) {
    const value = plainText(await readCell(source, { row: range.top, column: range.left }), columns[0]);
    return copyText(value ?? '', value === null ? 'Copied NULL as empty text' : 'Copied');
  }

  const writer = copyWriter(format ?? 'tsv', columns);
  const step = Math.ceil(cellsAtOnce / columns.length);
  let text = writer.head;
  for (let top = range.top; top <= range.bottom; top += step) {
    const rows = await source.read({ ...range, top, bottom: Math.min(top + step - 1, range.bottom) });
    text += (top > range.top ? writer.between : '') + rows.map(writer.line).join(writer.between);
    if (text.length > limits.copiedCharacters) throw tooMuch(formatBytes(limits.copiedCharacters));
  }
  const escaped =
    writer.escaped > 0 ? `. ${plural(writer.escaped, 'cell')} got a leading ' so as not to run as a formula` : '';
  copyText(text + writer.tail, `Copied ${plural(rowCount, 'row')}${escaped}`);
}
