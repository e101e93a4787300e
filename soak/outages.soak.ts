import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { prepare } from '../scripts/prepare.js';
import { startMongo, startPostgres } from '../test/support/servers.ts';

const isRoot = process.getuid?.() === 0;

/** In a namespace of their own, cases can make small disks and cut the network without anyone else noticing. */
function runApart(namespace: '--mount' | '--net', cases: string) {
  const node = [process.execPath, '--test-reporter=spec', join(import.meta.dirname, cases)];
  const args = [namespace, ...(isRoot ? [] : ['--map-root-user']), ...node];
  const { status, stdout, stderr } = spawnSync('unshare', args, { encoding: 'utf8' });
  console.log(stdout, stderr);
  return status;
}

test.runIf(process.platform === 'linux')('a full disk is named, loses nothing and is recovered from', async () => {
  await prepare();
  expect(runApart('--mount', 'disk-cases.ts')).toBe(0);
});

// PostgreSQL will not run as the stand-in for root that another user would be in there.
test.runIf(process.platform === 'linux' && isRoot)('a silent network is noticed and recovered from', async () => {
  // The servers cannot be fetched from inside.
  for (const start of [startPostgres, startMongo]) await (await start()).stop();
  expect(runApart('--net', 'network-cases.ts')).toBe(0);
});
