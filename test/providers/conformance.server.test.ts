import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readSchema } from '#main/calls/operations/structure.ts';
import { engines } from '#shared/engine.ts';
import { createDatabase, testCore } from '../support/core.ts';

const big = '9007199254740993';
const awkward = 'naïve ☕ "quoted"\nsecond line';
const numbers = (count) =>
  ({
    postgres: `SELECT i FROM generate_series(1, ${count}) i`,
    duckdb: `SELECT i FROM generate_series(1, ${count}) n(i)`,
    sqlite: `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count}) SELECT i FROM n`,
  }) as const;

const sql = (engine) => ({
  seed: `CREATE TABLE things (id BIGINT PRIMARY KEY, note TEXT); INSERT INTO things VALUES (${big}, '${awkward}')`,
  all: 'SELECT * FROM things',
  none: 'SELECT * FROM things WHERE id = 0',
  insert: 'INSERT INTO things VALUES (1, NULL), (2, NULL)',
  wrong: 'SELECT missing FROM things',
  many: (count) => numbers(count)[engine],
  slow: {
    postgres: 'SELECT pg_sleep(600)',
    duckdb: 'SELECT max(hash(i)) FROM range(1000000000000) n(i)',
    sqlite: `SELECT max(i) FROM (${numbers(1e15).sqlite})`,
  }[engine],
  row: [big, awkward],
});

const envelope = (operation, more = {}) => JSON.stringify({ collection: 'things', operation, ...more });
const unwound = (count) => [{ $limit: 1 }, { $project: { i: { $range: [0, count] } } }, { $unwind: '$i' }];
const document = { _id: { $numberLong: big }, note: awkward };
const mongo = {
  seed: envelope('insertMany', { documents: [document] }),
  all: envelope('find'),
  none: envelope('find', { filter: { _id: 0 } }),
  insert: envelope('insertMany', { documents: [{ _id: 1 }, { _id: 2 }] }),
  wrong: envelope('find', { filter: { $missing: 1 } }),
  many: (count) => envelope('aggregate', { pipeline: unwound(count) }),
  slow: envelope('aggregate', { pipeline: [...unwound(1e5), ...unwound(1e5).slice(1), { $match: { i: -1 } }] }),
  row: [JSON.stringify(document)],
};

describe.each(engines)('%s', (engine) => {
  const statements = engine === 'mongodb' ? mongo : sql(engine);
  const core = testCore();
  let target;
  const run = (script, call = {}) => core.run(target, script, call);
  const stillAnswers = async () => expect((await run(statements.none)).rows).toEqual([]);
  beforeAll(async () => void ({ target } = await createDatabase(engine, statements.seed)));
  afterAll(() => core[Symbol.asyncDispose]());

  test('gives a 64-bit integer and awkward text exactly', async () => {
    expect((await run(statements.all)).rows).toEqual([statements.row]);
  });

  test('describes its tables, and says whether that is a sample', async () => {
    const { tables, sampled, truncated } = await core.door(readSchema, { caller: core.person, target, input: {} });
    expect(tables.map(({ name, columns }) => [name, columns.length])).toEqual([['things', 2]]);
    expect([sampled, truncated]).toEqual([engine === 'mongodb', false]);
  });

  test('gives an empty result its columns', async () => {
    const { columns, rows } = await run(statements.none);
    expect([columns.length, rows]).toEqual([statements.row.length, []]);
  });

  test('counts what it wrote', async () => expect((await run(statements.insert)).affected).toBe(2));

  test('streams a long result in several batches', async () => {
    const sizes = [];
    const artifact = { columns() {}, rows: ({ rowCount }) => void sizes.push(rowCount) };
    const { truncated } = await run(statements.many(30_000), { artifact });
    expect([sizes.reduce((a, b) => a + b), sizes.length > 1, truncated]).toEqual([30_000, true, false]);
  });

  test('stops when its rows are no longer taken', async () => {
    const artifact = { columns() {}, rows: () => Promise.reject(new Error('enough')) };
    await expect(run(statements.many(500_000), { artifact })).rejects.toThrow('enough');
    await stillAnswers();
  });

  test('names the cause of an error, and carries on', async () => {
    await expect(run(statements.wrong)).rejects.toMatchObject({ message: expect.stringContaining('missing') });
    await stillAnswers();
  });

  test('confirms a cancel, and carries on', async () => {
    const error = await run(statements.slow, { signal: AbortSignal.timeout(500) }).catch((thrown) => thrown);
    expect(error.code).toBe('cancelled');
    expect(error.details.hint ?? '').not.toContain('did not confirm');
    await stillAnswers();
  });

  if (engine === 'mongodb') return;

  test('keeps columns of one name apart, and NULL apart from empty text', async () => {
    const { columns, rows } = await run("SELECT 1 AS a, NULL AS a, '' AS a");
    expect([columns.map(({ name }) => name), rows]).toEqual([['a', 'a', 'a'], [['1', null, '']]]);
  });

  test('binds parameters as values', async () => {
    const input = { statement: 'SELECT id FROM things WHERE note = $1', parameters: { $1: awkward } };
    expect((await run(input.statement, { input })).rows).toEqual([[big]]);
  });

  test('gives each session its own transaction', async () => {
    const mine = { sessionId: 'mine' };
    const find = 'SELECT id FROM things WHERE id = 7';
    await run('BEGIN; INSERT INTO things VALUES (7, NULL)', mine);
    expect([core.pool.transaction('mine'), (await run(find, mine)).rows, (await run(find)).rows]).toEqual([
      'open',
      [['7']],
      [],
    ]);
    await run('ROLLBACK', mine);
    expect([core.pool.transaction('mine'), (await run(find, mine)).rows]).toEqual(['idle', []]);
  });
});
