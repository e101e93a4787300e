import type { Table } from '#shared/result.ts';
import { type ChartSpec, isNumeric, MOST_SERIES } from './plot.ts';

const isKey = (name: string) => /(^|_)id$/i.test(name) || /[a-z]I[dD]$/.test(name);

/** The chart that a result most likely wants: its last measure against its first label. Undefined without a number. */
export function suggestChart(table: Table): ChartSpec | undefined {
  const columns = table.columns.map((column, index) => ({ ...column, index, numeric: isNumeric(table, index) }));
  const numbers = columns.filter(({ numeric }) => numeric);
  const y = numbers.findLast(({ name }) => !isKey(name)) ?? numbers.at(-1);
  if (!y) return undefined;
  const label = columns.find(({ numeric }) => !numeric);
  const x = label ?? numbers.find((column) => column !== y) ?? y;
  const cells = table.rows.map((row) => row[x.index]);
  const isTime = x.kind === 'temporal' || /^\d{4}-\d\d/.test(cells[0] ?? '');
  const isDistinct = new Set(cells).size === cells.length;
  const isFew = cells.length <= 30 && isDistinct;
  const kind = isTime ? 'line' : label || isFew ? 'bar' : 'scatter';
  // Where labels repeat, a second label of a few values is what tells the rows apart.
  const isGroup = ({ index, numeric }: typeof x) =>
    !numeric && index !== x.index && new Set(table.rows.map((row) => row[index])).size <= MOST_SERIES;
  const split = isDistinct ? undefined : columns.find(isGroup)?.index;
  return { kind, x: x.index, y: [y.index], split };
}
