import { resolve } from 'node:path';
import type { AddressOf } from '#shared/connection.ts';
import { CandorError } from '#shared/errors.ts';
import type { Inventory, TableRef } from '#shared/inventory.ts';
import type { QueryPlan } from '#shared/query-plan.ts';
import type { Completion } from '#shared/result.ts';
import type { CompileCheck } from '#shared/verdict.ts';
import type { ReadOptions, RowSink, Session } from '../provider.ts';
import { type PlanOptions, SqlBaseProvider } from '../sql-base.ts';
import type { LaunchChild } from '../worker-process.ts';
import type { ReadInput } from './read-only.ts';
import { SqliteSession } from './session.ts';
import { type SqliteWorker, Workers } from './workers.ts';

/** One SQLite file. Each session has a process of its own, and every other call borrows one. */
export class SqliteProvider extends SqlBaseProvider {
  protected readonly dialect = 'sqlite';
  readonly #path: string;
  readonly #workers: Workers;
  readonly #sessions = new Set<Session>();

  constructor({ path }: AddressOf<'sqlite'>, launch: LaunchChild) {
    super();
    // An absolute path is never taken for `:memory:` or a `file:` address.
    this.#path = resolve(path);
    this.#workers = new Workers(launch);
  }

  async openSession(signal: AbortSignal): Promise<Session> {
    const session = new SqliteSession(this.#path, this.#workers);
    await session.connect(signal);
    for (const held of this.#sessions) if (held.closed) this.#sessions.delete(held);
    this.#sessions.add(session);
    return session;
  }

  getSchema(signal: AbortSignal): Promise<Inventory> {
    return this.#workers.borrow(signal, (worker) => worker.call('schema', this.#path));
  }

  override definition({ name }: TableRef, signal: AbortSignal): Promise<string> {
    return this.#workers.borrow(signal, (worker) => worker.call('definition', { path: this.#path, name }));
  }

  compile(statement: string, signal: AbortSignal): Promise<CompileCheck> {
    const input = { path: this.#path, statement };
    return this.#workers.borrow(signal, (worker) => worker.call('compile', input));
  }

  protected read(statement: string, sink: RowSink, options: ReadOptions): Promise<Completion> {
    return this.#reading(statement, options, (worker, input) => worker.call('read', input, { sink }));
  }

  protected plan(statement: string, options: PlanOptions): Promise<QueryPlan> {
    return this.#reading(statement, options, (worker, input) =>
      worker.call('plan', { ...input, analyze: options.analyze }),
    );
  }

  async #reading<Result>(
    statement: string,
    { signal, timeoutMs, maxRows, maxBytes, parameters, withheld }: ReadOptions,
    use: (worker: SqliteWorker, input: ReadInput) => Promise<Result>,
  ): Promise<Result> {
    const deadline = new AbortController();
    const expire = () =>
      deadline.abort(new CandorError('timeout', `The statement ran longer than ${timeoutMs / 1000} s.`));
    using _timer = Number.isFinite(timeoutMs) ? setTimeout(expire, timeoutMs) : undefined;
    const input = { path: this.#path, statement, maxRows, maxBytes, parameters, withheld };
    return await this.#workers.borrow(AbortSignal.any([signal, deadline.signal]), (worker) => use(worker, input));
  }

  /** Sessions close first, so that each folds its WAL into the file. */
  async close(): Promise<void> {
    await Promise.all([...this.#sessions].map((session) => session.close()));
    await this.#workers.close();
  }
}
