import { classifySql } from '#shared/sql/guard.ts';
import { splitSql } from '#shared/sql/split.ts';
import { tokenize } from '#shared/sql/tokens.ts';
import type { Cell, Completion, TransactionState } from '#shared/result.ts';
import type { WorkerContext } from '../worker-protocol.ts';
import { type Connection, select } from './connection.ts';
import { execute } from './execute.ts';
import type { Host } from './host.ts';

/** The text up to the end of its last statement: without a final semicolon it can be put in parentheses. */
export function withoutTerminator(text: string): string {
  return text.slice(0, splitSql(text, 'duckdb').at(-1)?.end);
}

export function firstWord(statement: string): string {
  return tokenize(statement.slice(0, 4096), 'duckdb').find(({ kind }) => kind === 'word')?.key ?? '';
}

/** DuckDB has no flag for this, but only inside a transaction do two statements share an id. */
async function probeTransaction(connection: Connection): Promise<TransactionState> {
  const currentId = async () =>
    (await select<{ id: bigint }>(connection, 'SELECT system.main.txid_current() AS id'))[0]?.id;
  try {
    const first = await currentId();
    return first === (await currentId()) ? 'open' : 'idle';
  } catch {
    return 'failed';
  }
}

/** A tab's connection, in the child process. */
export class WorkerSession {
  transaction: TransactionState = 'idle';
  readonly #host: Host;
  readonly #connection: Connection;
  readonly #closing = new AbortController();
  #notesGiven?: string[];
  #running?: Promise<unknown>;

  constructor(host: Host, connection: Connection) {
    this.#host = host;
    this.#connection = connection;
  }

  run(text: string, parameters: Record<string, Cell> | undefined, context: WorkerContext): Promise<Completion> {
    const running = this.#run(withoutTerminator(text), parameters, context);
    this.#running = running.catch(() => {});
    return running;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#running;
    this.#connection.closeSync();
  }

  /** What reading a data file found is said once, and again whenever the file changes. */
  #notices(word: string): string[] {
    const notes = this.#host.view?.notes;
    if (!notes) return [];
    const unsaid = notes === this.#notesGiven ? [] : notes;
    this.#notesGiven = notes;
    return word === 'CREATE'
      ? [...unsaid, 'This lives in memory until the file is closed. The file is not changed.']
      : unsaid;
  }

  async #run(statement: string, parameters: Record<string, Cell> | undefined, context: WorkerContext) {
    const signal = AbortSignal.any([context.signal, this.#closing.signal]);
    const word = firstWord(statement);
    const reads = word !== 'INSERT' && classifySql(statement, 'duckdb').effect === 'reads';
    const { instance } = this.#host;
    const execution = { instance, connection: this.#connection, statement, parameters, sink: context.sink, signal };
    const work = () => execute({ ...execution, nestable: reads && word !== 'PRAGMA' });
    const before = this.transaction;
    let untouched = false;
    try {
      const completion = await (reads ? work() : this.#host.changing(work));
      untouched = reads || /^(INSERT|UPDATE|DELETE|MERGE)$/.test(word);
      completion.notices.push(...this.#notices(word));
      if (reads) return completion;
      // The COMMIT of a failed transaction succeeds, and discards it.
      const discarded = before === 'failed' && /^(COMMIT|END)$/.test(word);
      return { ...completion, command: discarded ? 'ROLLBACK' : word === 'WITH' ? undefined : word };
    } finally {
      if (!untouched) this.transaction = await probeTransaction(this.#connection);
    }
  }
}
