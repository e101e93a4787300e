import { chmodSync, globSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeWhole } from '#main/util/write-whole.ts';
import { analysts, startGateway } from '../gateway/support.ts';
import { createDatabase } from '../support/core.ts';
import { scratchDir } from '../support/run.ts';
import { createLedger } from './statements.ts';
import { studioOn } from './support.ts';

const isOpenToOthers = (path: string) => (statSync(path).mode & 0o077) !== 0;

test('a data folder that a gateway makes for the sample is private', async () => {
  const home = join(scratchDir(), 'new');
  const servers = [{ name: 'demo', kind: 'sqlite', databases: [{ name: 'shop', path: 'sample' }] }];
  await using _gateway = await startGateway({ servers, ...analysts({}) }, { CANDOR_HOME: home });
  const paths = globSync(`${home}/**`);
  expect(paths.join()).toContain('.sqlite');
  expect(paths.filter(isOpenToOthers)).toEqual([]);
});

test('the rows that DuckDB spills for a data file are in a private folder', async () => {
  const path = join(scratchDir(), 'numbers.parquet');
  await createDatabase('duckdb', `COPY (SELECT 1 AS n) TO '${path}'`);
  const temporary = scratchDir();
  vi.stubEnv('TMPDIR', temporary);
  onTestFinished(() => void vi.unstubAllEnvs());
  await using studio = await studioOn(path);
  const spill = "SET memory_limit = '16MB'; CREATE TEMP TABLE big AS SELECT md5(range::text) FROM range(1000000)";
  expect(await studio.run(spill)).toMatchObject({ state: 'done' });
  expect(globSync(`${temporary}/candor-*/*`)).not.toEqual([]);
  expect(globSync(`${temporary}/candor-*`).filter(isOpenToOthers)).toEqual([]);
});

test.each(['csv', 'parquet'])('an export as %s over a private file is private', async (format) => {
  await using studio = await studioOn((await createLedger('sqlite')).location);
  const path = join(studio.folder, `rows.${format}`);
  writeFileSync(path, 'earlier', { mode: 0o600 });
  const source = { connectionId: studio.connectionId, table: { schema: 'main', name: 'ledger' } };
  await Array.fromAsync(await studio.api.transfer.export({ source, format, name: 'rows' }));
  expect([readFileSync(path, 'latin1').includes('first'), isOpenToOthers(path)]).toEqual([true, false]);
});

test('saving over a private file keeps it private throughout, and a link stays a link', async () => {
  const [file, link] = [join(scratchDir(), 'salaries.csv'), join(scratchDir(), 'link.csv')];
  writeFileSync(file, 'earlier');
  chmodSync(file, 0o600);
  symlinkSync(file, link);
  await writeWhole(link, async (partial) => {
    writeFileSync(partial, 'later');
    expect(isOpenToOthers(partial)).toBe(false);
  });
  expect([readFileSync(file, 'utf8'), isOpenToOthers(file), lstatSync(link).isSymbolicLink()]).toEqual([
    'later',
    false,
    true,
  ]);
});
