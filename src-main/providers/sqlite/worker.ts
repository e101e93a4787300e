import { Worker } from 'node:worker_threads';
import { serveWorker } from '../worker-serve.ts';
import { compile } from './compile.ts';
import { inspect } from './database.ts';
import { plan } from './plan.ts';
import { read } from './read-only.ts';
import { readDefinition, readSchema } from './schema.ts';
import { closeSession, openSession, run } from './session-host.ts';

const methods = {
  openSession,
  run,
  closeSession,
  read,
  plan,
  compile,
  schema: (path: string) => inspect(path, readSchema),
  definition: ({ path, name }: { path: string; name: string }) => inspect(path, (db) => readDefinition(db, name)),
};

export type SqliteMethods = typeof methods;

serveWorker(methods);

// A statement blocks this thread, so another ends the process if its parent is killed. Electron does that itself.
if (process.send) {
  const watch = `setInterval(() => process.ppid === ${process.ppid} || process.kill(process.pid, 'SIGKILL'), 1000)`;
  new Worker(watch, { eval: true }).unref();
}
