import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import * as fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { createDatabase } from '../support/core.ts';
import { scratchDir } from '../support/run.ts';
import { never, openDuckDb } from './support.ts';

const { location } = await createDatabase(
  'duckdb',
  `CREATE TABLE ledger (id INTEGER PRIMARY KEY, at_ TIMESTAMPTZ, "Sum" DOUBLE DEFAULT 1, twice DOUBLE AS ("Sum" * 2));
   CREATE SCHEMA books;
   CREATE TABLE books.shelf (id INTEGER PRIMARY KEY, code VARCHAR UNIQUE);
   CREATE TABLE books.volume (shelf INTEGER NOT NULL REFERENCES books.shelf (id), "Title" VARCHAR);
   CREATE INDEX by_title ON books.volume ("Title");
   COMMENT ON COLUMN books.volume."Title" IS 'As printed';`,
);
const db = openDuckDb(location);
afterAll(() => db.provider.close());

const endless = 'SELECT count(*) FROM range(10_000_000_000_000) WHERE hash(range) = 1';

describe('cells', () => {
  test('are the text that the engine casts each type to', async () => {
    const { sql } = await db.tab();
    const cast = await (await DuckDBInstance.create()).connect();
    const expected = await cast.runAndReadAll('SELECT COLUMNS(*)::VARCHAR FROM test_all_types()');
    expect((await sql('FROM test_all_types()')).rows).toEqual(expected.getRows());
  });

  test('of a RETURNING follow the time zone of the session', async () => {
    const { sql } = await db.tab();
    await sql(`SET TimeZone = 'Asia/Kolkata'`);
    await sql('BEGIN');
    const { columns, rows } = await sql(
      `INSERT INTO ledger VALUES (1, '2031-01-01 00:00Z', 1e22) RETURNING at_, "Sum", NULL, (1, 'a')`,
    );
    expect(rows).toEqual([['2031-01-01 05:30:00+05:30', '1e+22', null, '(1, a)']]);
    expect(columns[1]).toEqual({ name: 'Sum', type: 'DOUBLE', kind: 'number' });
    await sql('ROLLBACK');
  });

  test('keep any text, across chunks and in order', async () => {
    const { sql } = await db.tab();
    const texts = await fc.sample(fc.option(fc.string({ unit: 'binary', maxLength: 80 })), { seed: 7, numRuns: 5000 });
    const { rows } = await sql(`SELECT unnest(from_json($1::VARCHAR, '["VARCHAR"]'))`, {
      parameters: { $1: JSON.stringify(texts) },
    });
    expect(rows.flat()).toEqual(texts);
  });

  test('keep their column names, repeated or not', async () => {
    const { columns, rows } = await (await db.tab()).sql('SELECT 1 AS n, 2 AS n; -- both');
    expect([columns.map(({ name }) => name), rows]).toEqual([['n', 'n'], [['1', '2']]]);
  });

  test('come from PIVOT, PRAGMA, CALL and statements with parameters', async () => {
    const { sql } = await db.tab();
    expect((await sql(`PIVOT (VALUES ('a', 0.5::FLOAT)) t(k, v) ON k USING max(v)`)).rows).toEqual([['0.5']]);
    expect((await sql('PRAGMA table_info(ledger)')).rows[0]).toEqual(['0', 'id', 'INTEGER', 'true', null, 'true']);
    expect((await sql('CALL range(2)')).rows).toEqual([['0'], ['1']]);
    expect((await sql('SELECT ?::DOUBLE, ?', { parameters: { '?1': '3', '?2': null } })).rows).toEqual([['3.0', null]]);
  });
});

