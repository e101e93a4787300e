import { addAbortListener } from 'node:events';
import { CandorError } from '#shared/errors.ts';
import type { TableRef } from '#shared/inventory.ts';
import type { ExportSource } from '#shared/rpc/transfer.ts';
import { quoteIdentifier, quoteTable } from '#shared/sql/quote.ts';
import { classify } from '#shared/statements.ts';
import type { ExportFormat, TransferProgress } from '#shared/transfer.ts';
import type { Target } from '../calls/operation.ts';
import { statementOperation } from '../calls/operations/statements.ts';
import { noteUnfinished } from '../store/housekeeping.ts';
import { exportRows, keptRows, type RowSource, tapped } from '../transfer/export.ts';
import type { Studio } from './context.ts';

interface Export {
  studio: Studio;
  progress: TransferProgress;
  signal: AbortSignal;
  notes: string[];
}

function counted(source: RowSource, progress: TransferProgress): RowSource {
  return tapped(source, { columns: () => (progress.rows = 0), rows: ({ rowCount }) => (progress.rows += rowCount) });
}

function tableSource({ studio: { core }, signal }: Export, target: Target, table: TableRef): RowSource {
  const statement =
    target.address.engine === 'mongodb'
      ? JSON.stringify({ collection: table.name, operation: 'aggregate', pipeline: [] })
      : `SELECT * FROM ${quoteTable(table)}`;
  return (artifact) =>
    core.door(statementOperation(target), { caller: core.person, target, input: { statement }, artifact, signal });
}

/** Lets a paused or running statement reach its end. Cancelling the export then cancels the statement. */
async function finishReading({ studio, progress, signal }: Export, resultId: string): Promise<void> {
  const { run, result } = studio.runs.find(resultId);
  if (result.statement.state !== 'paused' && result.statement.state !== 'running') return;
  using _cancel = addAbortListener(signal, () => run.cancel());
  using _watch = setInterval(() => (progress.rows = result.artifact.handle.rowCount), 100);
  result.resume(true);
  await run.ended;
  signal.throwIfAborted();
}

function incomplete(hint: string): CandorError {
  return new CandorError('conflict', 'This result holds only some of its rows, so it was not exported.', { hint });
}

/** The rows that were kept if they are all there. A statement is run again only under the profile that cannot write. */
function resultSource(job: Export, resultId: string): RowSource {
  const { studio, progress, signal, notes } = job;
  return async (sink) => {
    await finishReading(job, resultId);
    const { run, result } = studio.runs.find(resultId);
    const { state, completion, index } = result.statement;
    const rows = state === 'done' && (await result.current(resultId, signal));
    if (rows) {
      progress.total = rows.handle.rowCount;
      if (completion?.truncated)
        notes.push('The statement stopped at a limit, so more rows exist.', ...completion.notices);
      return keptRows(rows, signal)(sink);
    }

    const { target, statements, parameters } = run.script;
    const statement = statements[index]!.text;
    const isWholeRead =
      resultId === result.artifact.handle.id && classify(statement, target.address.engine).effect === 'reads';
    if (state !== 'released' || !isWholeRead) throw incomplete('Run the statement again and let it finish.');
    const { columns } = result.artifact.handle;
    const names = (list: typeof columns) => JSON.stringify(list.map(({ name }) => name));
    const again: RowSource = (artifact) =>
      studio.core.door(statementOperation({ ...target, readOnly: true }), {
        caller: studio.core.person,
        target,
        input: { statement, parameters },
        artifact,
        signal,
      });
    const sameColumns = (found: typeof columns) => {
      if (names(found) !== names(columns)) throw incomplete('Run the statement again, and export it within a minute.');
    };
    notes.push(
      'The cursor had been closed, so the statement was read again, read-only and on a connection of its own.',
    );
    return tapped(again, { columns: sameColumns, rows() {} })(sink).catch((error: unknown) => {
      if (!(error instanceof CandorError) || !['forbidden_sql', 'database_error'].includes(error.code)) throw error;
      throw incomplete(
        `It cannot be read again by itself: ${error.message} Run it again, and export it within a minute.`,
      );
    });
  };
}

export async function exportFromWindow(
  studio: Studio,
  { source, format, name }: { source: ExportSource; format: ExportFormat; name: string },
  progress: TransferProgress,
  signal: AbortSignal,
) {
  const job: Export = { studio, progress, signal, notes: [] };
  const target =
    'table' in source ? studio.on(source.connectionId).target : studio.runs.find(source.resultId).run.script.target;
  const rows = 'table' in source ? tableSource(job, target, source.table) : resultSource(job, source.resultId);
  const fileName = `${name.replaceAll(/[\0-\x1f/\\:*?"<>|]/g, '_')}.${format.replace('-exact', '')}`;
  const file = await studio.host.saveFile(fileName, async (path) => {
    using _unfinished = noteUnfinished(studio.core.store, path);
    const { engine } = target.address;
    const table = quoteIdentifier(name);
    const changes = await exportRows(studio.core, {
      source: counted(rows, progress),
      engine,
      format,
      table,
      path,
      signal,
    });
    job.notes.push(...changes);
    signal.throwIfAborted();
  });
  return file && { rows: progress.rows, notes: job.notes, file };
}
