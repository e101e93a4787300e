import type { Column, Row } from '#shared/result.ts';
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

/** An object's keys must differ, so a second `id` becomes `id_2`. */
export function distinctNames(columns: Column[]): string[] {
  const taken = new Set(columns.map(({ name }) => name));
  const seen = new Set<string>();
  return columns.map(({ name }) => {
    let distinct = name;
    for (let n = 2; seen.has(name) && taken.has(distinct); n++) distinct = `${name}_${n}`;
    seen.add(name);
    taken.add(distinct);
    return distinct;
  });
}

/** One object a line. */
export const jsonLines: Format = (columns) => {
  const keys = distinctNames(columns).map((name) => `${JSON.stringify(name)}:`);
  const object = (row: Row) => `{${row.map((cell, i) => keys[i] + JSON.stringify(cell)).join(',')}}\n`;
  const line = holdsDocuments(columns) ? (row: Row) => `${row[0]}\n` : object;
  return { head: '', rows: (batch) => decodeRows(batch).map(line).join(''), tail: () => '' };
};
