import type { Inventory } from '#shared/inventory.ts';
import type { Cell, Table } from '#shared/result.ts';
import { Outline } from '#shared/sql/outline.ts';
import { quoteString } from '#shared/sql/quote.ts';
import { foldCase, tokenize, unquote } from '#shared/sql/tokens.ts';

/** Spider writes many strings in double quotes, which older builds of SQLite took for strings when no name matched. */
export function withSingleQuotes(sql: string, { tables }: Inventory): string {
  const names = new Set(tables.flatMap((table) => [table, ...table.columns].map(({ name }) => foldCase(name))));
  return tokenize(sql, 'sqlite').reduceRight(
    (text, token) =>
      token.text.startsWith('"') && !names.has(foldCase(unquote(token)))
        ? text.slice(0, token.start) + quoteString(unquote(token), 'sqlite') + text.slice(token.end)
        : text,
    sql,
  );
}

export const isOrdered = (sql: string) => new Outline(sql, 'sqlite').has(0, 'ORDER', 'BY');

/** 2 and 2.0 are one value, as are two sums that differ only in the order of their additions. */
const comparable = (cell: Cell) =>
  cell && /^-?\d+\.\d+(?:e[+-]?\d+)?$/.test(cell) ? String(+Number(cell).toPrecision(12)) : cell;

/** Whether two results hold the same rows. The order of columns never counts, and that of rows only if `ordered`. */
export function sameResult(gold: Table, drafted: Table, ordered: boolean): boolean {
  const width = gold.columns.length;
  if (drafted.truncated || drafted.columns.length !== width || drafted.rows.length !== gold.rows.length) return false;
  const project = ({ rows }: Table, columns: number[]) => {
    const texts = rows.map((row) => JSON.stringify(columns.map((column) => comparable(row[column] ?? null))));
    return (ordered ? texts : texts.toSorted()).join();
  };
  const all = gold.columns.map((_, column) => column);
  const extend = (chosen: number[]): boolean =>
    project(gold, all.slice(0, chosen.length)) === project(drafted, chosen) &&
    (chosen.length === width || all.some((column) => !chosen.includes(column) && extend([...chosen, column])));
  return extend([]);
}
