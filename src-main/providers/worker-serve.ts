import type { EventEmitter } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { CandorError, describeError } from '#shared/errors.ts';
import type { FromWorker, ToWorker, WorkerContext, WorkerMethods } from './worker-protocol.ts';

const batchesInFlight = 4;

interface ServedCall {
  controller: AbortController;
  inFlight: number;
  wake?: () => void;
}

/** Electron's utility processes have this in place of Node's IPC channel. */
const { parentPort } = process as { parentPort?: EventEmitter & { postMessage(message: FromWorker): void } };

function send(message: FromWorker): void {
  if (parentPort) parentPort.postMessage(message);
  else process.send?.(message);
}

/** The child's side of a `WorkerProcess`. */
export function serveWorker(methods: WorkerMethods): void {
  const calls = new Map<number, ServedCall>();

  async function start(id: number, method: string, input: unknown): Promise<void> {
    const call: ServedCall = { controller: new AbortController(), inFlight: 0 };
    const { signal } = call.controller;
    const sink: WorkerContext['sink'] = {
      columns: (columns) => send({ id, type: 'columns', columns }),
      async rows(batch) {
        send({ id, type: 'rows', batch });
        if (++call.inFlight < batchesInFlight) await setImmediate();
        else if (!signal.aborted) await new Promise<void>((resolve) => (call.wake = resolve));
        signal.throwIfAborted();
      },
    };
    calls.set(id, call);
    try {
      send({ id, type: 'returned', output: await methods[method]?.(input as never, { sink, signal }) });
    } catch (error) {
      send({ id, type: 'threw', error: describeError(error) });
    } finally {
      calls.delete(id);
    }
  }

  function receive(message: ToWorker): void {
    if (message.type === 'call') return void start(message.id, message.method, message.input);
    const call = calls.get(message.id);
    if (!call) return;
    if (message.type === 'taken') call.inFlight--;
    else call.controller.abort(new CandorError('cancelled', 'The statement was cancelled.'));
    call.wake?.();
  }

  if (parentPort) parentPort.on('message', ({ data }: { data: ToWorker }) => receive(data));
  else process.on('message', receive);
  // Ctrl-C reaches the whole process group; the parent decides what it means.
  process.on('SIGINT', () => {});
}
