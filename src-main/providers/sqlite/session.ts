import { CandorError } from '#shared/errors.ts';
import type { Completion, TransactionState } from '#shared/result.ts';
import { classifySql } from '#shared/sql/guard.ts';
import type { RowSink, Session, SessionRunOptions } from '../provider.ts';
import { cancellation, type SqliteWorker, type Workers } from './workers.ts';

/** A statement hears of a cancel between batches of rows. This is how long it gets, when ending it would lose state. */
const graceMs = 500;
const mayLeaveState = /^\s*(?:PRAGMA|ATTACH)\b|\bTEMP(?:ORARY)?\b/i;

/** One connection in a process of its own. SQLite has no interrupt, so a cancel may have to end that process. */
export class SqliteSession implements Session {
  transaction: TransactionState = 'idle';
  readonly #path: string;
  readonly #workers: Workers;
  /** Absent after a cancel that lost nothing: the next statement starts another. */
  #worker?: SqliteWorker;
  #closed = false;
  #running = false;
  /** There may be temporary tables, attached files or settings. */
  #hasState = false;

  constructor(path: string, workers: Workers) {
    this.#path = path;
    this.#workers = workers;
  }

  get closed(): boolean {
    return this.#closed || (this.#worker?.ended ?? false);
  }

  async connect(signal: AbortSignal): Promise<SqliteWorker> {
    signal.throwIfAborted();
    const worker = this.#workers.take();
    const stop = () => void worker.kill(cancellation(signal));
    signal.addEventListener('abort', stop);
    try {
      await worker.call('openSession', this.#path);
      return (this.#worker = worker);
    } catch (error) {
      await this.#workers.release(worker);
      throw error;
    } finally {
      signal.removeEventListener('abort', stop);
    }
  }

  async run(
    statement: string,
    sink: RowSink,
    { signal, parameters, incoming }: SessionRunOptions,
  ): Promise<Completion> {
    if (this.closed) throw new CandorError('unavailable', 'The connection is closed.', { sessionLost: true });
    const worker = this.#worker ?? (await this.connect(signal));
    const losesState = this.#hasState || this.transaction !== 'idle';
    let streaming = false;
    let timer: NodeJS.Timeout | undefined;
    const end = () => {
      if (!losesState) this.#worker = undefined;
      void worker.kill(this.#cancelled(signal, statement, losesState));
    };
    const stop = () => {
      const patient = streaming && (losesState || !isRead(statement));
      timer = setTimeout(end, patient ? graceMs : streaming ? 10 : 0);
    };
    const watched: RowSink = {
      columns(columns) {
        streaming = true;
        sink.columns(columns);
      },
      rows: (batch) => sink.rows(batch),
    };
    signal.addEventListener('abort', stop);
    this.#running = true;
    try {
      const output = await worker.call('run', { statement, parameters, incoming }, { sink: watched, signal });
      this.transaction = output.inTransaction ? 'open' : 'idle';
      if ('error' in output)
        throw output.error.code === 'cancelled' ? cancellation(signal) : CandorError.from(output.error);
      this.#hasState ||= mayLeaveState.test(statement) && !isRead(statement);
      return output.completion;
    } finally {
      this.#running = false;
      clearTimeout(timer);
      signal.removeEventListener('abort', stop);
      if (worker.ended) {
        this.transaction = 'idle';
        await this.#workers.release(worker);
      }
    }
  }

  #cancelled(signal: AbortSignal, statement: string, sessionLost: boolean): CandorError {
    const { code, message } = cancellation(signal);
    const hints = [
      this.transaction === 'open' && 'The open transaction was rolled back.',
      this.transaction === 'idle' && !isRead(statement) && 'Its changes are undone, unless it was already committing.',
      this.#hasState && 'Temporary tables, attached files and settings are gone.',
    ];
    return new CandorError(code, message, { sessionLost, hint: hints.filter(Boolean).join(' ') || undefined });
  }

  async close(): Promise<void> {
    const worker = this.#worker;
    this.#closed = true;
    this.#worker = undefined;
    if (!worker) return;
    if (this.#running) return worker.kill();
    await worker.call('closeSession', undefined).catch(() => worker.kill());
    await this.#workers.release(worker);
  }
}

const isRead = (statement: string) => classifySql(statement, 'sqlite').effect === 'reads';
