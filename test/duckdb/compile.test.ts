import { readdirSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { createDatabase } from '../support/core.ts';
import { scratchDir } from '../support/run.ts';
import { never, openDuckDb } from './support.ts';

const folder = scratchDir();
const { location } = await createDatabase(
  'duckdb',
  `CREATE SEQUENCE serial;
   CREATE TYPE tide AS ENUM ('high', 'low');
   CREATE SCHEMA fleet;
   CREATE TABLE fleet.ships (id INTEGER PRIMARY KEY DEFAULT nextval('serial'), "Call sign" VARCHAR);
   CREATE TABLE fleet.crew (ship INTEGER REFERENCES fleet.ships (id));
   CREATE TABLE visits (ship INTEGER, port VARCHAR, tons INTEGER, berth STRUCT(quay VARCHAR));
   INSERT INTO visits VALUES (1, 'Cork', 5, NULL);
   CREATE TABLE ports (name VARCHAR);
   CREATE UNIQUE INDEX one_name ON ports (name);
   CREATE MACRO kilos(x, factor := 1000) AS x * factor;
   CREATE MACRO visits_to(p) AS TABLE FROM visits WHERE port = p;
   COPY (SELECT 1 AS knots) TO '${folder}/wind.parquet';
   CREATE VIEW wind AS FROM '${folder}/wind.parquet';
   CREATE VIEW gales AS FROM wind WHERE knots > 33;`,
);
const db = openDuckDb(location);
afterAll(() => db.provider.close());
const compile = (statement) => db.provider.compile(statement, never);

test.each([
  `SELECT kilos(tons), 'low'::tide, berth.quay FROM visits_to('Cork');`,
  'SELECT "Call sign" FROM fleet.crew JOIN test.fleet.ships ON id = ship',
  'SELECT knots FROM gales',
  `INSERT INTO ports VALUES ('Cork') ON CONFLICT DO NOTHING`,
  'UPDATE visits SET tons = $1 WHERE port = $2',
  'CREATE VIEW heavy AS SELECT port FROM visits',
  'CREATE INDEX by_port ON visits (port)',
  'ALTER TABLE visits RENAME tons TO weight',
  'DROP TABLE visits',
  'PIVOT visits ON port, ship USING sum(tons)',
  'WITH a AS (FROM visits), b AS (FROM a) FROM b',
  'WITH unread AS (SELECT tons FROM visits) SELECT 1',
])('passes %s', async (statement) => {
  expect(await compile(statement)).toEqual({ kind: 'passed' });
});

test.each([
  [`SELECT 'é', v.tonns FROM visits v`, 'unknown-column', 'tonns'],
  ['CREATE TABLE t AS WITH unread AS (SELECT weight FROM visits) SELECT 1', 'unknown-column', 'weight'],
  ['CREATE MACRO m(p) AS TABLE SELECT weight FROM visits', 'unknown-column', 'weight'],
  [`COPY (SELECT weight FROM visits) TO 'x.csv'`, 'unknown-column', 'weight'],
  [`COPY visits (port, weight) FROM 'x.csv'`, 'unknown-column', 'weight'],
  [`COPY visit TO 'x.csv'`, 'unknown-table', 'visit'],
  ['FROM visit', 'unknown-table', 'visit'],
  ['SELECT x.port FROM visits', 'unknown-table', 'x'],
  ['SELECT kilo(tons) FROM visits', 'unknown-function', 'kilo'],
  ['SELECT berth.pier FROM visits', 'unknown-column', 'pier'],
  ['SELECT speed FROM gales', 'unknown-column', 'speed'],
  ['UPDATE visits SET weight = 1', 'unknown-column', 'weight'],
  ['INSERT INTO visits (weight) VALUES (1)', 'unknown-column', 'weight'],
  ['SELECT $1, weight FROM visits', 'unknown-column', 'weight'],
  ['SELECT * EXCLUDE (weight) FROM visits', 'unknown-column', 'weight'],
  ['FROM visits JOIN ports USING (port)', 'unknown-column', 'port'],
  ['CREATE VIEW v AS SELECT weight FROM visits', 'unknown-column', 'weight'],
  ['CREATE INDEX i ON visits (weight)', 'unknown-column', 'weight'],
  ['CREATE TABLE t (n INTEGER REFERENCES harbours (id))', 'unknown-table', 'harbours'],
  ['ALTER TABLE visits DROP COLUMN weight', 'unknown-column', 'weight'],
  ['PIVOT visits ON harbour USING sum(tons)', 'unknown-column', 'harbour'],
  ['PIVOT visits ON port USING sum(weight)', 'unknown-column', 'weight'],
  ['PIVOT visits ON port USING sum(tons) GROUP BY vessel', 'unknown-column', 'vessel'],
])('objects to %s', async (statement, cause, name) => {
  const check = await compile(statement);
  expect(check).toMatchObject({ kind: 'failed', cause, name });
  if (check.span) expect(statement.slice(check.span.start, check.span.end)).toBe(name);
});

test.each([
  'SELECT "Cork" FROM (PIVOT visits ON port USING sum(tons))',
  'SELECT (WITH unread AS (SELECT weight FROM visits) SELECT 1)',
  'CREATE MACRO heavier(n) AS TABLE FROM visits WHERE tons > n',
  'CREATE MACRO twice(n) AS kilos(n) * 2',
  `COPY visits (port, tons) FROM '${folder}/in.csv'`,
  `FROM '${folder}/wind.parquet'`,
  `FROM read_parquet('${folder}/wind.parquet')`,
  `EXPORT DATABASE '${folder}/out'`,
  `COPY visits TO '${folder}/out.csv'`,
  'SET threads = 1',
  'SELECT st_point(1, 2)',
])('claims nothing about %s', async (statement) => {
  expect((await compile(statement)).kind).toBe('not-checked');
  expect(readdirSync(folder)).toEqual(['wind.parquet']);
});

test('has no effect on the database, and sees what a tab has just created', async () => {
  const { sql } = await db.tab();
  await compile(`FROM range(nextval('serial'))`);
  await compile('DELETE FROM visits');
  expect((await sql(`SELECT nextval('serial'), count(tons) FROM visits`)).rows).toEqual([['1', '1']]);
  await sql('CREATE TABLE fresh (n INTEGER)');
  expect(await compile('SELECT n FROM fresh')).toEqual({ kind: 'passed' });
});
