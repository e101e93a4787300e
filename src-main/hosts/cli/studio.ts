import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { exitCodeOf } from '../../../bin/lib/child.js';
import { electronRuntime, hasDisplay, sandboxArgs } from '../../../bin/lib/electron.js';

/** The dynamic loader's exit code. */
const MISSING_LIBRARY = 127;

declare global {
  /** Set by the launcher in a checkout, where the renderer's build may be stale. */
  var candorBuildRenderer: (() => Promise<void>) | undefined;
}

/** Runs the studio's window until it closes. Where no window can open, says why and calls `serveWeb`. */
export async function openStudio(target: string | undefined, serveWeb: () => Promise<void>): Promise<void> {
  await globalThis.candorBuildRenderer?.();
  const serveInstead = (reason: string) => {
    console.error(`${reason}\nServing the studio to a browser instead.`);
    return serveWeb();
  };
  if (!hasDisplay()) return serveInstead('There is no display to open a window on.');

  // Terminals inside Electron-based editors set this, and it would turn the runtime into plain Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const args = [...sandboxArgs, join(import.meta.dirname, 'electron.js'), ...(target === undefined ? [] : [target])];
  let exitCode: number;
  try {
    exitCode = await exitCodeOf(spawn(await electronRuntime(), args, { stdio: 'inherit', env }));
  } catch (error) {
    return serveInstead(`There is no Electron runtime. ${error instanceof Error ? error.message : String(error)}`);
  }
  if (exitCode === MISSING_LIBRARY)
    return serveInstead('Electron needs a system library. Installing Chromium brings them all.');
  process.exitCode = exitCode;
}
