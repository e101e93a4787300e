import type { Row } from '#shared/result.ts';
import { decodeRows } from '../../providers/row-batch.ts';
import { printable } from '../../util/printable.ts';
import { type Format, holdsDocuments } from './format.ts';

/** Columns are fitted to this many rows, and a longer cell overflows its column uncut. */
const rowsFitted = 1000;
const widestColumn = 60;

/** For a person at a terminal. */
export const table: Format = (columns) => {
  const documents = holdsDocuments(columns);
  const names = columns.map(({ name }) => printable(name));
  const texts = (row: Row) => row.map((cell) => (cell === null ? '∅' : printable(cell)));
  let held: string[][] = [];
  let widths: number[] | undefined;
  let count = 0;

  function line(cells: string[]): string {
    const padded = cells.map((cell, i) =>
      cell[columns[i]?.kind === 'number' ? 'padStart' : 'padEnd'](widths?.[i] ?? 0),
    );
    return `${padded.join(' │ ').trimEnd()}\n`;
  }
  function flush(): string {
    let text = '';
    if (!widths && !documents) {
      widths = names.map((name, i) =>
        held.reduce((width, row) => Math.max(width, Math.min(row[i]?.length ?? 0, widestColumn)), name.length),
      );
      text = `${line(names)}${widths.map((width) => '─'.repeat(width)).join('─┼─')}\n`;
    }
    text += held.map(line).join('');
    held = [];
    return text;
  }
  return {
    head: '',
    rows(batch) {
      held = held.concat(decodeRows(batch).map(texts));
      count += batch.rowCount;
      return count < rowsFitted ? '' : flush();
    },
    tail: (truncated) =>
      `${flush()}(${truncated ? 'the first ' : ''}${count.toLocaleString('en')} ${documents ? 'document' : 'row'}${count === 1 ? '' : 's'})\n`,
  };
};
