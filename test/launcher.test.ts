import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { root } from '../scripts/prepare.js';
import { scratchDir } from './support/servers.ts';

const PRELOAD = 'src-main/hosts/electron/preload.ts';

const run = (args, options = {}) => promisify(execFile)(process.execPath, args, options);

/** The real launcher and build around a command line of the test's own. */
function checkout(source) {
  const folder = scratchDir();
  for (const name of ['bin', 'scripts', 'package.json', 'package-lock.json', 'vite.config.ts']) {
    cpSync(join(root, name), join(folder, name), { recursive: true });
  }
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'), 'junction');
  mkdirSync(join(folder, 'src-main/hosts/cli'), { recursive: true });
  cpSync(join(root, PRELOAD), join(folder, PRELOAD));
  const edit = (text) => writeFileSync(join(folder, 'src-main/hosts/cli/main.ts'), text);
  edit(source);
  const builtAt = () => statSync(join(folder, 'dist/main/cli.js')).mtimeMs;
  return { folder, launcher: join(folder, 'bin/candor.js'), edit, builtAt };
}

test('builds for launches that race, then only after an edit, and never on standard output', async () => {
  const { launcher, edit, builtAt } = checkout("console.log('one', process.argv[2])");
  const racers = await Promise.all([run([launcher, 'a']), run([launcher, 'b'])]);
  expect(racers.map(({ stdout }) => stdout)).toEqual(['one a\n', 'one b\n']);

  const first = builtAt();
  await run([launcher]);
  expect(builtAt()).toBe(first);

  edit("console.log('two')");
  expect((await run([launcher])).stdout).toBe('two\n');

  edit('not a program');
  await expect(run([launcher])).rejects.toMatchObject({ code: 1, stdout: '' });
});

test('an installed package runs its build as it is', async () => {
  const { folder, launcher } = checkout('');
  for (const name of ['src-main', 'scripts']) rmSync(join(folder, name), { recursive: true });
  mkdirSync(join(folder, 'dist/main'), { recursive: true });
  writeFileSync(join(folder, 'dist/main/cli.js'), "console.log('shipped')");
  expect((await run([launcher])).stdout).toBe('shipped\n');
});

describe.skipIf(process.platform === 'win32')('on Node 20', () => {
  const asNode20 = `data:text/javascript,Object.defineProperty(process.versions,'node',{value:'20.0.0'});delete process.execve`;

  test('with no conda, says which Node is needed', async () => {
    const env = { PATH: '', XDG_CACHE_HOME: scratchDir() };
    await expect(run(['--import', asNode20, join(root, 'bin/candor.js')], { env })).rejects.toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Candor needs Node 24 or newer, and this is Node 20.0.0.'),
    });
  });

  test('hands over to the cached Node, passing signals in and the exit code out', async () => {
    const cache = scratchDir();
    mkdirSync(join(cache, 'candor/node/bin'), { recursive: true });
    writeFileSync(join(cache, 'candor/node/.installed'), '');
    symlinkSync(process.execPath, join(cache, 'candor/node/bin/node'));
    const { launcher } = checkout(
      "process.on('SIGINT', () => process.stdin.destroy()); process.stdin.resume(); process.exitCode = 130; console.log(process.ppid)",
    );
    const child = spawn(process.execPath, ['--import', asNode20, launcher], { env: { XDG_CACHE_HOME: cache } });
    const [parent] = await once(child.stdout, 'data');
    expect(Number(parent)).toBe(child.pid);
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([130, null]);
  });
});
