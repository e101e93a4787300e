import { randomUUID } from 'node:crypto';
import type { Arrangement } from '#shared/arrangement.ts';
import { CandorError } from '#shared/errors.ts';
import { limits } from '#shared/limits.ts';
import type { ResultHandle } from '#shared/statement-run.ts';
import { BatchWriter, CellReader, type RowBatch } from '../../providers/row-batch.ts';
import { columnValues } from './column-values.ts';
import type { ResultArtifact } from './result-artifact.ts';
import { rowTest } from './row-filter.ts';
import { sortedIndexes, type Steps } from './slices.ts';
import { KeyList, ranks } from './sort-key.ts';
import { StoredRows } from './stored-rows.ts';

const rowsPerStep = 128;

interface Extents {
  positions: Float64Array;
  lengths: Uint32Array;
}

/** Some of a result's rows in another order. It keeps only where each one is. */
export class ArrangedRows extends StoredRows {
  readonly handle: ResultHandle;
  readonly arrangement: Arrangement;
  /** How many rows the result had when they were arranged. */
  readonly rowsSeen: number;
  readonly #artifact: ResultArtifact;
  readonly #extents: Extents;
  readonly #order?: Uint32Array;

  constructor(
    artifact: ResultArtifact,
    made: Pick<ArrangedRows, 'arrangement' | 'rowsSeen'>,
    extents: Extents,
    order?: Uint32Array,
  ) {
    super();
    this.handle = { id: randomUUID(), columns: artifact.handle.columns, rowCount: extents.lengths.length };
    this.arrangement = made.arrangement;
    this.rowsSeen = made.rowsSeen;
    this.#artifact = artifact;
    this.#extents = extents;
    this.#order = order;
  }

  *batches(): Generator<RowBatch> {
    const writer = new BatchWriter(this.handle.columns.length);
    for (const { buffer } of this.rowsFrom(0)) {
      writer.encoded(buffer, 0, buffer.length);
      writer.endRow();
      if (writer.full) yield writer.take();
    }
    if (writer.rowCount > 0) yield writer.take();
  }

  protected *rowsFrom(offset: number): Generator<CellReader> {
    const { positions, lengths } = this.#extents;
    for (let row = offset; row < this.handle.rowCount; row++) {
      const index = this.#order?.[row] ?? row;
      const bytes = this.#artifact.bytes({ position: positions[index]!, length: lengths[index]! });
      yield new CellReader({ rowCount: 1, width: this.handle.columns.length, bytes });
    }
  }
}

/** A row being visited. `fromStart` gives a reader at its first cell, as often as it is called. */
interface Visit {
  fromStart(): CellReader;
  /** In the reader's buffer. */
  end: number;
  /** Among all the bytes visited. */
  position: number;
  length: number;
}

/** The rows that can be arranged or summarised, which are those read so far. */
export function countRows({ handle: { rowCount } }: StoredRows): number {
  if (rowCount <= limits.arrangedRows) return rowCount;
  const most = limits.arrangedRows.toLocaleString('en');
  throw new CandorError(
    'limit_exceeded',
    `Only a result of up to ${most} rows can be sorted, filtered or summarised.`,
    {
      hint: 'Have the statement do it.',
    },
  );
}

export function* eachRow(rows: StoredRows, visit: (row: Visit) => void): Steps<void> {
  let before = 0;
  for (const batch of rows.batches()) {
    const reader = new CellReader(batch);
    let start = 0;
    const fromStart = () => {
      reader.end = start;
      return reader;
    };
    for (let row = 0; row < batch.rowCount; row++) {
      fromStart().skip(batch.width);
      const { end } = reader;
      visit({ fromStart, end, position: before + start, length: end - start });
      start = end;
      if (row % rowsPerStep === 0) yield;
    }
    before += batch.bytes.length;
  }
}

/** Filters and sorts the rows read so far. The sort is stable, and NULL comes last in both directions. */
export function* arrange(artifact: ResultArtifact, arrangement: Arrangement): Steps<ArrangedRows> {
  const { sort, filters } = arrangement;
  const { columns } = artifact.handle;
  const rowsSeen = countRows(artifact);
  const tests = filters.map((filter) => rowTest(columns, filter));
  const values = sort && columnValues(columns, sort.column);
  const keys = new KeyList(sort ? rowsSeen : 0);
  const positions = new Float64Array(rowsSeen);
  const lengths = new Uint32Array(rowsSeen);
  let count = 0;
  yield* eachRow(artifact, ({ fromStart, end, position, length }) => {
    if (!tests.every((test) => test(fromStart(), end))) return;
    positions[count] = position;
    lengths[count++] = length;
    if (values) keys.push(values.key(values.read(fromStart())));
  });

  const reversed = (a: number, b: number) =>
    keys.ranks[a] === ranks.null || keys.ranks[b] === ranks.null ? keys.compare(a, b) : keys.compare(b, a);
  const order = sort && (yield* sortedIndexes(count, sort.descending ? reversed : keys.compare));
  const extents = { positions: positions.subarray(0, count), lengths: lengths.subarray(0, count) };
  return new ArrangedRows(artifact, { arrangement, rowsSeen }, extents, order);
}
