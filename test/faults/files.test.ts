import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { createDatabase } from '../support/core.ts';
import { descendantsOf } from '../support/processes.ts';
import { createLedger, endless, entry, ledgerScript, manyRows } from './statements.ts';
import { failure, studioOn } from './support.ts';

function killEngineProcesses() {
  const workers = descendantsOf(process.pid).filter(({ command }) => command.endsWith('worker.ts'));
  expect(workers).not.toEqual([]);
  for (const { pid } of workers) process.kill(pid, 'SIGKILL');
}

const digest = (path: string) => createHash('sha256').update(readFileSync(path)).digest('hex');

describe.each([
  ['sqlite', 'SQLite'],
  ['duckdb', 'DuckDB'],
])('%s', (engine, name) => {
  test('a killed process is named, keeps what was committed and is replaced', async () => {
    await using studio = await studioOn((await createLedger(engine)).location);
    const started = studio.start(`${entry(engine, 'kept')}; BEGIN; ${entry(engine, 'lost')}; ${endless(engine)}`);
    await expect.poll(() => started.statements.length).toBe(4);
    killEngineProcesses();
    expect((await started.ended).statements.at(-1)).toMatchObject({
      ...failure('unavailable', new RegExp(`The ${name} process ended`), { sessionLost: true }),
      endedTransaction: true,
    });
    expect((await studio.outcomes())[0]).toBe('unavailable');
    await studio.expectLedger(2);
  });

  test('a process killed under a paused result says so at once', async () => {
    await using studio = await studioOn((await createLedger(engine)).location);
    const started = studio.start(manyRows(engine, 1_000_000));
    await expect.poll(() => started.last()?.state).toBe('paused');
    killEngineProcesses();
    expect((await started.ended).statements.at(-1)).toMatchObject(failure('unavailable', /process ended/));
    await studio.expectLedger();
  });

  test.each([
    ['cut short', (bytes) => bytes.subarray(0, 9000)],
    ['overwritten after its header', (bytes) => Buffer.from(bytes).fill('damage', 200)],
    [
      'overwritten in its rows',
      (bytes) => Buffer.from(bytes).fill('damage', bytes.length >> 1, (bytes.length >> 1) + 8192),
    ],
  ])('a file %s is called damaged and left alone, and works once restored', async (_, damage) => {
    const rows = `SELECT n, ${engine === 'duckdb' ? 'md5(n::text)' : 'pad'} AS pad FROM (${manyRows(engine, 50_000)})`;
    const { location } = await createDatabase(engine, `${ledgerScript(engine)}; CREATE TABLE big AS ${rows}`);
    const whole = readFileSync(location);
    writeFileSync(location, damage(whole));
    const damaged = digest(location);

    await using studio = await studioOn(location);
    const { error } = await studio.run('SELECT * FROM big');
    expect(error.message).toContain('is damaged');
    expect(error.hint).toMatch(/copy|backup/);
    await studio.api.connections.disconnect({ connectionId: studio.connectionId });
    expect(digest(location)).toBe(damaged);

    writeFileSync(location, whole);
    await studio.expectLedger();
  });
});

test('a locked SQLite file is named, and works once it is free', async () => {
  const { location } = await createLedger('sqlite');
  await using studio = await studioOn(location);
  const other = new Database(location).exec('BEGIN EXCLUSIVE');
  const [written] = await Promise.all([
    studio.run(entry('sqlite', 'blocked')),
    expect(studio.schema()).rejects.toThrow(`${location} is locked`),
  ]);
  expect(written).toMatchObject(failure('database_error', /is locked by another tab or program/));
  other.close();
  await studio.expectLedger();
});

test('a locked DuckDB file names the process that holds it, and works once it is free', async () => {
  const { location } = await createLedger('duckdb');
  await using studio = await studioOn(location);
  const other = await DuckDBInstance.create(location);
  expect(await studio.run('SELECT 1')).toMatchObject(failure('unavailable', new RegExp(`locked by .*${process.pid}`)));
  other.closeSync();
  await studio.expectLedger();
});
