import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { explainStatement, readOnlyQuery } from '#main/calls/operations/statements.ts';
import { limits } from '#shared/limits.ts';
import { analysts, startGateway } from '../gateway/support.ts';
import { candor } from '../support/cli.ts';
import { createLedger, engines, envelope } from './statements.ts';
import { studioOn } from './support.ts';

const nested = (engine, depth: number) =>
  engine === 'mongodb'
    ? envelope('find', { filter: { a: 'deep' } }).replace('"deep"', '['.repeat(depth - 2) + ']'.repeat(depth - 2))
    : `SELECT ${'('.repeat(depth)}1${')'.repeat(depth)}`;
const long = (engine, pad = 'x'.repeat(limits.statementCharacters)) =>
  engine === 'mongodb' ? envelope('find', { filter: { pad } }) : `SELECT '${pad}'`;

describe.each(engines)('%s', (engine) => {
  test('a statement too long or too deep is refused for the editor and the agent', async () => {
    await using studio = await studioOn((await createLedger(engine)).location);
    const { caller, target } = studio.on(studio.connectionId);
    for (const statement of [long(engine), nested(engine, limits.nesting + 1)]) {
      const inEditor = await studio.start(statement).ended.then(
        async ({ events: [{ token }] }) => (await studio.run(statement, { confirmation: token })).error,
        (error) => error,
      );
      expect(inEditor.code).toBe('limit_exceeded');
      for (const operation of engine === 'mongodb' ? [explainStatement] : [explainStatement, readOnlyQuery]) {
        const call = { caller: { ...caller, mode: 'auto' }, target, input: { statement } };
        await expect(studio.core.door(operation, call)).rejects.toThrow(/longer than|levels deep/);
      }
    }
    if (engine !== 'mongodb') expect((await studio.run(nested(engine, limits.nesting))).state).toBe('done');
    await studio.expectLedger();
  });
});

test.each(['query', 'check'])('candor %s refuses what is nested too deeply', async (command) => {
  const { location } = await createLedger('sqlite');
  const { code, stderr } = await candor([command, location], { input: nested('sqlite', limits.nesting + 1) });
  expect([code, stderr]).toEqual([3, expect.stringContaining('200 levels deep')]);
});

describe('the gateway', () => {
  let gateway;
  const query = (sql) => ({ server: 'files', database: 'ledger', sql });

  beforeAll(async () => {
    const databases = [{ name: 'ledger', path: (await createLedger('sqlite')).location }];
    const servers = [{ name: 'files', kind: 'sqlite', databases }];
    gateway = await startGateway({ servers, ...analysts({}), limits: { calls_per_second: 3 } });
  });
  afterAll(() => gateway.stop());

  test('refuses a statement too long or too deep', async () => {
    expect((await gateway.send('run_query', query(long('sqlite', 'x'.repeat(2 ** 20))))).status).toBe(413);
    const answer = await gateway.call('run_query', query(nested('sqlite', limits.nesting + 1)));
    expect(answer).toMatchObject({ isError: true, code: 'limit_exceeded' });
  });

  test('refuses calls past its rate, records them, and serves again a second later', async () => {
    const statuses = () =>
      Promise.all(Array.from({ length: 12 }, async () => (await gateway.send('list_servers')).status));
    await expect.poll(statuses).toContain(429);
    expect(gateway.audit().at(-1)).toMatchObject({
      outcome: 'limit_exceeded',
      error_message: expect.stringContaining('3 calls a second'),
    });
    await expect.poll(async () => (await gateway.send('list_servers')).status).toBe(200);
  });
});
