import dagre from '@dagrejs/dagre';
import type { ColumnInfo, TableInfo } from '#shared/inventory.ts';
import { clip } from '../charts/clip.ts';
import { type Graph, keyOf, type Link } from './graph.ts';

/** Text is monospaced, so that a box can be sized without measuring it. */
export const metrics = { character: 7.2, header: 30, row: 20, padding: 10, keyMark: 22 };
const MARGIN = 32;
const GAP = 28;
/** The straight end of a line. */
const ARROW = 8;
const MOST_COLUMNS = 14;

interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  table: TableInfo;
  title: string;
  width: number;
  height: number;
  rows: { column: string; name: string; type: string; mark?: 'PK' | 'FK' }[];
  /** Columns that are not listed. */
  more: number;
}

export interface Layout {
  width: number;
  height: number;
  boxes: Box[];
  lines: { link: Link; path: string }[];
}

/** PostgreSQL's own short names for its longest types. */
const shortType = (type: string) =>
  type
    .toLowerCase()
    .replace('character varying', 'varchar')
    .replace(' without time zone', '')
    .replace(/^(time\w*)(.*) with time zone/, '$1tz$2');

function boxOf(table: TableInfo, { schema, links }: Graph): Box {
  const foreign = new Set([
    ...table.foreignKeys.flatMap(({ columns }) => columns),
    ...links.flatMap(({ from, key }) => (from === table ? key.columns : [])),
  ]);
  const referred = new Set(links.flatMap(({ to, key }) => (to === table ? key.references : [])));
  const markOf = (name: string) => (table.primaryKey.includes(name) ? 'PK' : foreign.has(name) ? 'FK' : undefined);
  const isKey = ({ name }: ColumnInfo) => markOf(name) !== undefined || referred.has(name);

  let room = MOST_COLUMNS - table.columns.filter(isKey).length;
  const rows = table.columns
    .filter((column) => isKey(column) || room-- > 0)
    .map(
      ({ name, type }) =>
        ({ column: name, name: clip(name, 32), type: clip(shortType(type), 16), mark: markOf(name) }) as const,
    );
  const more = table.columns.length - rows.length;
  const title = clip(table.schema === schema ? table.name : `${table.schema}.${table.name}`, 48);
  const { character, header, row, padding, keyMark } = metrics;
  const longest = Math.max(14, title.length, ...rows.map(({ name, type }) => name.length + type.length + 2));
  const width = Math.ceil(longest * character) + keyMark + 2 * padding;
  return { table, title, rows, more, width, height: header + (rows.length + Math.sign(more)) * row + 8, x: 0, y: 0 };
}

/** Where a line meets a box: beside its column, on the side that faces `towards`. */
function anchor(box: Box, column: string | undefined, towards: number): Point {
  const index = box.rows.findIndex((row) => row.column === column);
  const offset = index < 0 ? metrics.header / 2 : metrics.header + 4 + (index + 0.5) * metrics.row;
  return { x: towards > box.x ? box.x + box.width : box.x, y: box.y + offset };
}

/** A curve that passes each point level. */
function curveThrough(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const before = points[index - 1];
      const middle = (x + (before?.x ?? x)) / 2;
      return before ? `C${middle} ${before.y} ${middle} ${y} ${x} ${y}` : `M${x} ${y}`;
    })
    .join('');
}

function pathOf({ key }: Link, from: Box, to: Box, via: Point[], boxes: Box[]): string {
  if (from === to) {
    const [start, end] = [anchor(from, key.columns[0], Infinity), anchor(to, key.references[0], Infinity)];
    return `M${start.x} ${start.y}C${start.x + 34} ${start.y} ${end.x + 34} ${end.y} ${end.x} ${end.y}`;
  }
  const [start, end] = [anchor(from, key.columns[0], to.x), anchor(to, key.references[0], from.x)];
  // A line keeps level for the whole width of each layer of boxes, and turns only in the gaps between layers.
  const across = ({ x, y }: Point): Point[] => {
    const half = Math.max(0, ...boxes.map((box) => (Math.abs(box.x + box.width / 2 - x) < 1 ? box.width / 2 : 0)));
    const step = Math.sign(end.x - start.x) * (half + ARROW);
    return half === 0 ? [] : [x - step, x + step].map((edge) => ({ x: edge, y }));
  };
  const leaving = across({ x: from.x + from.width / 2, y: start.y }).slice(1);
  const arriving = across({ x: to.x + to.width / 2, y: end.y }).slice(0, 1);
  return curveThrough([start, ...leaving, ...via.flatMap(across), ...arriving, end]);
}

/** Puts boxes in rows from `top` down, in a block about as wide as it is high, or as wide as `leastWidth`. */
function shelve(boxes: Box[], top: number, leastWidth: number) {
  const area = boxes.reduce((sum, { width, height }) => sum + (width + GAP) * (height + GAP), 0);
  const right = Math.max(leastWidth, Math.sqrt(area) * 1.5);
  let [x, y, bottom] = [MARGIN, top, top];
  for (const box of boxes) {
    if (x > MARGIN && x + box.width > right) [x, y] = [MARGIN, bottom];
    Object.assign(box, { x, y });
    x += box.width + GAP;
    bottom = Math.max(bottom, y + box.height + GAP);
  }
}

/** Tables that are referred to stand to the left of those that refer to them. Unrelated ones go underneath. */
export function layOut(graph: Graph): Layout {
  const byTable = new Map(graph.tables.map((table) => [table, boxOf(table, graph)]));
  const boxes = [...byTable.values()];
  const between = graph.links.filter(({ from, to }) => from !== to);
  const related = new Set(between.flatMap(({ from, to }) => [from, to]));
  const layered = boxes.filter(({ table }) => related.has(table));

  const layers = new dagre.graphlib.Graph();
  layers.setGraph({ rankdir: 'RL', nodesep: GAP, ranksep: 84, edgesep: 12, marginx: MARGIN, marginy: MARGIN });
  for (const { table, width, height } of layered) layers.setNode(keyOf(table), { width, height });
  for (const { from, to } of between) layers.setEdge(keyOf(from), keyOf(to), {});
  dagre.layout(layers);
  for (const box of layered) {
    const { x = 0, y = 0 } = layers.node(keyOf(box.table)) as Partial<Point>;
    Object.assign(box, { x: x - box.width / 2, y: y - box.height / 2 });
  }
  const viaOf = ({ from, to }: Link) =>
    (layers.edge(keyOf(from), keyOf(to)) as { points: Point[] } | undefined)?.points.slice(1, -1) ?? [];
  const bends = between.flatMap(viaOf).map((point) => ({ ...point, width: 0, height: 0 }));
  const extent = (placed: Pick<Box, 'x' | 'y' | 'width' | 'height'>[]) => ({
    width: placed.reduce((most, { x, width }) => Math.max(most, x + width), 0) + MARGIN,
    height: placed.reduce((most, { y, height }) => Math.max(most, y + height), 0) + MARGIN,
  });
  const { width, height } = extent([...layered, ...bends]);
  shelve(
    boxes.filter(({ table }) => !related.has(table)),
    height,
    width,
  );

  const lines = graph.links.flatMap((link) => {
    const [from, to] = [byTable.get(link.from), byTable.get(link.to)];
    return from && to ? { link, path: pathOf(link, from, to, viaOf(link), layered) } : [];
  });
  return { ...extent([...boxes, ...bends]), boxes, lines };
}
