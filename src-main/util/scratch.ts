import { randomUUID } from 'node:crypto';
import { readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isRunning } from './is-running.ts';

const scratchName = /^candor-(\d+)-[\da-f-]{36}$/;

/** An unused place for temporary files. Its name holds this process's id, so that it can be removed after a kill. */
export const scratchPath = () => join(tmpdir(), `candor-${process.pid}-${randomUUID()}`);

/** Removes what processes that have ended left at a `scratchPath`. Other users' folders cannot be, and are passed over. */
export async function removeStaleScratch(): Promise<void> {
  const stale = (await readdir(tmpdir())).filter((name) => {
    const owner = scratchName.exec(name)?.[1];
    return owner !== undefined && !isRunning(Number(owner));
  });
  await Promise.allSettled(stale.map((name) => rm(join(tmpdir(), name), { recursive: true })));
}
