import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { prepare } from '../scripts/prepare.js';

// A mount namespace of their own lets the tests make small disks that nobody else sees, and that go when they end.
test.runIf(process.platform === 'linux')('a full disk is named, loses nothing and is recovered from', async () => {
  await prepare();
  const script = join(import.meta.dirname, 'disk-cases.ts');
  const namespace = process.getuid() === 0 ? ['--mount'] : ['--mount', '--map-root-user'];
  const { status, stdout, stderr } = spawnSync(
    'unshare',
    [...namespace, process.execPath, '--test-reporter=spec', script],
    { encoding: 'utf8' },
  );
  console.log(stdout, stderr);
  expect(status).toBe(0);
});
