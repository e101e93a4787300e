import { z } from 'zod';
import type { SqlDialect } from '#shared/engine.ts';
import { CandorError, describeError } from '#shared/errors.ts';
import type { Row } from '#shared/result.ts';
import type { ImportPreview } from '#shared/transfer.ts';
import { defineOperation } from '../../calls/operation.ts';
import type { Session } from '../../providers/provider.ts';
import { discardRows } from '../../providers/sinks.ts';
import { cellCheck } from './cell-checks.ts';
import {
  createTable,
  documentWriter,
  insertOpening,
  insertWriter,
  loadedColumns,
  type Statement,
} from './statements.ts';

/** A file that has been read through once and can be loaded. */
export interface Load {
  preview: ImportPreview;
  /** What the audit trail keeps: the statements, without the rows. */
  description: string;
  /** Gives the rows from the start, some at a time, with the number of rows before them. */
  read(take: (rows: Row[], before: number) => Promise<void>): Promise<void>;
  /** Such as `Line 7`. */
  place(row: number): Promise<string>;
  onProgress(rows: number): void;
}

interface Loaded {
  affected: number;
  notices: string[];
}

const nothingKept = 'Nothing was imported.';

async function located(error: unknown, load: Load, row: number, hint: string): Promise<CandorError> {
  const { code, message, engineCode, hint: advice } = describeError(error);
  return new CandorError(code, `${await load.place(row)}: ${message}`, {
    engineCode,
    hint: advice ? `${advice}\n${hint}` : hint,
  });
}

const isRefusedRow = (error: unknown) => ['database_error', 'syntax_error'].includes(describeError(error).code);

function rowChecker({ preview }: Load, dialect: SqlDialect): (row: Row) => CandorError | undefined {
  const checks = loadedColumns(preview).map(({ index, from, to }) => {
    const isText = from.type === 'text' || from.type === 'json';
    const check = preview.exists ? cellCheck(to.type, dialect) : undefined;
    return { index, name: to.name, check, refusesNul: dialect === 'postgres' && isText };
  });
  return (row) => {
    for (const { index, name, check, refusesNul } of checks) {
      const cell = row[index];
      if (cell == null) continue;
      const problem = refusesNul && cell.includes('\0') ? 'holds a NUL, and PostgreSQL cannot' : check?.(cell);
      if (problem)
        return new CandorError(
          'invalid_argument',
          `${name} has ${JSON.stringify(cell.slice(0, 60))}, which ${problem}.`,
        );
    }
    return undefined;
  };
}

/** One transaction. The session ends with the call, which rolls back whatever was not committed. */
async function loadTable(session: Session, load: Load, dialect: SqlDialect, signal: AbortSignal): Promise<Loaded> {
  const { preview } = load;
  const run = ({ text, parameters }: Statement) => session.run(text, discardRows, { signal, parameters });
  const insert = insertWriter(preview, dialect);
  const checkRow = rowChecker(load, dialect);
  const loaded: Loaded = { affected: 0, notices: [] };
  let refused: { before: number; error: unknown } | undefined;

  async function begin() {
    await run({ text: 'BEGIN' });
    if (!preview.exists) loaded.notices = (await run({ text: createTable(preview) })).notices;
  }
  async function insertBatch(rows: Row[], before: number) {
    for (const [at, row] of rows.entries()) {
      const problem = checkRow(row);
      if (problem) throw await located(problem, load, before + at, nothingKept);
    }
    await run(insert(rows)).catch((error: unknown) => {
      if (isRefusedRow(error)) refused = { before, error };
      throw error;
    });
    load.onProgress((loaded.affected += rows.length));
  }
  /** An engine names no row, and DuckDB has no savepoints, so the load is tried again, row by row where it failed. */
  async function findRefusedRow(rows: Row[], before: number) {
    if (before < refused!.before) {
      await run(insert(rows));
      return;
    }
    for (const [at, row] of rows.entries()) {
      await run(insert([row])).catch(async (error: unknown) => {
        throw isRefusedRow(error) ? await located(error, load, before + at, nothingKept) : error;
      });
    }
    throw refused!.error;
  }

  await begin();
  try {
    await load.read(insertBatch);
  } catch (error) {
    if (!refused) throw error;
    if (session.transaction !== 'idle') await run({ text: 'ROLLBACK' });
    await begin();
    await load.read(findRefusedRow);
    throw error;
  }
  signal.throwIfAborted();
  // A cancel must not leave it in doubt whether the rows were kept.
  await session.run('COMMIT', discardRows, { signal: new AbortController().signal });
  return loaded;
}

/** An envelope runs outside any transaction, so a failure says how many documents stay. */
async function loadCollection(session: Session, load: Load, signal: AbortSignal): Promise<Loaded> {
  const opening = `${insertOpening(load.preview, 'mongodb')}[`;
  const toDocument = documentWriter(load.preview);
  let affected = 0;
  await load.read(async (rows, before) => {
    const documents = rows.map(toDocument);
    try {
      await session.run(`${opening}${documents.join(',')}]}`, discardRows, { signal });
    } catch (thrown) {
      const { code, message, position } = describeError(thrown);
      const [, reason = message, inserted] = /^(.*)\n(\d+) of \d+ documents were inserted\.$/s.exec(message) ?? [];
      let end = opening.length;
      const at =
        position === undefined ? Number(inserted) : documents.findIndex((text) => (end += text.length + 1) > position);
      if (!(at >= 0)) throw thrown;
      affected += Number(inserted ?? 0);
      load.onProgress(affected);
      throw await located(new CandorError(code, reason), load, before + at, '');
    }
    load.onProgress((affected += rows.length));
  });
  return { affected, notices: [] };
}

export const importRows = defineOperation({
  id: 'db.table.import',
  input: z.custom<Load>(),
  profile: 'own-session',
  modes: ['person'],
  statement: ({ description }) => description,
  async run({ session, connection: { address }, options: { signal } }, load) {
    if (address.engine === 'mongodb') return loadCollection(await session(), load, signal);
    return loadTable(await session(), load, address.engine, signal);
  },
});
