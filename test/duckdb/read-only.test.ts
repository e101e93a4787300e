import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { createDatabase } from '../support/core.ts';
import { scratchDir } from '../support/run.ts';
import { openDuckDb, unlimited } from './support.ts';

const folder = scratchDir();
writeFileSync(join(folder, 'private.csv'), 'word\nhidden\n');
writeFileSync(join(folder, 'keys.json'), '{"token": "hidden"}');
const { location } = await createDatabase(
  'duckdb',
  `CREATE SEQUENCE counter;
   CREATE TABLE staff (pay INTEGER, id INTEGER, name VARCHAR, home STRUCT(city VARCHAR), yearly INTEGER AS (pay * 12));
   INSERT INTO staff VALUES (100, 1, 'Ines', {city: 'Porto'}), (200, 2, 'Omar', {city: 'Fes'});
   CREATE TABLE tickets (n INTEGER, serial BIGINT AS (nextval('counter')));
   CREATE SCHEMA "Wide one";
   CREATE TABLE "Wide one"."a.b" (${Array.from({ length: 100 }, (_, n) => `c${n} INTEGER`).join()});
   CREATE SCHEMA archive;
   CREATE TABLE archive."old.csv" (n INTEGER);
   CREATE VIEW "AS (staff)" ("a)", "b AS ") AS SELECT pay, name FROM staff;
   CREATE VIEW everyone AS FROM staff;
   CREATE VIEW ticking AS SELECT nextval('counter') AS n;
   CREATE VIEW above_ticking AS FROM ticking;
   CREATE MACRO top_pay() AS (SELECT max(pay) FROM staff);
   CREATE MACRO load(path) AS TABLE FROM read_csv(path);
   CREATE MACRO read_blob(path) AS TABLE SELECT 1;
   COPY (SELECT 1 AS id, 'north' AS region) TO '${folder}/sales.parquet';
   CREATE VIEW sales AS FROM '${folder}/sales.parquet';
   CREATE VIEW more_sales AS FROM read_parquet(['${folder}/*.parquet'], union_by_name = true);
   CREATE VIEW paid_sales AS SELECT pay FROM '${folder}/sales.parquet' JOIN staff USING (id);
   CREATE VIEW keys AS FROM read_json('${folder}/keys.json');`,
);
const db = openDuckDb(location);
afterAll(() => db.provider.close());

const file = `'${folder}/private.csv'`;
const refused = { code: 'forbidden_sql' };

test.each([
  `FROM ${file}`,
  `SUMMARIZE ${file}`,
  `FROM read_csv(${file})`,
  `FROM load(${file})`,
  `FROM system.main.read_blob(${file})`,
  `FROM sniff_csv(${file})`,
  `WITH "${folder}/private.csv" AS (FROM ${file}) FROM ${file}`,
  `SELECT json_serialize_plan('FROM ' || $$${file}$$)`,
  `FROM query('SELECT 1')`,
  `FROM range((SELECT count(*) FROM ${file}))`,
  `EXPLAIN ANALYZE FROM ${file}`,
  `WITH c AS (COPY staff TO '${folder}/out.csv') FROM c`,
  'FROM "old.csv"',
  'FROM old.csv',
  'FROM keys',
  'FROM above_ticking',
  'FROM tickets',
  `SELECT ('counter').nextval()`,
  'SELECT pg_sleep(1)',
  'FROM duckdb_secrets()',
  'FROM pg_settings',
  `FROM pragma_storage_info('staff')`,
  'PIVOT staff ON name',
])('refuses %s', async (statement) => {
  await expect(db.read(statement)).rejects.toMatchObject(refused);
  expect(readdirSync(folder)).toEqual(['keys.json', 'private.csv', 'sales.parquet']);
});

test.each([
  'FROM sales',
  'FROM more_sales;',
  'FROM "AS (staff)"',
  'FROM test.main.staff, test.staff s2, main.staff s3',
  'SELECT count(*) FROM archive."old.csv"',
  `SELECT 'nextval(1); COPY' AS read_text, random(), top_pay()`,
  `PIVOT staff ON name IN ('Ines') USING sum(pay)`,
  'SHOW ALL TABLES',
  'SHOW staff',
  'SHOW TABLES FROM archive',
  'SUMMARIZE staff',
  'FROM information_schema.tables',
  'EXPLAIN (FORMAT json) FROM staff',
])('runs %s', async (statement) => {
  expect((await db.read(statement)).rows.length).toBeGreaterThan(0);
});

test('finds a file read at any depth', async () => {
  const nestings = [
    (inner) => `FROM (${inner})`,
    (inner) => `WITH c AS (${inner}) FROM c`,
    (inner) => `SELECT 1 ORDER BY (SELECT count(*) FROM (${inner}))`,
    (inner) => `SELECT 1 AS n UNION BY NAME (${inner})`,
    (inner) => `SELECT sum(1) FILTER (EXISTS (${inner})) OVER ()`,
    (inner) => `FROM staff JOIN LATERAL (${inner}) ON true`,
    (inner) => `DESCRIBE SELECT * REPLACE ((${inner}) AS id) FROM staff`,
  ];
  const refusesNested = async (steps) =>
    void (await expect(db.read(steps.reduce((inner, nest) => nest(inner), `FROM ${file}`))).rejects.toMatchObject(
      refused,
    ));
  await fc.assert(fc.asyncProperty(fc.array(fc.constantFrom(...nestings), { maxLength: 4 }), refusesNested), {
    seed: 3,
    numRuns: 40,
  });
});

