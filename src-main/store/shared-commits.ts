import { setImmediate as endOfTurn } from 'node:timers/promises';
import type { RunResult } from 'better-sqlite3';
import type { StoreDatabase } from './database.ts';

type Write = () => RunResult;

/** Writes of one turn of the event loop share a commit. Each settles after it, and all fail if one does. */
export function sharedCommits(db: StoreDatabase): (write: Write) => Promise<RunResult> {
  const runAll = db.transaction((writes: Write[]) => writes.map((write) => write()));
  const waiting: Write[] = [];
  let committed: Promise<RunResult[]>;
  return async (write) => {
    const place = waiting.push(write) - 1;
    if (place === 0) committed = endOfTurn().then(() => runAll.immediate(waiting.splice(0)));
    return (await committed)[place]!;
  };
}
