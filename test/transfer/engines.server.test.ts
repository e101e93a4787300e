import { readFileSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { exportFormats } from '#shared/transfer.ts';
import { createDatabase } from '../support/core.ts';
import { testStudio } from '../support/studio.ts';
import { exportFile, fileOf, importFile } from './support.ts';

const studio = testStudio();
const { core } = studio;
afterAll(() => studio[Symbol.asyncDispose]());

async function open(engine, script = '') {
  const { location } = await createDatabase(engine, script);
  const { id } = await studio.api.connections.open({ target: location });
  const { target } = studio.on(id);
  return {
    target,
    table: (schema, name) => ({ connectionId: id, table: { schema, name } }),
    rows: async (text) => (await core.run(target, text)).rows,
  };
}

const prices = fileOf(
  'prices.csv',
  'id;zip;price;sold;ok\n9007199254740993;01234;1.234,56;15.03.2031;TRUE\n2;"";;;false\n',
);

const engines = {
  postgres: {
    schema: 'public',
    types: ['bigint', 'text', 'numeric', 'date', 'boolean'],
    truth: ['t', 'f'],
    columns:
      'n bigint, exact numeric, ratio float8, note text, ok boolean, at timestamptz, doc json, bytes bytea, list int[], span interval',
    values: String.raw`(-9223372036854775808, 12345678901234567890.10, 'NaN', E' "a",\n=b\\', true, '2031-01-02 03:04:05.678901+00', '{"n": 1.50}', '\x00ff', '{1,NULL}', '1 mon'),
      (2, 0.25, 1e-300, '', false, 'infinity', '"text"', '\x', '{}', '-1 day')`,
  },
  sqlite: {
    schema: 'main',
    types: ['INTEGER', 'TEXT', 'REAL', 'DATE', 'BOOLEAN'],
    truth: ['1', '0'],
    columns: 'n INTEGER, ratio REAL, note TEXT, ok BOOLEAN, at DATETIME, bytes BLOB',
    values: `(-9223372036854775808, 0.1, ' "a",' || char(10) || '007', 1, '2031-01-02T03:04:05Z', X'00FF'), (2, 9e999, '', 0, '2031-01-02T03:04:06Z', X'')`,
  },
  duckdb: {
    schema: 'main',
    types: ['BIGINT', 'VARCHAR', 'DECIMAL(18,2)', 'DATE', 'BOOLEAN'],
    truth: ['true', 'false'],
    columns:
      'n HUGEINT, exact DECIMAL(38,10), ratio FLOAT, note VARCHAR, at_ TIMESTAMP_NS, doc JSON, bytes BLOB, list VARCHAR[], span INTERVAL',
    values: String.raw`(170141183460469231731687303715884105727, 1234567890123456789012345678.5, 0.1, ' "a",' || chr(0), '2031-01-02 03:04:05.123456789', '{"n": 1.50}', '\x00\xFF', ['a,b', NULL, ''], '-1 day'),
      (2, 0, 'nan', '', 'infinity', '[]', '', [], '1 microsecond')`,
  },
};

describe.each(Object.entries(engines))('%s', (engine, { schema, types, truth, columns, values }) => {
  test('takes a file into a new table, with exact types', async () => {
    const { target, rows } = await open(engine);
    const { destinations, affected } = await importFile(core, target, prices, 'Price list');
    expect([destinations.map(({ type }) => type), affected]).toEqual([types, 2]);
    expect(await rows('SELECT * FROM "Price list" ORDER BY id DESC')).toEqual([
      ['9007199254740993', '01234', '1234.56', '2031-03-15', truth[0]],
      ['2', '', null, null, truth[1]],
    ]);
  });

  test('names a refused row by its line, and keeps nothing', async () => {
    const { target, rows } = await open(engine, 'CREATE TABLE codes (id INTEGER PRIMARY KEY, code TEXT)');
    const lines = Array.from({ length: 2100 }, (_, id) => `1.50,${id}\n`).join('');
    const failing = (last) => importFile(core, target, fileOf('codes.csv', `Code,ID\n\n${lines}${last}\n`), 'CODES');
    await expect(failing('x,5')).rejects.toThrow(/^Line 2103: .*(unique|duplicate)/is);
    await expect(failing('x,many')).rejects.toThrow(/^Line 2103: .*many/s);
    expect(await rows('SELECT count(*) FROM codes')).toEqual([['0']]);
    await failing('');
    expect(await rows('SELECT count(*), max(code) FROM codes')).toEqual([['2100', '1.50']]);
  });

  test('exports a table without rows in each format', async () => {
    const { target, table } = await open(engine, `CREATE TABLE source (${columns})`);
    const paths = {};
    for (const format of exportFormats)
      paths[format] = (await exportFile(studio, table(schema, 'source'), format)).path;
    const { destinations, affected } = await importFile(core, target, paths.parquet, 'back');
    expect([destinations.length, affected]).toEqual([columns.split(', ').length, 0]);
  });

  test('does not take endless dates for numbers', async () => {
    const { target, rows } = await open(engine);
    await importFile(core, target, fileOf('ends.csv', 'id,ends\n1,infinity\n2,-infinity\n'), 'ends');
    expect(await rows('SELECT ends FROM ends ORDER BY id')).toEqual([['infinity'], ['-infinity']]);
  });

  test('gets every value back from each format', async () => {
    const nulls = columns.split(', ').map((_, index) => (index === 0 ? '3' : 'NULL'));
    const { target, rows, table } = await open(
      engine,
      `CREATE TABLE source (${columns}); CREATE TABLE back (${columns}); INSERT INTO source VALUES ${values}, (${nulls})`,
    );
    for (const format of ['csv-exact', 'json', 'jsonl', 'parquet', 'sql']) {
      const { path } = await exportFile(studio, table(schema, 'source'), format, { name: 'back' });
      if (format === 'sql') await rows(readFileSync(path, 'utf8'));
      else await importFile(core, target, path, 'back');
      expect(await rows('SELECT * FROM back'), format).toEqual(await rows('SELECT * FROM source'));
      await rows('DELETE FROM back');
    }
  });
});

test.each(['postgres', 'duckdb'])('%s is not left to round or reorder a value', async (engine) => {
  const { target } = await open(engine, 'CREATE TABLE t (n INTEGER, price NUMERIC(5,2), day DATE)');
  const load = (row) => importFile(core, target, fileOf('t.csv', `n,price,day\n${row}\n`), 't');
  await expect(load('1.5,,')).rejects.toThrow(/^Line 2: n has "1.5", which .* would round/);
  await expect(load(',0.125,')).rejects.toThrow('would round');
  await expect(load(',,1/2/31')).rejects.toThrow('is not a date');
  await expect(load(',,2031-01-02 10:00')).rejects.toThrow('would drop');
  await expect(load(',,01/02/2031')).rejects.toThrow('Is that 1 February');
  expect((await load('1.0,0.500,2031-01-02 00:00')).affected).toBe(1);
});

describe('MongoDB', () => {
  const find = (collection) => JSON.stringify({ collection, operation: 'find' });
  const documents = `{"_id":{"$numberLong":"9007199254740993"},"2":{"$numberDouble":"1.0"},"on":{"$date":{"$numberLong":"0"}},"deep":{"d":{"$numberDecimal":"1.50"}}},
    {"_id":{"$numberInt":"2"},"note":"=1+1"}`;
  const script = `{"collection":"source","operation":"insertMany","documents":[${documents}]}`;

  test('gets documents back with their types and key order', async () => {
    const { target, rows, table } = await open('mongodb', script);
    for (const format of ['json', 'jsonl']) {
      await importFile(core, target, (await exportFile(studio, table('', 'source'), format)).path, format);
      expect(await rows(find(format))).toEqual(await rows(find('source')));
    }
  });

  test('exports the fields of all documents as columns', async () => {
    const { table } = await open('mongodb', script);
    expect(readFileSync((await exportFile(studio, table('', 'source'), 'csv-exact')).path, 'utf8')).toBe(
      '_id,2,on,deep,note\n9007199254740993,1.0,1970-01-01T00:00:00.000Z,"{""d"":{""$numberDecimal"":""1.50""}}",\n2,,,,=1+1\n',
    );
    expect((await exportFile(studio, table('', 'source'), 'parquet')).notes).toEqual([]);
  });

  test('takes CSV as typed fields', async () => {
    const { target, rows } = await open('mongodb');
    await importFile(core, target, prices, 'prices');
    expect(JSON.parse((await rows(find('prices')))[0][0])).toMatchObject({
      id: { $numberLong: '9007199254740993' },
      zip: '01234',
      price: { $numberDouble: '1234.56' },
      sold: { $date: { $numberLong: String(Date.UTC(2031, 2, 15)) } },
      ok: true,
    });
  });

  test('names a refused document, and says how many stay', async () => {
    const { target } = await open('mongodb');
    const load = (content) => importFile(core, target, fileOf('d.jsonl', content), 'd');
    await expect(load('{"_id":1}\n\n{"_id":2}\n{"_id":1}\n')).rejects.toMatchObject({
      message: expect.stringMatching(/^Line 4 .*duplicate key/),
      details: { hint: expect.stringMatching(/^2 of the documents/) },
    });
    await expect(load('{"a":1}\n{"a":{"b":1,"b":2}}')).rejects.toThrow(/^Line 2 .*twice/);
    await expect(load('{"a":1}\n{"_id":{"$oid":"x"}}')).rejects.toThrow(/^Line 2 /);
  });
});
