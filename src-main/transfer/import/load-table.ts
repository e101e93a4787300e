import type { SqlDialect } from '#shared/engine.ts';
import { CandorError, describeError } from '#shared/errors.ts';
import type { Completion } from '#shared/result.ts';
import type { Session } from '../../providers/provider.ts';
import { CellReader, type RowBatch, sliceBatch } from '../../providers/row-batch.ts';
import { RowCollector } from '../../providers/sinks.ts';
import { cellCheck } from './cell-checks.ts';
import { postgresInserter, type Run, sqliteInserter } from './inserters.ts';
import { type Load, type Loaded, located } from './load.ts';
import { createTable, insertOpening, type LoadedColumn, loadedColumns } from './statements.ts';

/** The file's rows `[from, to)`, counted from 0. */
interface Range {
  from: number;
  to: number;
}

/** Goes through the file from its start. `insert` takes any part of the range that it comes with. */
type Pass = (take: (range: Range, insert: (part: Range) => Promise<Completion>) => Promise<void>) => Promise<void>;

const nothingKept = 'Nothing was imported.';
/** DuckDB works on whole row groups of this size, several at once. */
const rowGroup = 122_880;
/** Into how many statements a refused range is cut. One of DuckDB's costs as much as a hundred of the others'. */
const searchParts: Record<SqlDialect, number> = { postgres: 2048, sqlite: 2048, duckdb: 24 };

const isRefusedRow = (error: unknown) => ['database_error', 'syntax_error'].includes(describeError(error).code);

function* cut({ from, to }: Range, size: number): Generator<Range> {
  for (let at = from; at < to; at += size) yield { from: at, to: Math.min(at + size, to) };
}

const checkOf = ({ preview }: Load, { from, to }: LoadedColumn, dialect: SqlDialect) =>
  preview.exists ? cellCheck(from, to.type, dialect) : undefined;

function holdsNul({ buffer, start, end }: CellReader): boolean {
  for (let at = start; at < end; at++) if (buffer[at] === 0) return true;
  return false;
}

/** Throws for the first cell of a batch that the engine would change, or cannot be sent. */
function batchChecker(load: Load, columns: LoadedColumn[], dialect: SqlDialect) {
  const checks = columns.map((column) => ({
    name: column.to.name,
    check: checkOf(load, column, dialect),
    refusesNul: dialect === 'postgres' && (column.from.type === 'text' || column.from.type === 'json'),
  }));
  return async (batch: RowBatch, before: number): Promise<void> => {
    const reader = new CellReader(batch);
    const text = () => reader.buffer.toString('utf8', reader.start, reader.end);
    for (let row = 0; row < batch.rowCount; row++) {
      for (const { name, check, refusesNul } of checks) {
        reader.next();
        if (reader.isNull) continue;
        const problem = refusesNul && holdsNul(reader) ? 'holds a NUL, and PostgreSQL cannot' : check?.(text());
        if (!problem) continue;
        const message = `${name} has ${JSON.stringify(text().slice(0, 60))}, which ${problem}.`;
        throw await located(new CandorError('invalid_argument', message), load, before + row, nothingKept);
      }
    }
  };
}

async function streamedPass(load: Load, dialect: 'postgres' | 'sqlite', run: Run): Promise<Pass> {
  const columns = loadedColumns(load.preview);
  const check = batchChecker(load, columns, dialect);
  const insert = await (dialect === 'postgres' ? postgresInserter : sqliteInserter)(load.preview, run);
  return (take) =>
    load.read(columns, async (batch, before) => {
      await check(batch, before);
      await take({ from: before, to: before + batch.rowCount }, ({ from, to }) =>
        insert(sliceBatch(batch, from - before, to - before)),
      );
    });
}

/** DuckDB is quick only with rows that it reads for itself, so they reach it as a file. */
async function stagedPass(load: Load, run: Run): Promise<Pass> {
  const { preview } = load;
  const columns = loadedColumns(preview);
  const checked = columns.filter((column) => checkOf(load, column, 'duckdb'));
  if (checked.length > 0) await load.read(checked, batchChecker(load, checked, 'duckdb'));
  const opening = `${insertOpening(preview, 'duckdb')} SELECT * FROM ${await load.stage(columns)}`;
  const insert = ({ from, to }: Range) => run(`${opening} WHERE file_row_number BETWEEN ${from} AND ${to - 1}`);
  const size = rowGroup * Math.max(4, Math.ceil(preview.rowCount / rowGroup / 50));
  return async (take) => {
    for (const range of cut({ from: 0, to: preview.rowCount }, size)) await take(range, insert);
  };
}

/** One transaction. The session ends with the call, which rolls back whatever was not committed. */
export async function loadTable(
  session: Session,
  load: Load,
  dialect: SqlDialect,
  signal: AbortSignal,
): Promise<Loaded> {
  const { preview } = load;
  const run: Run = async (statement, input) => {
    const sink = new RowCollector();
    return { ...(await session.run(statement, sink, { ...input, signal })), rows: sink.table.rows };
  };
  const pass = await (dialect === 'duckdb' ? stagedPass(load, run) : streamedPass(load, dialect, run));
  let refused: Range | undefined;

  /** Loads from the start. With a `suspect` range, that goes in small parts, and the load fails there again. */
  async function attempt(suspect?: Range & { error: unknown }): Promise<Loaded> {
    refused = undefined;
    if (session.transaction !== 'idle') await run('ROLLBACK');
    await run('BEGIN');
    const notices = preview.exists ? [] : (await run(createTable(preview))).notices;
    let affected = 0;
    await pass(async (range, insert) => {
      const isSuspect = suspect && suspect.from < range.to;
      const parts = isSuspect
        ? [
            ...cut({ from: range.from, to: suspect.from }, Infinity),
            ...cut(
              { from: suspect.from, to: Math.min(suspect.to, range.to) },
              Math.ceil((suspect.to - suspect.from) / searchParts[dialect]),
            ),
          ]
        : [range];
      for (const part of parts) {
        const completion = await insert(part).catch((error: unknown) => {
          if (isRefusedRow(error)) refused = part;
          throw error;
        });
        affected += completion.affected ?? 0;
      }
      if (isSuspect) throw suspect.error;
      if (!suspect) load.onProgress(range.to);
    });
    return { affected, notices };
  }

  /** An engine names no row, and DuckDB has no savepoints, so the load is repeated until one row fails alone. */
  async function findRefusedRow(error: unknown, before?: Range): Promise<never> {
    const range = refused;
    if (!range || (before && range.from < before.from)) throw error;
    if (range.to - range.from === 1) throw await located(error, load, range.from, nothingKept);
    await attempt({ ...range, error }).catch((again: unknown) => findRefusedRow(again, range));
    throw error;
  }

  const { affected, notices } = await attempt().catch(findRefusedRow);
  signal.throwIfAborted();
  // A cancel must not leave it in doubt whether the rows were kept.
  await session.run('COMMIT', new RowCollector(), { signal: new AbortController().signal });
  if (affected < preview.rowCount) {
    const others = (preview.rowCount - affected).toLocaleString('en');
    notices.push(`The table's triggers or rules took over ${others} of the rows, and may have left them out.`);
  }
  return { affected, notices };
}
