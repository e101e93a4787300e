import type { ColumnKey, ColumnSummary } from '#shared/arrangement.ts';
import type { Cell } from '#shared/result.ts';
import { CellReader, encodeRows } from '../../providers/row-batch.ts';
import { countRows, eachRow } from './arranged-rows.ts';
import { columnValues } from './column-values.ts';
import { sortedIndexes, type Steps } from './slices.ts';
import { KeyList, ranks } from './sort-key.ts';
import { previewOf, type StoredRows } from './stored-rows.ts';

const commonestKept = 5;
const mostBuckets = 24;
const valuesPerStep = 2048;

/** The first place in `[0, length)` from which `holds` is true. */
function firstWhere(length: number, holds: (place: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The longest stretch of `order` that is all finite numbers or all finite times. */
function onOneScale(keys: KeyList, order: Uint32Array): Uint32Array {
  const [numbers, times] = [ranks.number, ranks.time].map((rank) => {
    const from = (beyond: (rough: number) => boolean) =>
      firstWhere(order.length, (place) => {
        const row = order[place]!;
        return keys.ranks[row]! > rank || (keys.ranks[row] === rank && beyond(keys.rough[row]!));
      });
    return order.subarray(
      from((rough) => rough > -Infinity),
      from((rough) => rough === Infinity),
    );
  });
  return numbers!.length >= times!.length ? numbers! : times!;
}

function histogram(keys: KeyList, order: Uint32Array, textAt: (row?: number) => Cell): ColumnSummary['histogram'] {
  const rows = onOneScale(keys, order);
  const valueAt = (place: number) => keys.rough[rows[place]!]!;
  const span = rows.length > 0 ? valueAt(rows.length - 1) - valueAt(0) : 0;
  if (!(span > 0 && span < Infinity)) return undefined;
  // Whole numbers get buckets of a whole width, or else some would hold more of them than their neighbours.
  const whole = keys.rough.subarray(0, valuesPerStep).every(Number.isInteger) && Number.isInteger(span);
  const width = whole ? Math.ceil((span + 1) / mostBuckets) : span / mostBuckets;
  const count = Math.min(mostBuckets, Math.floor(span / width) + 1);
  const startOf = (bucket: number) =>
    bucket === count ? rows.length : firstWhere(rows.length, (place) => valueAt(place) - valueAt(0) >= bucket * width);
  return Array.from({ length: count }, (_, bucket) => {
    const held = rows.subarray(startOf(bucket), startOf(bucket + 1));
    return { from: textAt(held[0]), to: textAt(held.at(-1)), count: held.length };
  });
}

/** Exact counts over every row. Values that are equal, such as 1.0 and 1.00, are one value. */
export function* summarise(rows: StoredRows, column: ColumnKey): Steps<ColumnSummary> {
  const { columns } = rows.handle;
  const values = columnValues(columns, column);
  const keys = new KeyList(countRows(rows));
  yield* eachRow(rows, ({ fromStart }) => keys.push(values.key(values.read(fromStart()))));
  const all = yield* sortedIndexes(keys.length, keys.compare);
  const order = all.subarray(
    0,
    firstWhere(all.length, (place) => keys.ranks[all[place]!] === ranks.null),
  );

  let distinct = 0;
  let commonest: { row: number; count: number }[] = [];
  for (let start = 0, end = 1; end <= order.length; end++) {
    if (end % valuesPerStep === 0) yield;
    if (end < order.length && keys.compare(order[start]!, order[end]!) === 0) continue;
    distinct++;
    if (end - start > (commonest[commonestKept - 1]?.count ?? 0)) {
      commonest = [...commonest, { row: order[start]!, count: end - start }]
        .sort((a, b) => b.count - a.count)
        .slice(0, commonestKept);
    }
    start = end;
  }

  function textAt(row?: number): Cell {
    if (row === undefined) return null;
    const cells = rows.read({ top: row, bottom: row, left: 0, right: columns.length - 1 });
    const shown = previewOf(values.text(values.read(new CellReader(encodeRows(cells, columns.length)))) ?? '');
    return shown && typeof shown === 'object' ? `${shown.preview}…` : shown;
  }
  return {
    rows: keys.length,
    nulls: keys.length - order.length,
    distinct,
    min: textAt(order[0]),
    max: textAt(order.at(-1)),
    commonest: commonest.map(({ row, count }) => ({ value: textAt(row) ?? '', count })),
    histogram: histogram(keys, order, textAt),
  };
}
