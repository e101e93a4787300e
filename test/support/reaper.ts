// Outlives a test run to end its servers and remove its folder. Standard input closes however the run ends.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { until } from './run.ts';

/** False when there is no such process. */
function send(pid: number, signal: string | 0) {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

async function end(record: string) {
  const pid = Number.parseInt(record);
  send(pid, readFileSync(join(folder, record), 'utf8'));
  await until(() => !send(pid, 0), 10_000).catch(() => send(pid, 'SIGKILL'));
}

const folder = process.argv[2];
await text(process.stdin);
await Promise.allSettled(
  readdirSync(folder)
    .filter((name) => name.endsWith('.pid'))
    .map(end),
);
rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
