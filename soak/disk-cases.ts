// Run by outages.soak.ts, inside a private mount namespace.
import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { expect } from '@playwright/test';
import { writeWhole } from '#main/util/write-whole.ts';
import { launchStudio } from '../e2e/support/app.ts';
import { studioPage } from '../e2e/support/studio.ts';
import { createLedger, entry, manyRows, readLedger } from '../test/faults/statements.ts';
import { runInTab } from '../test/results/support.ts';
import { candor } from '../test/support/cli.ts';
import { scratchDir } from '../test/support/run.ts';
import { testStudio } from '../test/support/studio.ts';

const patiently = expect.configure({ timeout: 60_000 });
const namesTheCause = /disk is full|no space left/i;

function smallDisk(megabytes: number) {
  const folder = scratchDir();
  const filler = join(folder, 'filler');
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${megabytes}m`, 'small', folder]);
  return {
    folder,
    fill: () => expect(() => writeFileSync(filler, Buffer.alloc((megabytes + 1) * 2 ** 20))).toThrow('ENOSPC'),
    free: () => rmSync(filler),
  };
}

async function studioOn(location: string, options = {}) {
  const studio = testStudio(options);
  const { id: connectionId } = await studio.api.connections.open({ target: location });
  const run = async (text) =>
    (await runInTab(studio.api, { connectionId, text, readAll: true }).ended).statements.at(-1);
  return Object.assign(studio, { run });
}
const wordsOf = ({ error }) => `${error.message} ${error.hint}`;

await test('the data folder: nothing runs unrecorded', async () => {
  const disk = smallDisk(4);
  await using studio = await studioOn((await createLedger('sqlite')).location, { home: disk.folder });
  await studio.api.app.start();
  disk.fill();
  const refused = await studio.run(entry('sqlite', 'unrecorded'));
  expect(refused.error.code).toBe('audit_unavailable');
  expect(wordsOf(refused)).toMatch(namesTheCause);
  expect((await studio.api.app.start()).connections).not.toEqual([]);
  disk.free();
  expect((await studio.run(readLedger('sqlite'))).result.rowCount).toBe(1);
});

await test('the data folder: a command says why it cannot start, and the store is not set aside', async () => {
  const disk = smallDisk(4);
  const query = ['query', (await createLedger('sqlite')).location, readLedger('sqlite')];
  await candor(query, { home: disk.folder });
  disk.fill();
  const { code, stderr } = await candor(query, { home: disk.folder });
  expect([code, stderr]).toEqual([2, expect.stringMatching(namesTheCause)]);
  disk.free();
  expect((await candor(query, { home: disk.folder })).stdout).toContain('first');
  expect((await candor(['audit', '--json'], { home: disk.folder })).stdout.trim().split('\n')).toHaveLength(2);
});

await test('a result that spills: the rows read are kept, and the call has an outcome', async () => {
  const disk = smallDisk(24);
  await using studio = await studioOn((await createLedger('sqlite')).location, { home: disk.folder });
  const failed = await studio.run(manyRows('sqlite', 200_000));
  expect(failed.error.message).toMatch(/More rows cannot be kept on disk/);
  const { id: resultId, rowCount } = failed.result;
  expect((await studio.api.results.window({ resultId, offset: rowCount - 1, limit: 1 }))[0][0]).toBe(String(rowCount));
  expect((await studio.run(readLedger('sqlite'))).state).toBe('done');
  expect((await studio.api.app.audit({ limit: 5 })).map(({ outcome }) => outcome)).toEqual([
    'success',
    'limit_exceeded',
  ]);
});

for (const format of ['csv', 'json', 'sql', 'xlsx', 'parquet']) {
  await test(`an export as ${format}: the earlier file stays whole`, async () => {
    const disk = smallDisk(1);
    const path = join(disk.folder, 'rows');
    writeFileSync(path, 'earlier');
    await using studio = await studioOn((await createLedger('sqlite')).location);
    studio.host.saveFile = (name, write) => writeWhole(path, write).then(() => ({ name }));
    const exported = async (text) => {
      const source = { resultId: (await studio.run(text)).result.id };
      return Array.fromAsync(await studio.api.transfer.export({ source, format, name: 'rows' }));
    };
    await expect(exported(`SELECT hex(randomblob(50)) AS noise FROM (${manyRows('sqlite', 50_000)})`)).rejects.toThrow(
      namesTheCause,
    );
    expect([readdirSync(disk.folder), readFileSync(path, 'utf8')]).toEqual([['rows'], 'earlier']);
    expect((await exported(readLedger('sqlite'))).at(-1)).toMatchObject({ type: 'done', rows: 1 });
  });
}

for (const engine of ['sqlite', 'duckdb']) {
  await test(`a ${engine} file: the write fails whole, and what was committed stays`, async () => {
    const disk = smallDisk(4);
    const path = join(disk.folder, `ledger.${engine}`);
    copyFileSync((await createLedger(engine)).location, path);
    await using studio = await studioOn(path);
    disk.fill();
    expect(wordsOf(await studio.run(`INSERT INTO ledger SELECT pad || n FROM (${manyRows(engine, 20_000)})`))).toMatch(
      namesTheCause,
    );
    disk.free();
    expect((await studio.run(`${entry(engine, 'second')}; ${readLedger(engine)}`)).result.rowCount).toBe(2);
  });
}

await test('the window: text typed meanwhile is saved once there is room', async () => {
  const disk = smallDisk(48);
  const studio = { ...(await launchStudio({ args: [(await createLedger('sqlite')).location], home: disk.folder })) };
  Object.assign(studio, studioPage(studio.page));
  await studio.editor.waitFor({ timeout: 120_000 });
  try {
    disk.fill();
    const text = `-- ${'typed on a full disk '.repeat(3)}`.trim();
    await studio.type(text);
    await patiently(studio.page.getByText(namesTheCause).first()).toBeVisible();
    disk.free();
    await patiently.poll(() => readFileSync(join(disk.folder, 'candor.db-wal'), 'latin1')).toContain(text);
    await studio.run(readLedger('sqlite'));
    await patiently.poll(studio.gridRows).toEqual([['first']]);
  } finally {
    await studio.close();
  }
});
