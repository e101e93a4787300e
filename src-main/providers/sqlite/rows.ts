import Database from 'better-sqlite3';
import { CandorError } from '#shared/errors.ts';
import { limits } from '#shared/limits.ts';
import type { Cell, Column } from '#shared/result.ts';
import { findPlaceholders } from '#shared/sql/parameters.ts';
import type { RowSink } from '../provider.ts';
import { BatchWriter } from '../row-batch.ts';
import type { Db } from './database.ts';

type Value = null | bigint | number | string | Buffer;
export type Prepared = Database.Statement<[], Value[]>;

/** Rows that trickle in are passed on after this long, though their batch is not full. */
const trickleMs = 100;

// SQLite's digits for a float are not the shortest ones that JavaScript prints, so SQLite is asked.
const floatText = new Database(':memory:').prepare<[number], string>('SELECT CAST(? AS TEXT)').pluck();

function cellOf(value: Value): Cell {
  if (value === null) return null;
  if (typeof value === 'bigint') return value.toString();
  if (typeof value === 'number') return floatText.get(value) ?? null;
  if ((typeof value === 'string' ? value.length : value.length * 2) > limits.cellBytes) {
    throw new CandorError('limit_exceeded', `A value is larger than ${limits.cellBytes / 2 ** 20} MiB as text.`, {
      hint: 'Select a part of it with substr(), or its length().',
    });
  }
  return typeof value === 'string' ? value : `X'${value.toString('hex').toUpperCase()}'`;
}

const declaredKinds: [RegExp, Column['kind']][] = [
  [/^JSON$/i, 'json'],
  [/DATE|TIME/i, 'temporal'],
  [/INT/i, 'number'],
  [/CHAR|CLOB|TEXT/i, 'text'],
  [/BLOB/i, 'binary'],
  [/REAL|FLOA|DOUB|NUM|DEC|BOOL/i, 'number'],
];
const valueKinds: Record<string, Column['kind']> = {
  bigint: 'number',
  number: 'number',
  string: 'text',
  object: 'binary',
};

/** A column with no telling declared type is judged by its first rows. */
function columnsOf(prepared: Prepared, firstRows: Value[][]): Column[] {
  return prepared.columns().map(({ name, type }, at) => {
    const declared = declaredKinds.find(([pattern]) => pattern.test(type ?? ''))?.[1];
    const [seen, other] = new Set(firstRows.flatMap((row) => (row[at] === null ? [] : valueKinds[typeof row[at]])));
    return { name, type: type ?? '', kind: declared ?? (seen && !other ? seen : 'other') };
  });
}

/** Text that is exactly how a number prints is bound as that number, since SQLite ranks any text above any number. */
function valueOf(cell: Cell): Value {
  if (cell === null || !/^-?\d{1,19}(?:\.\d+)?$/.test(cell)) return cell;
  const value = cell.includes('.') ? Number(cell) : BigInt.asIntN(64, BigInt(cell));
  return cellOf(value) === cell ? value : cell;
}

export function prepare(db: Db, statement: string, parameters: Record<string, Cell> = {}): Prepared {
  if (statement.includes('\0')) {
    throw new CandorError('invalid_argument', 'The statement holds a NUL character, where SQLite would stop reading.', {
      hint: 'Remove it, or write char(0).',
      position: statement.indexOf('\0'),
    });
  }
  const prepared = db.prepare<unknown[], Value[]>(statement).safeIntegers();
  const bare: Value[] = [];
  const named: [string, Value][] = [];
  for (const { name, start, end } of findPlaceholders(statement, 'sqlite')) {
    const cell = parameters[name];
    if (cell === undefined)
      throw new CandorError('invalid_argument', `The parameter ${name} has no value.`, { position: start });
    if (end - start === 1) bare.push(valueOf(cell));
    else named.push([name.slice(1), valueOf(cell)]);
  }
  if (prepared.reader) prepared.raw();
  return prepared.bind(bare, Object.fromEntries(named)) as Prepared;
}

/** Sends rows in batches, until they end or `enough` says so after one. */
export async function sendRows(
  prepared: Prepared,
  rows: Iterable<Value[]>,
  sink: RowSink,
  { maxRows = Infinity, enough = (): boolean => false } = {},
): Promise<void> {
  const writer = new BatchWriter(prepared.columns().length);
  let firstRows: Value[][] | undefined = [];
  let sentAt = performance.now();
  let count = 0;

  async function flush(): Promise<void> {
    if (firstRows) sink.columns(columnsOf(prepared, firstRows));
    firstRows = undefined;
    if (writer.rowCount > 0) await sink.rows(writer.take());
    sentAt = performance.now();
  }

  for (const row of rows) {
    firstRows?.push(row);
    for (const value of row) writer.cell(cellOf(value));
    writer.endRow();
    // One row past the cap shows that the result was cut.
    if (++count > maxRows) break;
    if (!writer.full && performance.now() - sentAt < trickleMs) continue;
    await flush();
    if (enough()) return;
  }
  await flush();
}
