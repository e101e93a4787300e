import { isJson } from '#shared/json-text.ts';
import { plainText } from '#shared/mongo/bson-text.ts';
import { type Cell, type Column, distinctNames, type Row } from '#shared/result.ts';
import { runsAsFormula } from '#shared/spreadsheet.ts';

export type CopyFormat = 'tsv' | 'tsv-header' | 'markdown' | 'json';

/** Text is `head`, then each row's `line` with `between` them, then `tail`. */
export interface CopyWriter {
  head: string;
  line(row: Row): string;
  between: string;
  tail: string;
  /** Cells so far that a spreadsheet would have run. */
  escaped: number;
}

const plainRow = (row: Row, columns: Column[]) => columns.map((column, i) => plainText(row[i] ?? null, column));

function tsv(columns: Column[], withHeader: boolean): CopyWriter {
  const field = (cell: Cell) => {
    if (cell === null) return '';
    const escape = runsAsFormula(cell);
    if (escape) writer.escaped++;
    const text = escape ? `'${cell}` : cell;
    return text === '' || /[\t\r\n"]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const line = (row: Row) => plainRow(row, columns).map(field).join('\t');
  const writer: CopyWriter = { head: '', line, between: '\n', tail: '', escaped: 0 };
  if (withHeader) writer.head = `${columns.map(({ name }) => field(name)).join('\t')}\n`;
  return writer;
}

function markdown(columns: Column[]): CopyWriter {
  const field = (cell: Cell) =>
    cell === null
      ? '*NULL*'
      : cell.replace(/[\\|`*<[&~$]|(?<![^\W_])_|_(?![^\W_])/g, '\\$&').replace(/\r\n?|\n/g, '<br>');
  const line = (fields: string[]) => `| ${fields.join(' | ')} |`;
  const rule = line(columns.map(({ kind }) => (kind === 'number' ? '---:' : '---')));
  return {
    head: `${line(columns.map(({ name }) => field(name)))}\n${rule}\n`,
    line: (row) => line(plainRow(row, columns).map(field)),
    between: '\n',
    tail: '\n',
    escaped: 0,
  };
}

function jsonValue(cell: Cell, { kind }: Column): string {
  if (cell === null) return 'null';
  if (kind === 'document' || (kind === 'json' && isJson(cell))) return cell;
  if (kind === 'number' && /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i.test(cell)) return cell;
  if (kind === 'boolean' && /^(t|true|f|false)$/.test(cell)) return String(cell.startsWith('t'));
  return JSON.stringify(cell);
}

function json(columns: Column[]): CopyWriter {
  const keys = distinctNames(columns).map((name) => JSON.stringify(name));
  const members = (row: Row) =>
    columns.flatMap((column, i) => {
      const cell = row[i] ?? null;
      return cell === null && column.kind === 'document' ? [] : `${keys[i]}: ${jsonValue(cell, column)}`;
    });
  return { head: '[\n', line: (row) => `  {${members(row).join(', ')}}`, between: ',\n', tail: '\n]\n', escaped: 0 };
}

export function copyWriter(format: CopyFormat, columns: Column[]): CopyWriter {
  if (format === 'json') return json(columns);
  return format === 'markdown' ? markdown(columns) : tsv(columns, format === 'tsv-header');
}
