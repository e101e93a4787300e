import { once } from 'node:events';
import { constants } from 'node:os';
import { isatty } from 'node:tty';

/**
 * Waits for a child that stands in for this process: it is passed our signals, and its end is told as a shell would.
 * @param {import('node:child_process').ChildProcess} child
 * @returns {Promise<number>}
 */
export async function exitCodeOf(child) {
  /** @type {NodeJS.Signals[]} */
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  /** @param {NodeJS.Signals} signal */
  const forward = (signal) => {
    // A terminal already sends Ctrl-C to the whole process group.
    if (signal !== 'SIGINT' || ![0, 1, 2].some(isatty)) child.kill(signal);
  };
  for (const signal of signals) process.on(signal, forward);
  try {
    await once(child, 'exit');
    return child.signalCode ? 128 + constants.signals[child.signalCode] : (child.exitCode ?? 1);
  } finally {
    for (const signal of signals) process.off(signal, forward);
  }
}
