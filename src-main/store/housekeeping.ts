import { rm } from 'node:fs/promises';
import { isRunning } from '../util/is-running.ts';
import { removeStaleScratch } from '../util/scratch.ts';
import { prune } from './retention.ts';
import type { Store } from './store.ts';

const unfinishedPrefix = 'unfinished:';
/** Start-up has the store to itself for this long. */
const firstAfterMs = 3000;
const everyMs = 60 * 60 * 1000;

/** Until this is disposed of, the file is one to remove if the process is killed. */
export function noteUnfinished({ settings }: Store, path: string): Disposable {
  function note(processId?: number): void {
    try {
      settings.set(unfinishedPrefix + path, processId);
    } catch {
      // A full data folder must not stop rows from being saved elsewhere.
    }
  }
  note(process.pid);
  return { [Symbol.dispose]: () => note() };
}

async function removeUnfinished({ db, settings }: Store): Promise<void> {
  for (const [path, processId] of Object.entries(settings.under(unfinishedPrefix))) {
    if (isRunning(Number(processId))) continue;
    await rm(path, { force: true });
    if (db.open) settings.set(unfinishedPrefix + path, undefined);
  }
}

/** Applies the retention, and clears up after killed processes. What fails is tried again next time. */
export async function tidy(store: Store): Promise<void> {
  await Promise.allSettled([removeUnfinished(store), removeStaleScratch(), prune(store)]);
}

/** Tidies soon after a start, and then hourly. */
export function keepTidy(store: Store): Disposable {
  const timers = [setTimeout(() => void tidy(store), firstAfterMs), setInterval(() => void tidy(store), everyMs)];
  for (const timer of timers) timer.unref();
  return { [Symbol.dispose]: () => timers.forEach(clearTimeout) };
}
