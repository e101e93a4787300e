import { fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { engineNames } from '#shared/engine.ts';
import { CandorError } from '#shared/errors.ts';
import type { RowSink } from './provider.ts';
import type { FromWorker, ToWorker, WorkerMethods } from './worker-protocol.ts';

type WorkerEngine = 'sqlite' | 'duckdb';

export interface Child {
  send(message: ToWorker): void;
  kill(): void;
}

/** Starts a child process. Electron brings its own, because a hardened app cannot run as Node. */
export type LaunchChild = (file: string, listeners: { message(message: FromWorker): void; exit(): void }) => Child;

export const forkChild: LaunchChild = (file, listeners) => {
  const child = fork(file, { serialization: 'advanced', stdio: ['ignore', 'ignore', 'inherit', 'ipc'], execArgv: [] });
  child.on('message', (message: FromWorker) => listeners.message(message));
  child.on('close', () => listeners.exit());
  // A failed start or send is followed by `close`, which reports it.
  child.on('error', () => {});
  return { send: (message) => child.send(message), kill: () => child.kill('SIGKILL') };
};

function workerFile(engine: WorkerEngine): string {
  const relative = import.meta.url.endsWith('.ts') ? `./${engine}/worker.ts` : `./${engine}-worker.js`;
  return fileURLToPath(new URL(relative, import.meta.url));
}

interface PendingCall {
  sink?: RowSink;
  /** Messages are handled in order, each after the sink has taken the one before. */
  queue: Promise<void>;
  /** What the sink threw. */
  failure?: { error: unknown };
  resolve(output: unknown): void;
  reject(error: unknown): void;
}

/** A child process that hosts an embedded engine, so that a long statement or a native crash never stops its parent. */
export class WorkerProcess<Methods extends WorkerMethods> {
  readonly #child: Child;
  readonly #calls = new Map<number, PendingCall>();
  readonly #exit = Promise.withResolvers<void>();
  #ended?: CandorError;
  #nextId = 0;

  constructor(engine: WorkerEngine, launch: LaunchChild) {
    this.#child = launch(workerFile(engine), {
      message: (message) => this.#receive(message),
      exit: () => {
        this.#ended ??= new CandorError('unavailable', `The ${engineNames[engine]} process ended unexpectedly.`, {
          hint: 'Run the statement again to start a new one.',
          sessionLost: true,
        });
        for (const call of this.#calls.values()) call.reject(this.#ended);
        this.#exit.resolve();
      },
    });
  }

  get ended(): boolean {
    return this.#ended !== undefined;
  }

  /** Aborting is passed on to the worker, and the call settles when the worker answers or ends. */
  async call<Name extends keyof Methods & string>(
    method: Name,
    input: Parameters<Methods[Name]>[0],
    { sink, signal }: { sink?: RowSink; signal?: AbortSignal } = {},
  ): Promise<Awaited<ReturnType<Methods[Name]>>> {
    if (this.#ended) throw this.#ended;
    signal?.throwIfAborted();
    const id = this.#nextId++;
    const { promise, resolve, reject } = Promise.withResolvers<unknown>();
    const abort = () => this.#child.send({ id, type: 'abort' });
    this.#calls.set(id, { sink, queue: Promise.resolve(), resolve, reject });
    signal?.addEventListener('abort', abort);
    this.#child.send({ id, type: 'call', method, input });
    try {
      return (await promise) as Awaited<ReturnType<Methods[Name]>>;
    } finally {
      this.#calls.delete(id);
      signal?.removeEventListener('abort', abort);
    }
  }

  /** Ends the process at once. Calls under way fail with `reason`. */
  kill(reason = new CandorError('cancelled', 'The connection was closed.', { sessionLost: true })): Promise<void> {
    this.#ended ??= reason;
    this.#child.kill();
    return this.#exit.promise;
  }

  #receive(message: FromWorker): void {
    const call = this.#calls.get(message.id);
    if (!call) return;
    call.queue = call.queue
      .then(() => this.#handle(call, message))
      .catch((error: unknown) => {
        call.failure = { error };
        this.#child.send({ id: message.id, type: 'abort' });
      });
  }

  async #handle(call: PendingCall, message: FromWorker): Promise<void> {
    if (message.type === 'returned' || message.type === 'threw') {
      if (call.failure) call.reject(call.failure.error);
      else if (message.type === 'returned') call.resolve(message.output);
      else call.reject(CandorError.from(message.error));
    } else if (!call.failure) {
      if (message.type === 'columns') return call.sink?.columns(message.columns);
      await call.sink?.rows(message.batch);
      this.#child.send({ id: message.id, type: 'taken' });
    }
  }
}
