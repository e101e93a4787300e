import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  closeSync,
  existsSync,
  mkdtempSync,
  openSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { withLock } from '../../bin/lib/lock.js';

/** The folder that holds all a test run makes. The first process to ask owns the run, and its children inherit it. */
export function runFolder(): string {
  if (process.env.CANDOR_TEST_RUN) return process.env.CANDOR_TEST_RUN;
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'candor-test-')));
  // Under root, PostgreSQL runs as another user, who must be able to pass through.
  chmodSync(folder, 0o711);
  const reaper = join(import.meta.dirname, 'reaper.ts');
  spawn(process.execPath, [reaper, folder], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] }).unref();
  process.env.CANDOR_TEST_RUN = folder;
  return folder;
}

/** A new empty folder, removed when the run ends. */
export function scratchDir(): string {
  return mkdtempSync(join(runFolder(), 'scratch-'));
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Polls until `probe` gives something truthy, and returns that. A probe that throws is tried again. */
export async function until<T>(probe: () => T | Promise<T>, timeoutMs = 30_000): Promise<NonNullable<T>> {
  const deadline = Date.now() + timeoutMs;
  let cause: unknown;
  do {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await sleep(25);
  } while (Date.now() < deadline);
  throw new Error(`Still not true after ${timeoutMs} ms: ${String(probe)}`, { cause });
}

/** Calls `start` once in the whole run, in whichever process asks first, and gives everyone its answer. */
export function oncePerRun(name: string, start: () => Promise<string>): Promise<string> {
  const file = join(runFolder(), name);
  return withLock(file, async () => {
    if (!existsSync(file)) writeFileSync(file, await start());
    return readFileSync(file, 'utf8');
  });
}

type DaemonOptions = SpawnOptions & {
  /** Is given the output so far. */
  isReady: (output: string) => unknown;
  stopSignal?: NodeJS.Signals;
};

/** Starts a background program and waits until it is ready. It ends with the run at the latest. */
export async function startDaemon(program: string, args: string[], options: DaemonOptions) {
  const { isReady, stopSignal = 'SIGTERM', ...spawnOptions } = options;
  const logFile = join(scratchDir(), 'log');
  const log = openSync(logFile, 'a');
  const child = spawn(program, args, { ...spawnOptions, detached: true, stdio: ['ignore', log, log] });
  closeSync(log);
  await once(child, 'spawn');
  child.unref();

  const record = join(runFolder(), `${child.pid}.pid`);
  writeFileSync(record, stopSignal);
  const exited = once(child, 'exit').then(() => rmSync(record, { force: true }));
  const hasExited = () => child.exitCode !== null || child.signalCode !== null;
  const output = () => readFileSync(logFile, 'utf8');

  await until(() => hasExited() || isReady(output()), 120_000);
  if (hasExited()) throw new Error(`${basename(program)} did not start:\n${output().slice(-4000)}`);
  return {
    output,
    async stop() {
      child.ref();
      child.kill(stopSignal);
      await exited;
    },
  };
}
