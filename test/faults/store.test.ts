import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { noteUnfinished, tidy } from '#main/store/housekeeping.ts';
import { openStore } from '#main/store/store.ts';
import { scratchPath } from '#main/util/scratch.ts';
import { candor } from '../support/cli.ts';
import { testCore } from '../support/core.ts';
import { scratchDir } from '../support/run.ts';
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
