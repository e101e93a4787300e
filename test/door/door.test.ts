import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { withDeadline } from '#main/calls/deadline.ts';
import { defineOperation } from '#main/calls/operation.ts';
import { readOnlyQuery, runStatement } from '#main/calls/operations/statements.ts';
import { readSchema } from '#main/calls/operations/structure.ts';
import { RowCollector } from '#main/providers/sinks.ts';
import { limits } from '#shared/limits.ts';
import { createDatabase, testCore } from '../support/core.ts';

const endless = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n';

const core = testCore();
let target;
beforeAll(async () => {
  ({ target } = await createDatabase('sqlite', 'CREATE TABLE t (n); INSERT INTO t VALUES (1), (2), (3)'));
});
afterAll(() => core[Symbol.asyncDispose]());

const as = (mode) => ({ caller: { ...core.person, mode }, target });
const lastRow = async () => (await core.store.audit.search({ limit: 1 }))[0];
const count = async () => (await core.run(target, 'SELECT count(*) FROM t')).rows[0][0];
const probe = (run, profile = 'agent-operations') =>
  defineOperation({ id: 'probe', input: z.strictObject({}), profile, modes: ['person', 'plan', 'auto'], run });

describe('the audit row', () => {
  test('is committed before the work starts, and finished before the caller is answered', async () => {
    const during = await core.door(probe(lastRow), { ...as('plan'), input: {} });
    expect(during).toMatchObject({ tool: 'probe', mode: 'plan', outcome: 'running', db_type: 'sqlite' });
    expect(await lastRow()).toMatchObject({ id: during.id, outcome: 'success', elapsed_ms: expect.any(Number) });
  });

  test('counts rows, and says when they were cut', async () => {
    await core.door(readOnlyQuery, { ...as('auto'), input: { statement: 'SELECT * FROM t' }, budget: { maxRows: 2 } });
    expect(await lastRow()).toMatchObject({ sql: 'SELECT * FROM t', row_count: 2, truncated: true });
  });

  test('holds no password, in the statement or in the error', async () => {
    await expect(core.run(target, "ALTER ROLE app PASSWORD 'hunter2'")).rejects.toThrow();
    const row = await lastRow();
    expect(row.sql).toContain('ALTER ROLE app PASSWORD');
    expect(JSON.stringify(row)).not.toContain('hunter2');
  });

  test('that cannot be begun stops the call, and one that cannot be finished withholds its result', async () => {
    const broken = () => Promise.reject(new Error('disk full'));
    const run = vi.fn(async () => 'result');
    await using unbegun = testCore({ audit: { begin: broken } });
    await expect(unbegun.door(probe(run), { ...as('person'), input: {} })).rejects.toMatchObject({
      code: 'audit_unavailable',
    });
    expect(run).not.toHaveBeenCalled();

    await using unfinished = testCore({ audit: { begin: () => 1, finish: broken } });
    await expect(unfinished.door(probe(run), { ...as('person'), input: {} })).rejects.toMatchObject({
      code: 'audit_unavailable',
    });
    expect(run).toHaveBeenCalledOnce();
  });
});

describe('refuses and records', () => {
  const statement = (text) => ({ input: { statement: text } });
  test.each([
    ['a write in plan mode', runStatement, 'plan', statement('INSERT INTO t VALUES (4)'), 'forbidden'],
    ['a write in auto mode', runStatement, 'auto', statement('INSERT INTO t VALUES (4)'), 'forbidden'],
    ['a write through the gateway', runStatement, 'gateway', statement('INSERT INTO t VALUES (4)'), 'forbidden'],
    ['rows in plan mode', readOnlyQuery, 'plan', statement('SELECT * FROM t'), 'forbidden'],
    ['an unconfirmed delete', runStatement, 'person', statement('DELETE FROM t'), 'confirmation_required'],
    ['an input that claims a mode', readSchema, 'plan', { input: { mode: 'person' } }, 'invalid_argument'],
    ['a session outside its profile', probe(({ session }) => session()), 'plan', { input: {} }, 'forbidden'],
  ])('%s', async (_, operation, mode, call, code) => {
    await expect(core.door(operation, { ...as(mode), ...call })).rejects.toMatchObject({ code });
    expect(await lastRow()).toMatchObject({ outcome: code, mode });
    expect(await count()).toBe('3');
  });

  test('a write on a read-only connection', async () => {
    await expect(core.run({ ...target, readOnly: true }, 'DELETE FROM t')).rejects.toMatchObject({ code: 'forbidden' });
    expect(await count()).toBe('3');
  });

  test('a statement past the limit', async () => {
    const input = { statement: `SELECT '${'x'.repeat(limits.statementCharacters)}'` };
    await expect(core.door(runStatement, { ...as('person'), input })).rejects.toMatchObject({ code: 'limit_exceeded' });
  });
});

test("a caller cannot raise its mode's budget", async () => {
  const artifact = new RowCollector();
  const input = { statement: 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n' };
  const { truncated } = await core.door(readOnlyQuery, {
    ...as('auto'),
    input,
    artifact,
    budget: { maxRows: Infinity },
  });
  expect([artifact.table.rows.length, truncated]).toEqual([10_000, true]);
});

test('a deadline stops the statement', async () => {
  await expect(core.run(target, endless, { budget: { timeoutMs: 200 } })).rejects.toMatchObject({ code: 'timeout' });
  expect(await lastRow()).toMatchObject({ outcome: 'timeout' });
  expect(await count()).toBe('3');
});

test('work that never answers its signal is left behind, with a warning about writes', async () => {
  vi.useFakeTimers();
  const outcome = withDeadline(10, undefined, () => new Promise(() => {})).catch((error) => error);
  await vi.runAllTimersAsync();
  vi.useRealTimers();
  expect(await outcome).toMatchObject({
    code: 'timeout',
    details: { sessionLost: true, hint: expect.stringContaining('write') },
  });
});

test('no statement runs outside the transaction that it was written for', async () => {
  await core.run(target, 'BEGIN; DELETE FROM t');
  await core.pool.disconnect(target.id);
  await expect(core.run(target, 'INSERT INTO t VALUES (4)')).rejects.toMatchObject({
    message: expect.stringContaining('open transaction'),
    details: { sessionLost: true },
  });
  expect(await count()).toBe('3');
});
