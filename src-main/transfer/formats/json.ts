import { isJson } from '#shared/json-text.ts';
import { type Cell, type Column, distinctNames, type Row } from '#shared/result.ts';
import { decodeRows } from '../../providers/row-batch.ts';
import { type Format, holdsDocuments } from './format.ts';

/** `{columns, rows, truncated}`, or `{documents, truncated}`. */
export const json: Format = (columns) => {
  const documents = holdsDocuments(columns);
  const header = JSON.stringify(columns.map(({ name, type }) => ({ name, type })));
  let separator = '\n';
  return {
    head: documents ? '{"documents":[' : `{"columns":${header},"rows":[`,
    rows(batch) {
      const text =
        separator +
        decodeRows(batch)
          .map((row) => (documents ? row[0] : JSON.stringify(row)))
          .join(',\n');
      separator = ',\n';
      return text;
    },
    tail: (truncated) => `\n],"truncated":${truncated}}\n`,
  };
};

const jsonNumber = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

/** A number keeps its digits as the engine wrote them. What JSON has no form for, such as NaN, is a string. */
function jsonValue(cell: Cell, kind: Column['kind']): string {
  if (cell === null) return 'null';
  if ((kind === 'number' || kind === 'boolean') && jsonNumber.test(cell)) return cell;
  if (kind === 'boolean' && /^(t|f|true|false)$/.test(cell)) return String(cell.startsWith('t'));
  if (kind === 'json' && isJson(cell)) return cell.replaceAll(/[\r\n]/g, ' ');
  return JSON.stringify(cell);
}

function objectWriter(columns: Column[]): (row: Row) => string {
  if (holdsDocuments(columns)) return ([document]) => document ?? '{}';
  const keys = distinctNames(columns).map((name) => `${JSON.stringify(name)}:`);
  return (row) => `{${row.map((cell, i) => keys[i] + jsonValue(cell, columns[i]!.kind)).join(',')}}`;
}

/** One object a line. */
export const jsonLines: Format = (columns) => {
  const object = objectWriter(columns);
  return {
    head: '',
    rows: (batch) =>
      decodeRows(batch)
        .map((row) => `${object(row)}\n`)
        .join(''),
    tail: () => '',
  };
};

/** An array of objects. */
export const jsonArray: Format = (columns) => {
  const object = objectWriter(columns);
  let written = 0;
  return {
    head: '[',
    rows: (batch) =>
      decodeRows(batch)
        .map((row) => (written++ > 0 ? ',\n' : '\n') + object(row))
        .join(''),
    tail: () => '\n]\n',
  };
};