test('a wrong name is a mistake, not a refusal', async () => {
  for (const statement of ['FROM staf', 'FROM main.staf', 'SELECT nam FROM staff']) {
    await expect(db.read(statement)).rejects.toMatchObject({ code: 'database_error' });
  }
});

test('a tab keeps its rights and its transaction, and a view that it redefines is checked again', async () => {
  const tab = await db.tab();
  await tab.sql('CREATE VIEW changing AS SELECT 1 AS n');
  await tab.sql('BEGIN');
  await tab.sql(`CREATE OR REPLACE VIEW changing AS SELECT nextval('counter') AS n`);
  expect((await db.read('FROM changing')).rows).toEqual([['1']]);
  expect((await tab.sql(`FROM ${file}`)).rows).toEqual([['hidden']]);
  await tab.sql('COMMIT');
  await expect(db.read('FROM changing')).rejects.toMatchObject(refused);
});

test('rows, bytes and time are capped while fetching', async () => {
  const endless = 'FROM range(1_000_000_000_000)';
  expect(await db.read(endless, { maxRows: 2 })).toMatchObject({ rows: [['0'], ['1']], truncated: true });
  expect(await db.read(endless, { maxBytes: 7 })).toMatchObject({ rows: [['0']], truncated: true });
  expect((await db.read('FROM range(2)', { maxRows: 2 })).truncated).toBe(false);
  await expect(db.read(`${endless} WHERE hash(range) = 1`, { timeoutMs: 100 })).rejects.toMatchObject({
    code: 'timeout',
  });
});

test('plans are estimated or measured, under the same guard', async () => {
  const leaf = (node) => (node.children[0] ? leaf(node.children[0]) : node);
  const explain = (statement, analyze) => db.provider.explain(statement, { ...unlimited, analyze });
  const estimated = await explain('SELECT name FROM staff ORDER BY id', false);
  expect(leaf(estimated.roots[0])).toMatchObject({ subject: 'staff', estimatedRows: 2, actualRows: undefined });
  expect(leaf((await explain('SELECT name FROM staff WHERE id = 2', true)).roots[0]).actualRows).toBe(1);
  await expect(explain(`FROM ${file}`, false)).rejects.toMatchObject(refused);
});

describe('withheld columns', () => {
  const withheld = [
    { schema: 'main', table: 'staff', column: 'pay' },
    { schema: 'main', table: 'everyone', column: 'home' },
    { schema: 'Wide one', table: 'a.b', column: 'c99' },
    { schema: 'main', table: 'sales', column: 'region' },
  ];

  test.each([
    'SELECT pay + 1 AS name FROM staff',
    'FROM staff',
    'SELECT s FROM staff s',
    'SELECT #1 FROM staff',
    'SELECT x FROM staff t(x)',
    `SELECT COLUMNS('^p') FROM staff`,
    'SELECT name FROM staff WHERE pay > 150',
    'SELECT name FROM staff ORDER BY pay',
    'SELECT max(pay) FROM staff',
    'SELECT count(*) FROM staff NATURAL JOIN (SELECT 100 AS pay)',
    'SELECT count(*) FROM (SELECT DISTINCT * EXCLUDE (id, name, home, yearly) FROM staff)',
    'SELECT count(*) FROM (SELECT pay FROM staff INTERSECT SELECT 100)',
    'SELECT yearly FROM staff',
    'SELECT top_pay()',
    'SELECT "a)" FROM "AS (staff)"',
    'FROM paid_sales',
    'SUMMARIZE staff',
    `SELECT PAY FROM 'STAFF'`,
    'SELECT c99 FROM "Wide one"."a.b"',
    'FROM "Wide one"."a.b"',
    'SELECT (SELECT 1 WHERE pay > 150) FROM staff',
    'EXPLAIN SELECT id FROM staff WHERE pay > 500',
    'SELECT home.city FROM everyone',
    'SELECT upper(region) FROM sales',
  ])('are kept from %s', async (statement) => {
    await expect(db.read(statement, { withheld })).rejects.toMatchObject(refused);
  });

  test.each([
    'SELECT name AS pay FROM staff',
    'SELECT count(*) FROM staff',
    'SELECT * EXCLUDE (pay, yearly) FROM staff',
    'SELECT name FROM everyone',
    'WITH s AS (FROM staff) SELECT name FROM s',
    'SELECT id FROM sales',
    'DESCRIBE staff',
  ])('do not stop %s', async (statement) => {
    expect((await db.read(statement, { withheld })).rows.length).toBeGreaterThan(0);
  });
});
