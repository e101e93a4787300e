import type { Cell, Row, Table } from '#shared/result.ts';
import { formatCount, plural } from '../ui/format.ts';
import { clip } from './clip.ts';

export type ChartKind = 'bar' | 'line' | 'scatter';

/** Columns are given by position, since names may repeat. */
export interface ChartSpec {
  kind: ChartKind;
  x: number;
  y: number[];
  /** Draws a series for each value of this column. */
  split?: number;
}

export interface Point {
  /** A position on the axis: a number, a time in milliseconds, or an index into `categories`. */
  x: number;
  /** Null leaves a gap. */
  y: number | null;
  /** The engine's own text, which is what a person reads. The numbers only place the mark. */
  xText: string;
  yText: string;
}

export interface Plot {
  axis: 'category' | 'value' | 'time';
  categories: string[];
  series: { name: string; points: Point[] }[];
  /** A sentence for each way in which the chart shows less than the result. */
  omissions: string[];
}

export const MOST_ROWS: Record<ChartKind, number> = { bar: 500, line: 10_000, scatter: 10_000 };
/** As many as there are chart colours. */
export const MOST_SERIES = 8;

const LONGEST_LABEL = 200;

const textOf = (cell: Cell | undefined) => clip(cell ?? 'NULL', LONGEST_LABEL);

export function numberOf(cell: Cell | undefined): number | undefined {
  const value = cell && /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(cell) ? Number(cell) : Number.NaN;
  return Number.isFinite(value) ? value : undefined;
}

/** A time without a zone is placed as if it were UTC, so that the axis reads as the cell does. */
export function timeOf(cell: Cell | undefined): number | undefined {
  const parts = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d(?::\d\d)?)?)?$/.exec(cell ?? '');
  if (!parts) return undefined;
  const [, day, time = '00:00', zone = 'Z'] = parts;
  const value = Date.parse(`${day}T${time}${zone.length === 3 ? `${zone}:00` : zone}`);
  return Number.isNaN(value) ? undefined : value;
}

/** Whether a column holds numbers. SQLite gives an expression no type, so there the cells decide. */
export function isNumeric({ columns, rows }: Table, column: number): boolean {
  const { kind, type } = columns[column] ?? {};
  if (kind === 'number') return true;
  const cells = kind === 'other' || type === '' ? rows.flatMap((row) => row[column] ?? []) : [];
  return cells.length > 0 && cells.every((cell) => numberOf(cell) !== undefined);
}

function axisOf(table: Table, { kind, x }: ChartSpec): Plot['axis'] {
  if (kind === 'bar') return 'category';
  if (isNumeric(table, x)) return 'value';
  const cells = table.rows.flatMap((row) => row[x] ?? []);
  const times = cells.filter((cell) => timeOf(cell) !== undefined);
  return times.length > cells.length / 2 ? 'time' : 'category';
}

/** Gives each row its place among the categories. Rows are never added up: a repeated label gets another place. */
function placeCategories(rows: Row[], { kind, x, split }: ChartSpec) {
  const categories: string[] = [];
  const places = new Map<string, number>();
  const repeats = new Map<string, number>();
  const positions = rows.map((row) => {
    const identity = JSON.stringify([row[x], split === undefined ? '' : row[split]]);
    const repeat = kind === 'scatter' ? 0 : (repeats.get(identity) ?? 0);
    repeats.set(identity, repeat + 1);
    const key = JSON.stringify([row[x], repeat]);
    if (!places.has(key)) places.set(key, categories.push(textOf(row[x])) - 1);
    return places.get(key);
  });
  return { categories, positions };
}

/** `total` is the number of rows that the result is known to have, of which `table` holds the first. */
export function plot(table: Table, spec: ChartSpec, total = table.rows.length): Plot {
  const { kind, x, y, split } = spec;
  const nameOf = (column: number) => table.columns[column]?.name ?? '';
  const rows = table.rows.slice(0, MOST_ROWS[kind]);
  const omissions: string[] = [];
  if (rows.length < total || table.truncated) {
    const of = table.truncated ? `at least ${formatCount(total)}` : formatCount(total);
    omissions.push(
      rows.length < total
        ? `Only the first ${formatCount(rows.length)} of ${of} rows are drawn.`
        : `The result is not whole: only its first ${plural(total, 'row is', 'rows are')} drawn.`,
    );
  }

  const axis = axisOf({ ...table, rows }, spec);
  const { categories, positions } =
    axis === 'category'
      ? placeCategories(rows, spec)
      : { categories: [], positions: rows.map((row) => (axis === 'time' ? timeOf : numberOf)(row[x])) };
  const placed = rows.flatMap((row, index) => (positions[index] === undefined ? [] : { row, at: positions[index] }));
  if (placed.length < rows.length) {
    const count = plural(rows.length - placed.length, 'row is', 'rows are');
    omissions.push(`${count} left out, with no ${axis === 'time' ? 'date' : 'number'} in ${nameOf(x)}.`);
  }

  const groups = Map.groupBy(placed, ({ row }) => (split === undefined ? undefined : row[split]));
  const all = [...groups].flatMap(([value, members]) => y.map((column) => ({ value, members, column })));
  if (all.length > MOST_SERIES)
    omissions.push(`Only the first ${MOST_SERIES} of ${formatCount(all.length)} series are drawn.`);

  const series = all.slice(0, MOST_SERIES).map(({ value, members, column }) => {
    const names = split === undefined ? [nameOf(column)] : [textOf(value), ...(y.length > 1 ? [nameOf(column)] : [])];
    const points = members.map(({ row, at }) => ({
      x: at,
      y: numberOf(row[column]) ?? null,
      xText: textOf(row[x]),
      yText: textOf(row[column]),
    }));
    return { name: names.join(' · '), points: points.sort((a, b) => a.x - b.x) };
  });
  const gaps = series.flatMap(({ points }) => points).filter((point) => point.y === null).length;
  if (gaps > 0)
    omissions.push(`${plural(gaps, 'value is', 'values are')} left out, being NULL or not a finite number.`);
  return { axis, categories, series, omissions };
}
