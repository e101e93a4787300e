import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { createRouterClient } from '@orpc/server';
import { expect, onTestFinished, test, vi } from 'vitest';
import { noteUnfinished, tidy } from '#main/store/housekeeping.ts';
import { openStore } from '#main/store/store.ts';
import { router } from '#main/studio/router.ts';
import { handlerOptions } from '#main/studio/rpc-errors.ts';
import { scratchPath } from '#main/util/scratch.ts';
import { analysts, configFile } from '../gateway/support.ts';
import { candor } from '../support/cli.ts';
import { testCore } from '../support/core.ts';
import { scratchDir } from '../support/run.ts';
import { testStudio } from '../support/studio.ts';
import { createLedger, entry } from './statements.ts';
import { studioOn } from './support.ts';

test('commands that start together in a new data folder all run, and all are recorded', async () => {
  const home = join(scratchDir(), 'new');
  const ran = await Promise.all([1, 2, 3, 4, 5].map((n) => candor(['query', 'sample', `SELECT ${n}`], { home })));
  expect(ran.map(({ code, stderr }) => [code, code && stderr])).toEqual(Array(5).fill([0, 0]));
  await using core = testCore({ home });
  expect(await core.store.audit.search({ limit: 10, outcome: 'success' })).toHaveLength(5);
});

test('whichever page of the store is damaged, it is set aside whole and Candor starts', async () => {
  const { location, target } = await createLedger('sqlite');
  let whole;
  {
    await using studio = await studioOn(location);
    await studio.api.tabs.save({ id: 'tab', kind: 'query', title: 'Query', position: 1 });
    await studio.api.tabs.saveText({ id: 'tab', text: 'SELECT 1' });
    await studio.run(entry('sqlite', 'second'));
    studio.core.store.db.pragma('wal_checkpoint(TRUNCATE)');
    whole = studio.core.store.db.serialize();
  }
  for (let start = 0; start < whole.length; start += 4096) {
    const home = scratchDir();
    const damaged = Buffer.from(whole).fill('damage', start, start + 4096);
    writeFileSync(join(home, 'candor.db'), damaged);
    const store = openStore(home);
    expect(store.problem?.message, `page ${start / 4096}`).toContain('damaged');
    store.connections.save(target);
    store.db.close();
    const aside = readdirSync(home).find((name) => /damaged.*Z$/.test(name));
    expect(readFileSync(join(home, aside)).equals(damaged)).toBe(true);
  }
});

test('whichever command sets a damaged store aside says so, and the next window does too', async () => {
  const damagedHome = () => {
    const home = scratchDir();
    writeFileSync(join(home, 'candor.db'), 'not a database'.repeat(500));
    return home;
  };
  const servers = [
    { name: 'files', kind: 'sqlite', databases: [{ name: 'ledger', path: (await createLedger('sqlite')).location }] },
  ];
  const gateway = ['gateway', '--stdio', '--config', configFile({ servers, ...analysts({}) })];
  for (const args of [['audit'], ['qeury'], gateway]) {
    const { home, stderr } = await candor(args, { home: damagedHome() });
    expect(stderr).toContain('store was damaged');
    await using studio = testStudio({ home });
    studio.core.store.settings.set('started', true);
    expect((await studio.api.app.start()).problems).toMatchObject([{ hint: expect.stringContaining(home) }]);
    expect((await studio.api.app.start()).problems).toEqual([]);
  }
});

test("damage that a start does not read is called the store's, and stops nothing else", async () => {
  const home = scratchDir();
  const { db, library } = openStore(home);
  for (let n = 0; n < 200; n++) {
    const statement = `SELECT 'entry ${n} ${'x'.repeat(100)}'`;
    library.record({ connectionId: 'shop', statement, ranAt: '2999', elapsedMs: 0, rowCount: null, failed: false });
  }
  db.close();
  const bytes = readFileSync(join(home, 'candor.db'));
  const page = bytes.indexOf('entry 100 ') & -4096;
  writeFileSync(join(home, 'candor.db'), bytes.fill('damage', page, page + 4096));

  await using studio = await studioOn((await createLedger('sqlite')).location, { home });
  const asTheWindow = createRouterClient(router, {
    context: { studio },
    interceptors: handlerOptions.clientInterceptors,
  });
  await expect(asTheWindow.library.history({ text: 'entry 100', limit: 9 })).rejects.toThrow(
    /^Candor's own store .* malformed/,
  );
  await studio.expectLedger();
});

test("what a killed process left is removed, and a running one's files are not", async () => {
  vi.stubEnv('TMPDIR', scratchDir());
  onTestFinished(() => void vi.unstubAllEnvs());
  const ended = spawnSync(process.execPath, ['--version']).pid;
  await using core = testCore();
  const own = scratchPath();
  const left = join(dirname(own), basename(own).replace(String(process.pid), String(ended)));
  const [writing, half] = ['writing', 'half'].map((name) => join(core.home, name));
  for (const folder of [own, left]) mkdirSync(folder);
  for (const file of [writing, half]) writeFileSync(file, 'rows');
  using _writing = noteUnfinished(core.store, writing);
  core.store.settings.set(`unfinished:${half}`, ended);

  await tidy(core.store);
  expect([own, writing, left, half].map((path) => existsSync(path))).toEqual([true, true, false, false]);
});
