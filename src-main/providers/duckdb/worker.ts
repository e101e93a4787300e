import { setTimeout } from 'node:timers/promises';
import { CandorError } from '#shared/errors.ts';
import type { TableRef } from '#shared/inventory.ts';
import type { Cell } from '#shared/result.ts';
import type { WorkerContext, WorkerMethods } from '../worker-protocol.ts';
import { serveWorker } from '../worker-serve.ts';
import { compile } from './compile.ts';
import { interruptible } from './connection.ts';
import { transferMethods } from './data-file/transfer-methods.ts';
import { toCandorError } from './errors.ts';
import { Host } from './host.ts';
import { plan, read, type ReadRequest } from './read.ts';
import { readDefinition, readSchema } from './schema.ts';
import { WorkerSession } from './session.ts';

/** How long closing waits for a statement that does not answer an interrupt. */
const closeWaitMs = 2000;

let host: Host;
const sessions = new Map<number, WorkerSession>();
const underWay = new Set<Promise<unknown>>();
let nextSession = 0;

/** Keeps the instance open while the work runs. */
function served<Input, Output>(work: (input: Input, context: WorkerContext) => Promise<Output>) {
  return (input: Input, context: WorkerContext): Promise<Output> => {
    const running = host.ready(context.signal).then(() => work(input, context));
    underWay.add(running);
    return running.finally(() => underWay.delete(running));
  };
}

const settlesSoon = (work: Promise<unknown>) =>
  Promise.race([work.then(() => true), setTimeout(closeWaitMs, false, { ref: false })]);

const methods = {
  ...transferMethods,

  async open({ path, scratch }: { path: string; scratch: string }) {
    host = await Host.open(path, scratch);
  },

  openSession: served(async (_: object) => {
    const session = new WorkerSession(host, await host.connect());
    sessions.set(nextSession, session);
    return nextSession++;
  }),

  run: served(async (input: { session: number; statement: string; parameters?: Record<string, Cell> }, context) => {
    const session = sessions.get(input.session);
    if (!session) throw new CandorError('unavailable', 'The connection was closed.');
    const completion = await session.run(input.statement, input.parameters, context);
    return { completion, transaction: session.transaction };
  }),

  transaction: ({ session }: { session: number }) => sessions.get(session)?.transaction ?? 'idle',

  async closeSession({ session }: { session: number }) {
    const closing = sessions.get(session)?.close();
    sessions.delete(session);
    if (closing) await settlesSoon(closing);
  },

  schema: served(async (_: object, { signal }) => {
    using connection = await host.connect();
    return await interruptible(connection, signal, () => readSchema(connection));
  }),

  definition: served(async (table: TableRef) => {
    using connection = await host.connect();
    return await readDefinition(connection, table);
  }),

  compile: served(({ statement }: { statement: string }, { signal }) => compile(host, statement, signal)),
  read: served((request: ReadRequest, { sink, signal }) => read(host, request, sink, signal)),
  plan: served((request: ReadRequest & { analyze: boolean }, { signal }) => plan(host, request, signal)),

  async close(_: object) {
    if (await settlesSoon(Promise.allSettled(underWay))) host.close();
  },
};

export type DuckDbMethods = typeof methods;

const withWordedErrors = Object.entries<WorkerMethods[string]>(methods).map(([name, method]) => [
  name,
  async (input: never, context: WorkerContext) => {
    try {
      return await method(input, context);
    } catch (error) {
      throw toCandorError(error);
    }
  },
]);
serveWorker(Object.fromEntries(withWordedErrors));
// An orphan would keep the file locked until its statement ended.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
