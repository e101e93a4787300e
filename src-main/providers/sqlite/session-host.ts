import { CandorError, describeError, type ErrorInfo } from '#shared/errors.ts';
import type { Cell, Completion } from '#shared/result.ts';
import { Outline } from '#shared/sql/outline.ts';
import { leadingWord } from '#shared/sql/tokens.ts';
import { decodeRows, type RowBatch } from '../row-batch.ts';
import type { WorkerContext } from '../worker-protocol.ts';
import { type Db, openForWriting } from './database.ts';
import { translateError } from './errors.ts';
import { prepare, sendRows } from './rows.ts';

interface RunInput {
  statement: string;
  parameters?: Record<string, Cell>;
  incoming?: RowBatch;
}

/** A failed statement can end a transaction too, so the state comes back either way. */
type RunOutput = { inTransaction: boolean } & ({ completion: Completion } | { error: ErrorInfo });

const changesRows = new Set(['INSERT', 'REPLACE', 'UPDATE', 'DELETE']);

/** A process hosts at most one session at a time. */
let session: Db | undefined;

export function openSession(path: string): void {
  session = openForWriting(path);
}

export function closeSession(): void {
  session?.close();
  session = undefined;
}

function commandOf(statement: string): string {
  const first = leadingWord(statement, 'sqlite');
  if (first !== 'WITH') return first === 'END' ? 'COMMIT' : first;
  const outline = new Outline(statement, 'sqlite');
  return outline.key(outline.withClause(0)?.next ?? 0);
}

function offerRows(db: Db, batch: RowBatch): void {
  db.table('candor_incoming', {
    columns: Array.from({ length: batch.width }, (_, index) => `c${index}`),
    *rows() {
      yield* decodeRows(batch);
    },
  });
}

async function execute(
  db: Db,
  { statement, parameters, incoming }: RunInput,
  { sink, signal }: WorkerContext,
): Promise<Completion> {
  if (incoming) offerRows(db, incoming);
  const prepared = prepare(db, statement, parameters);
  const command = commandOf(statement);
  const completion: Completion = { command, truncated: false, notices: [] };
  if (!prepared.reader) {
    const { changes } = prepared.run();
    return changesRows.has(command) ? { ...completion, affected: changes } : completion;
  }
  if (!changesRows.has(command)) {
    await sendRows(prepared, prepared.iterate(), sink);
    return completion;
  }
  // The write is finished before its RETURNING rows are sent, so a cancel from here on only cuts them short.
  const rows = prepared.all();
  await sendRows(prepared, rows, sink).catch((error: unknown) => {
    if (!signal.aborted) throw error;
    completion.truncated = true;
  });
  return { ...completion, affected: rows.length };
}

export async function run(input: RunInput, context: WorkerContext): Promise<RunOutput> {
  const db = session;
  if (!db) throw new CandorError('internal', 'No session is open.');
  const wasInTransaction = db.inTransaction;
  try {
    return { completion: await execute(db, input, context), inTransaction: db.inTransaction };
  } catch (thrown) {
    const error = describeError(translateError(thrown, db.name, input.statement));
    if (wasInTransaction && !db.inTransaction) error.hint = 'SQLite rolled the whole transaction back.';
    return { error, inTransaction: db.inTransaction };
  }
}