describe('a session', () => {
  test('reports the state of its transaction, and a commit that rolled back', async () => {
    const tab = await db.tab();
    await tab.sql('BEGIN');
    expect(tab.transaction).toBe('open');
    expect(await tab.sql('INSERT INTO ledger (id) VALUES (7), (8)')).toMatchObject({ command: 'INSERT', affected: 2 });
    await expect(tab.sql('SELEC 1')).rejects.toMatchObject({ code: 'syntax_error' });
    expect(tab.transaction).toBe('open');
    await expect(tab.sql(`SELECT 'é', nope`)).rejects.toMatchObject({
      code: 'database_error',
      details: { position: 12 },
    });
    expect(tab.transaction).toBe('failed');
    expect((await tab.sql('COMMIT')).command).toBe('ROLLBACK');
    expect(tab.transaction).toBe('idle');
    expect((await tab.sql('FROM ledger')).rows).toEqual([]);
  });

  test('reports a failure that comes late in a stream', async () => {
    const session = await db.tab();
    const late = `SELECT if(range < 900_000, range, error('late')) FROM range(1_000_000)`;
    await expect(session.run(late, { columns() {}, rows() {} }, { signal: never })).rejects.toThrow('late');
  });

  test.each([endless, `CREATE TABLE never AS ${endless}`])('stops %s in the engine', async (statement) => {
    const tab = await db.tab();
    await expect(tab.sql(statement, { signal: AbortSignal.timeout(100) })).rejects.toMatchObject({ code: 'cancelled' });
    // A connection takes no statement while another is running.
    expect((await tab.sql('SELECT 1')).rows).toEqual([['1']]);
  });

  test('keeps its transaction when the reader stops taking rows', async () => {
    const tab = await db.tab();
    await tab.sql('BEGIN');
    await tab.sql('CREATE TEMP TABLE kept AS SELECT 1');
    const sink = { columns() {}, rows: () => Promise.reject(new Error('enough')) };
    await expect(tab.run('FROM range(1_000_000_000)', sink, { signal: never })).rejects.toThrow('enough');
    expect(tab.transaction).toBe('open');
    expect((await tab.sql('FROM kept')).rows).toEqual([['1']]);
  });

  test('is not starved by slow statements in other tabs', async () => {
    const stop = new AbortController();
    const tabs = await Promise.all(Array.from({ length: 5 }, () => db.tab()));
    const slow = Promise.allSettled(tabs.map((tab) => tab.sql('SELECT sleep_ms(60_000)', { signal: stop.signal })));
    expect((await db.provider.getSchema(never)).tables).toHaveLength(3);
    stop.abort();
    await slow;
  });

  test('loads no extension unasked', async () => {
    const { sql } = await db.tab();
    const settings = `SELECT current_setting('autoinstall_known_extensions'), current_setting('autoload_known_extensions')`;
    expect((await sql(settings)).rows).toEqual([['false', 'false']]);
    await expect(sql('SELECT st_point(1, 2)')).rejects.toMatchObject({
      details: { hint: expect.stringContaining('only when you ask') },
    });
  });
});

test('the schema has keys, indexes, comments and generated columns', async () => {
  const [shelf, volume, ledger] = (await db.provider.getSchema(never)).tables;
  expect(shelf).toMatchObject({ schema: 'books', primaryKey: ['id'], indexes: [{ columns: ['code'], unique: true }] });
  expect(volume).toMatchObject({
    columns: [{ name: 'shelf', notNull: true }, { comment: 'As printed' }],
    foreignKeys: [{ columns: ['shelf'], table: { schema: 'books', name: 'shelf' }, references: ['id'] }],
    indexes: [{ name: 'by_title', columns: ['Title'], unique: false }],
  });
  expect(ledger.columns.slice(2)).toEqual([
    { name: 'Sum', type: 'DOUBLE', default: '1' },
    { name: 'twice', type: 'DOUBLE', generated: true },
  ]);
  expect(await db.provider.definition(volume, never)).toMatch(/^CREATE TABLE books.volume.*\n\nCREATE INDEX by_title/);
});

describe('opening', () => {
  test('a mistyped path creates nothing', async () => {
    const path = join(scratchDir(), 'typo.duckdb');
    await using missing = openDuckDb(path);
    await expect(missing.tab()).rejects.toThrow('There is no file');
    expect(existsSync(path)).toBe(false);
  });

  test('a damaged file says so, and is left as it was', async () => {
    const { location: path } = await createDatabase('duckdb', 'CREATE TABLE t AS FROM range(9)');
    const cut = readFileSync(path).subarray(0, 13_000);
    writeFileSync(path, cut);
    await using damaged = openDuckDb(path);
    await expect(damaged.tab()).rejects.toThrow('is damaged');
    expect(readFileSync(path).equals(cut)).toBe(true);
  });

  test('a locked file names its holder, opens once it is free, and is freed on closing', async () => {
    const { location: path } = await createDatabase('duckdb');
    const holder = await DuckDBInstance.create(path);
    await using locked = openDuckDb(path);
    await expect(locked.tab()).rejects.toThrow(`(PID ${process.pid})`);
    holder.closeSync();
    await (await locked.tab()).sql('CREATE TABLE t (n INTEGER)');
    await locked.provider.close();
    expect(existsSync(`${path}.wal`)).toBe(false);
    (await DuckDBInstance.create(path)).closeSync();
  });

  test('a second connection to a file shares it, and leaves it open', async () => {
    const tab = await db.tab();
    const second = openDuckDb(location);
    expect((await second.read('SELECT count(*) FROM ledger')).rows).toEqual([['0']]);
    await second.provider.close();
    expect((await tab.sql('SELECT 1')).rows).toEqual([['1']]);
  });
});
