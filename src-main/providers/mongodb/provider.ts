import { setTimeout as sleep } from 'node:timers/promises';
import type { Db, MongoClient } from 'mongodb';
import type { AddressOf, Secrets } from '#shared/connection.ts';
import { CandorError } from '#shared/errors.ts';
import type { Inventory, TableRef } from '#shared/inventory.ts';
import { parseEnvelope } from '#shared/mongo/envelope.ts';
import { checkReadCommand } from '#shared/mongo/rejector.ts';
import type { QueryPlan, ServerActivity } from '#shared/query-plan.ts';
import type { Completion } from '#shared/result.ts';
import { untilAborted } from '../../util/until-aborted.ts';
import { BaseDatabaseProvider, type ReadOptions, type RowSink, type Session } from '../provider.ts';
import { Channel } from './channel.ts';
import { connect } from './connect.ts';
import { runRead } from './envelope-reads.ts';
import { runWrite } from './envelope-writes.ts';
import { explain, explainable } from './plan.ts';
import { runReadCommand, timeLimit } from './read-command.ts';
import { sampleSchema } from './schema.ts';
import { cancelActivity, definition, listActivity, listDatabases } from './server.ts';

/** The driver ends its sessions on the server before it closes, and over a cut connection waits for a heartbeat to fail. */
const farewellMs = 2000;

const closedError = () => new CandorError('cancelled', 'The connection was closed.', { sessionLost: true });

/** One database. There is no `queryReadOnly`, because MongoDB has no read-only profile of its own. */
export class MongoProvider extends BaseDatabaseProvider {
  readonly #address: AddressOf<'mongodb'>;
  readonly #secrets: Secrets;
  readonly #closing = new AbortController();
  readonly #calls = new Map<AbortController, Promise<unknown>>();
  #connecting?: Promise<MongoClient>;
  #db?: Db;

  constructor(address: AddressOf<'mongodb'>, secrets: Secrets) {
    super();
    this.#address = address;
    this.#secrets = secrets;
  }

  async #connect(signal: AbortSignal): Promise<Db> {
    this.#connecting ??= connect(this.#address, this.#secrets, this.#closing.signal).catch((error: unknown) => {
      this.#connecting = undefined;
      throw error;
    });
    return (this.#db = (await untilAborted(this.#connecting, signal)).db());
  }

  /** Runs work that the caller's signal, or closing the provider, kills on the server. */
  async #use<T>(signal: AbortSignal, work: (channel: Channel) => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    this.#closing.signal.throwIfAborted();
    const db = this.#db ?? (await this.#connect(signal));
    const call = new AbortController();
    const abort = () => call.abort(signal.reason);
    signal.addEventListener('abort', abort);
    const result = Channel.use(db, call.signal, work);
    this.#calls.set(call, result);
    try {
      return await result;
    } finally {
      this.#calls.delete(call);
      signal.removeEventListener('abort', abort);
    }
  }

  /** An envelope holds no state, so a session is only a handle on the shared pool. */
  async openSession(signal: AbortSignal): Promise<Session> {
    await this.#use(signal, async () => {});
    const ending = new AbortController();
    const providerEnding = this.#closing.signal;
    return {
      transaction: 'idle',
      get closed() {
        return ending.signal.aborted || providerEnding.aborted;
      },
      run: async (statement, sink, options) => {
        const envelope = parseEnvelope(statement);
        const run = /^(?:insert|update|delete)/.test(envelope.operation) ? runWrite : runRead;
        return this.#use(AbortSignal.any([options.signal, ending.signal]), (channel) => run(channel, envelope, sink));
      },
      close: async () => ending.abort(closedError()),
    };
  }

  getSchema(signal: AbortSignal): Promise<Inventory> {
    return sampleSchema((work) => this.#use(signal, work), this.#address.database);
  }

  override async runReadCommand(command: string, sink: RowSink, options: ReadOptions): Promise<Completion> {
    const read = checkReadCommand(command);
    return this.#use(options.signal, (channel) => runReadCommand(channel, read, sink, options));
  }

  override async explain(statement: string, options: ReadOptions & { analyze: boolean }): Promise<QueryPlan> {
    const read = explainable(statement);
    return this.#use(options.signal, (channel) => explain(channel, read, options));
  }

  override async hasPath(collection: string, path: string, { signal, timeoutMs }: ReadOptions): Promise<boolean> {
    if (path.startsWith('$')) throw new CandorError('invalid_argument', 'A field path does not start with $.');
    const filter = new Map([[path, { $exists: true }]]);
    const command = { find: collection, filter, projection: { _id: 1 }, limit: 1, ...timeLimit(timeoutMs) };
    return (await this.#use(signal, (channel) => channel.all(command))).length > 0;
  }

  override definition(table: TableRef, signal: AbortSignal): Promise<string> {
    return this.#use(signal, (channel) => definition(channel, table.name));
  }

  override listDatabases(signal: AbortSignal): Promise<string[]> {
    return this.#use(signal, listDatabases);
  }

  override listActivity(signal: AbortSignal): Promise<ServerActivity[]> {
    return this.#use(signal, listActivity);
  }

  override cancelActivity(id: string, signal: AbortSignal): Promise<boolean> {
    return this.#use(signal, (channel) => cancelActivity(channel, id));
  }

  async close(): Promise<void> {
    this.#closing.abort(closedError());
    for (const call of this.#calls.keys()) call.abort(closedError());
    await Promise.allSettled(this.#calls.values());
    const client = await this.#connecting?.catch(() => undefined);
    await Promise.race([client?.close(), sleep(farewellMs, undefined, { ref: false })]);
  }
}
