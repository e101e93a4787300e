import { readdirSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { readAhead } from '#shared/limits.ts';
import { createDatabase } from '../support/core.ts';
import { testStudio } from '../support/studio.ts';
import { runInTab } from './support.ts';

const bounds = { ...readAhead };
let studio;
let api;
let run;

beforeEach(async () => {
  readAhead.rows = 1000;
  studio = testStudio();
  ({ api } = studio);
  const { location } = await createDatabase('sqlite', 'CREATE TABLE t (a integer)');
  const { id: connectionId } = await api.connections.open({ target: location });
  run = (text, rest = {}) => runInTab(api, { connectionId, text, ...rest });
});
afterEach(async () => {
  Object.assign(readAhead, bounds);
  await studio[Symbol.asyncDispose]();
});

const count = (rows: number) =>
  `WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up LIMIT ${rows}) SELECT n FROM up`;
const reaches = (started, state) => expect.poll(() => started.last()?.state, { timeout: 20_000 }).toBe(state);
const endOf = async (started) => (await started.ended).statements.at(-1);

test('a long read pauses, and goes on by a stretch or to its end', async () => {
  const started = run(count(20_000));
  await reaches(started, 'paused');
  const { id: resultId, rowCount } = started.last().result;
  expect(rowCount).toBeLessThan(5000);
  await api.results.resume({ resultId, all: false });
  await expect.poll(() => started.last().result.rowCount, { timeout: 20_000 }).toBeGreaterThan(rowCount);
  await api.results.resume({ resultId, all: true });
  expect(await endOf(started)).toMatchObject({ state: 'done', result: { rowCount: 20_000 } });
  expect(await api.results.window({ resultId, offset: 19_999, limit: 5 })).toEqual([['20000']]);
});

test.each([
  ['that ends in the batch that passes the bound', count(1100), {}],
  ['inside a transaction', `BEGIN; ${count(9000)}`, {}],
  ['before another statement', `${count(9000)}; SELECT 1`, {}],
  ['of a write', `INSERT INTO t ${count(9000)} RETURNING a`, {}],
  ['that was asked for whole', count(9000), { readAll: true }],
])('a result %s never pauses', async (_, text, rest) => {
  const { events, statements } = await run(text, rest).ended;
  expect(statements.at(-1).state).toBe('done');
  expect(events.flatMap((event) => event.statements ?? []).map(({ state }) => state)).not.toContain('paused');
});

test('a pause that lasts frees the cursor, and keeps the rows and the session', async () => {
  readAhead.pauseMs = 20;
  const released = await endOf(run(`CREATE TEMP TABLE mine (a); ${count(1e9)}`));
  expect(released.state).toBe('released');
  expect(await api.results.window({ resultId: released.result.id, offset: 999, limit: 1 })).toEqual([['1000']]);
  expect((await endOf(run('SELECT * FROM mine'))).state).toBe('done');
});

test('a new run replaces a paused one, whose rows are then refused', async () => {
  const paused = run(count(1e9));
  await reaches(paused, 'paused');
  expect((await endOf(run('SELECT 1'))).state).toBe('done');
  await expect(api.results.window({ resultId: paused.last().result.id, offset: 0, limit: 1 })).rejects.toThrow(
    'no longer kept',
  );
});

test('a paused read lets go of its lock for a write in another tab', async () => {
  await run(`INSERT INTO t ${count(50_000)}`).ended;
  const paused = run('SELECT * FROM t');
  await reaches(paused, 'paused');
  await run('SELECT 1', { tabId: 'other' }).ended;
  expect(paused.last().state).toBe('paused');
  expect((await endOf(run('INSERT INTO t VALUES (0)', { tabId: 'other' }))).state).toBe('done');
  expect((await endOf(paused)).state).toBe('released');
});

test('a view of the first rows is arranged again once the rest are read', async () => {
  const started = run(count(9000));
  await reaches(started, 'paused');
  const arrangement = { sort: { column: 0, descending: true }, filters: [] };
  const view = await api.results.arrange({ resultId: started.last().result.id, arrangement });
  expect(view.rows[0]).toEqual([String(view.rowCount)]);
  const { result } = studio.runs.find(view.id);
  result.resume(true);
  await started.ended;
  expect((await result.current(view.id)).window(0, 1)).toEqual([['9000']]);
});

test('the grid gets previews, a read gets whole values in short messages, and no file is left', async () => {
  const { result } = await endOf(run(`SELECT 'x' || replace(hex(zeroblob(100000)), '0', '😀') FROM (${count(5)})`));
  const [[cell]] = await api.results.window({ resultId: result.id, offset: 4, limit: 1 });
  expect(cell).toEqual({ preview: `x${'😀'.repeat(199)}`, bytes: 800_001 });
  const rows = await api.results.read({ resultId: result.id, top: 2, bottom: 4, left: 0, right: 0 });
  expect(rows.map(([text]) => text === `x${'😀'.repeat(200_000)}`)).toEqual([true, true]);
  expect(readdirSync(studio.core.home).filter((name) => name.startsWith('rows-'))).toEqual([]);
});

test('a cancel that ends a transaction says so', async () => {
  const started = run(`BEGIN; INSERT INTO t VALUES (1); SELECT count(*) FROM (${count(1e15)})`);
  await expect.poll(() => started.statements.length, { timeout: 20_000 }).toBe(3);
  expect(await api.editor.transactions()).toEqual({ tab: 'open' });
  await api.editor.cancel({ tabId: 'tab' });
  expect(await endOf(started)).toMatchObject({ state: 'cancelled', endedTransaction: true });
  expect(await api.editor.transactions()).toEqual({});
  expect((await endOf(run('SELECT * FROM t'))).result.rowCount).toBe(0);
});

test('a cancel that arrives while a long script is being read lets none of it run', async () => {
  const started = run('INSERT INTO t VALUES (1);'.repeat(100_000));
  await setImmediate();
  await api.editor.cancel({ tabId: 'tab' });
  await expect(started.ended).rejects.toThrow('before any statement ran');
  expect((await endOf(run('SELECT * FROM t'))).result.rowCount).toBe(0);
});

test('the gate’s token answers only the request that it was given for, once', async () => {
  const ask = async (text, confirmation?) => (await run(text, { confirmation }).ended).events[0];
  expect((await ask('DROP TABLE t', (await ask('DELETE FROM t')).token)).type).toBe('confirmation-required');
  const { token } = await ask('DELETE FROM t');
  expect((await ask('DELETE FROM t', token)).type).toBe('progress');
  expect((await ask('DELETE FROM t', token)).type).toBe('confirmation-required');
});
