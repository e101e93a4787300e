import { CandorError } from '#shared/errors.ts';
import { type LaunchChild, WorkerProcess } from '../worker-process.ts';
import type { SqliteMethods } from './worker.ts';

export type SqliteWorker = WorkerProcess<SqliteMethods>;

const keptIdle = 2;
/** Reads beyond this many wait their turn. Sessions are not counted. */
const borrowedAtOnce = 8;

/** The processes of one database. An idle one holds no file open, and is kept because starting one is slow. */
export class Workers {
  readonly #launch: LaunchChild;
  readonly #all = new Set<SqliteWorker>();
  readonly #idle: SqliteWorker[] = [];
  readonly #waiting = new Set<() => void>();
  #borrowed = 0;
  #closed = false;

  constructor(launch: LaunchChild) {
    this.#launch = launch;
  }

  take(): SqliteWorker {
    if (this.#closed) throw new CandorError('cancelled', 'The connection was closed.', { sessionLost: true });
    const worker = this.#idle.pop() ?? new WorkerProcess<SqliteMethods>('sqlite', this.#launch);
    this.#all.add(worker);
    if (!worker.ended) return worker;
    this.#all.delete(worker);
    return this.take();
  }

  async release(worker: SqliteWorker): Promise<void> {
    if (!worker.ended && this.#idle.length < Math.max(keptIdle, this.#waiting.size + this.#borrowed)) {
      this.#idle.push(worker);
      return;
    }
    await worker.kill();
    this.#all.delete(worker);
  }

  /** Lends a process for one call. SQLite has no interrupt, so aborting ends the process. */
  async borrow<Result>(signal: AbortSignal, use: (worker: SqliteWorker) => Promise<Result>): Promise<Result> {
    await this.#turn(signal);
    let worker: SqliteWorker | undefined;
    const stop = () => void worker?.kill(cancellation(signal));
    signal.addEventListener('abort', stop);
    try {
      signal.throwIfAborted();
      worker = this.take();
      return await use(worker);
    } finally {
      signal.removeEventListener('abort', stop);
      if (worker) await this.release(worker);
      const [next] = this.#waiting;
      if (next) next();
      else this.#borrowed--;
    }
  }

  async #turn(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    if (this.#borrowed < borrowedAtOnce) {
      this.#borrowed++;
      return;
    }
    const { promise, resolve } = Promise.withResolvers<boolean>();
    const settle = (granted: boolean) => {
      this.#waiting.delete(grant);
      signal.removeEventListener('abort', giveUp);
      resolve(granted);
    };
    const [grant, giveUp] = [() => settle(true), () => settle(false)];
    this.#waiting.add(grant);
    signal.addEventListener('abort', giveUp);
    if (!(await promise)) throw cancellation(signal);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#all].map((worker) => worker.kill()));
  }
}

export function cancellation({ reason }: AbortSignal): CandorError {
  return reason instanceof CandorError ? reason : new CandorError('cancelled', 'The statement was cancelled.');
}
