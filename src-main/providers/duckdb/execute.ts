import {
  type DuckDBConnection,
  type DuckDBDataChunk,
  type DuckDBInstance,
  type DuckDBPreparedStatement,
  type DuckDBResult,
  ResultReturnType,
  StatementType,
} from '@duckdb/node-api';
import { CandorError } from '#shared/errors.ts';
import type { Cell, Column, Completion } from '#shared/result.ts';
import type { RowSink } from '../provider.ts';
import { columnsOf } from './columns.ts';
import { type Connection, connect, interruptible, select } from './connection.ts';
import { toCandorError } from './errors.ts';
import { textBatches } from './text-chunk.ts';

export interface Execution {
  instance: DuckDBInstance;
  connection: DuckDBConnection;
  statement: string;
  parameters?: Record<string, Cell>;
  /** The statement is a query that only reads, so it may be put inside another. */
  nestable: boolean;
  /** Fetching stops once the sink says `truncated`. */
  sink: RowSink & { truncated?: boolean };
  signal: AbortSignal;
}

const textPrefix = 'SELECT CAST(COLUMNS(*) AS VARCHAR) FROM (\n';

export async function prepare(
  connection: DuckDBConnection,
  text: string,
): Promise<DuckDBPreparedStatement & Disposable> {
  // Parsed apart, a syntax error leaves an open transaction alive.
  const statements = await connection.extractStatements(text);
  if (statements.count !== 1) throw new CandorError('invalid_argument', 'The text is not one statement.');
  const prepared = await statements.prepare(0);
  return Object.assign(prepared, { [Symbol.dispose]: () => prepared.destroySync() });
}

/** Values are bound as text, which the engine casts to the type that their place calls for. */
function bind(prepared: DuckDBPreparedStatement, parameters: Record<string, Cell> = {}): void {
  for (let index = 1; index <= prepared.parameterCount; index++) {
    const name = prepared.parameterName(index);
    const value = [`$${name}`, `?${name}`].map((key) => parameters[key]).find((given) => given !== undefined);
    if (value === undefined) throw new CandorError('invalid_argument', `Parameter $${name} has no value.`);
    if (value === null) prepared.bindNull(index);
    else prepared.bindVarchar(index, value);
  }
}

async function open({ connection, signal, parameters }: Execution, prepared: DuckDBPreparedStatement) {
  bind(prepared, parameters);
  const result = await interruptible(connection, signal, () => prepared.stream());
  return Object.assign(result, { [Symbol.dispose]: () => result.closeSync() });
}

async function* chunksOf({ connection, signal }: Execution, result: DuckDBResult): AsyncGenerator<DuckDBDataChunk> {
  for (;;) {
    const chunk = await interruptible(connection, signal, () => result.fetchChunk());
    if (!chunk || chunk.rowCount === 0) return;
    yield chunk;
  }
}

async function deliver({ sink }: Execution, chunks: AsyncIterable<DuckDBDataChunk>): Promise<void> {
  for await (const chunk of chunks) {
    for (const batch of textBatches(chunk)) {
      await sink.rows(batch);
      if (sink.truncated) return;
    }
  }
}

/** A query is cast to text as it runs, which is the fastest way to DuckDB's own wording of each value. */
async function streamNested(execution: Execution, columns: Column[]): Promise<void> {
  const { connection, statement, signal, sink } = execution;
  const text = `${textPrefix}${statement}\n)`;
  try {
    using prepared = await interruptible(connection, signal, () => prepare(connection, text));
    using result = await open(execution, prepared);
    sink.columns(columns);
    await deliver(execution, chunksOf(execution, result));
  } catch (error) {
    const { code, message, details } = toCandorError(error, text);
    const position = details.position === undefined ? -1 : details.position - textPrefix.length;
    throw new CandorError(code, message, { ...details, position: position < 0 ? undefined : position });
  }
}

/** RETURNING, CALL, PRAGMA and the like cannot be nested. Their rows are cast in a scratch table on a side connection. */
async function* castAside(
  side: Connection,
  columns: Column[],
  chunks: AsyncIterable<DuckDBDataChunk>,
): AsyncGenerator<DuckDBDataChunk> {
  await side.run(`CREATE TEMP TABLE uncast (${columns.map(({ type }, index) => `c${index} ${type}`).join(', ')})`);
  for await (const chunk of chunks) {
    await side.run('BEGIN');
    const appender = await side.createAppender('uncast', 'main', 'temp');
    appender.appendDataChunk(chunk);
    appender.closeSync();
    const texts = await (await side.run('SELECT CAST(COLUMNS(*) AS VARCHAR) FROM temp.uncast')).fetchAllChunks();
    await side.run('ROLLBACK');
    yield* texts;
  }
}

/** How the session words a moment in time. A failed transaction cannot say, and returns no rows either. */
async function timeSettings(connection: DuckDBConnection): Promise<string[]> {
  const sql = `SELECT current_setting('TimeZone') AS zone, current_setting('Calendar') AS calendar`;
  const [row] = await select<{ zone: string; calendar: string }>(connection, sql);
  return [`SET SESSION TimeZone = '${row!.zone}'`, `SET SESSION Calendar = '${row!.calendar}'`];
}

const queries = new Set([StatementType.SELECT, StatementType.CALL, StatementType.EXECUTE, StatementType.MULTI]);
const writes = new Set([StatementType.INSERT, StatementType.UPDATE, StatementType.DELETE, StatementType.MERGE_INTO]);

const mayReturnRows = ({ statementType }: DuckDBPreparedStatement, statement: string) =>
  queries.has(statementType) || (writes.has(statementType) && /returning/i.test(statement));

async function streamAsIs(execution: Execution, prepared: DuckDBPreparedStatement): Promise<number | undefined> {
  const { instance, connection, sink } = execution;
  // An open result blocks its connection, so the settings are read first.
  const settings = mayReturnRows(prepared, execution.statement) ? await timeSettings(connection) : [];
  using result = await open(execution, prepared);
  if (result.returnType !== ResultReturnType.QUERY_RESULT) {
    // The write has happened by now, so a late cancel must not report otherwise.
    const count = (await result.getRows())[0]?.[0];
    return typeof count === 'bigint' ? Number(count) : undefined;
  }
  const columns = columnsOf(result);
  sink.columns(columns);
  if (columns.every(({ type }) => type === 'VARCHAR')) {
    await deliver(execution, chunksOf(execution, result));
  } else {
    using side = await connect(instance);
    for (const setting of settings) await side.run(setting);
    await deliver(execution, castAside(side, columns, chunksOf(execution, result)));
  }
  return undefined;
}

/** Runs one statement once, and sends its rows as the engine's own text. */
export async function execute(execution: Execution): Promise<Completion> {
  const { connection, statement, signal, nestable, sink } = execution;
  try {
    using prepared = await interruptible(connection, signal, () => prepare(connection, statement));
    let affected: number | undefined;
    if (nestable && prepared.statementType === StatementType.SELECT && prepared.parameterCount === 0) {
      await streamNested(execution, columnsOf(prepared));
    } else {
      affected = await streamAsIs(execution, prepared);
    }
    return { affected, truncated: sink.truncated ?? false, notices: [] };
  } catch (error) {
    throw toCandorError(error, statement);
  }
}
