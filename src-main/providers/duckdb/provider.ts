import { realpath } from 'node:fs/promises';
import type { AddressOf } from '#shared/connection.ts';
import { CandorError } from '#shared/errors.ts';
import type { Inventory, TableRef } from '#shared/inventory.ts';
import type { QueryPlan } from '#shared/query-plan.ts';
import type { Completion, TransactionState } from '#shared/result.ts';
import type { CompileCheck } from '#shared/verdict.ts';
import type { ReadOptions, RowSink, RunOptions, Session } from '../provider.ts';
import { type PlanOptions, SqlBaseProvider } from '../sql-base.ts';
import type { LaunchChild } from '../worker-process.ts';
import { HostProcess } from './host-process.ts';

class DuckDbSession implements Session {
  transaction: TransactionState = 'idle';
  readonly #host: HostProcess;
  readonly #id: number;
  readonly #onClose: () => void;
  #closed = false;

  constructor(host: HostProcess, id: number, onClose: () => void) {
    this.#host = host;
    this.#id = id;
    this.#onClose = onClose;
  }

  get closed(): boolean {
    return this.#closed || this.#host.ended;
  }

  async run(statement: string, sink: RowSink, { signal, parameters }: RunOptions): Promise<Completion> {
    const session = this.#id;
    try {
      const { transaction, completion } = await this.#host.call(
        'run',
        { session, statement, parameters },
        { sink, signal },
      );
      this.transaction = transaction;
      return completion;
    } catch (error) {
      this.transaction = await this.#host.call('transaction', { session }).catch(() => 'idle' as const);
      throw error;
    }
  }

  async close(): Promise<void> {
    if (this.closed) return;
    this.#closed = true;
    this.#onClose();
    await this.#host.call('closeSession', { session: this.#id }).catch(() => {});
  }
}

/** A DuckDB database, or a data file queried in place. The engine runs in a child process. */
export class DuckDbProvider extends SqlBaseProvider {
  protected readonly dialect = 'duckdb';
  readonly #path: string;
  readonly #launch: LaunchChild;
  readonly #sessions = new Set<Session>();
  #host?: Promise<HostProcess>;
  #closing = new AbortController();

  constructor({ path }: AddressOf<'duckdb'>, launch: LaunchChild) {
    super();
    this.#path = path;
    this.#launch = launch;
  }

  async openSession(signal: AbortSignal): Promise<Session> {
    const host = await this.#open();
    const id = await host.call('openSession', {}, { signal });
    const session: Session = new DuckDbSession(host, id, () => this.#sessions.delete(session));
    this.#sessions.add(session);
    return session;
  }

  async getSchema(signal: AbortSignal): Promise<Inventory> {
    return (await this.#open()).call('schema', {}, { signal });
  }

  override async definition(table: TableRef, signal: AbortSignal): Promise<string> {
    return (await this.#open()).call('definition', table, { signal });
  }

  async compile(statement: string, signal: AbortSignal): Promise<CompileCheck> {
    return (await this.#open()).call('compile', { statement }, { signal });
  }

  protected async read(statement: string, sink: RowSink, { signal, ...options }: ReadOptions): Promise<Completion> {
    return (await this.#open()).call('read', { statement, ...options }, { sink, signal: this.#untilClosed(signal) });
  }

  protected async plan(statement: string, { signal, ...options }: PlanOptions): Promise<QueryPlan> {
    return (await this.#open()).call('plan', { statement, ...options }, { signal: this.#untilClosed(signal) });
  }

  async close(): Promise<void> {
    const opening = this.#host;
    this.#host = undefined;
    this.#closing.abort(new CandorError('cancelled', 'The connection was closed.'));
    this.#closing = new AbortController();
    const host = await opening;
    await Promise.all([...this.#sessions].map((session) => session.close()));
    await host?.release();
  }

  #untilClosed(signal: AbortSignal): AbortSignal {
    return AbortSignal.any([signal, this.#closing.signal]);
  }

  async #open(): Promise<HostProcess> {
    const held = this.#host;
    if (held && !(await held).ended) return held;
    if (this.#host === held || !this.#host) {
      this.#host = realpath(this.#path)
        .catch(() => this.#path)
        .then((path) => HostProcess.acquire(path, this.#launch));
    }
    return this.#host;
  }
}
