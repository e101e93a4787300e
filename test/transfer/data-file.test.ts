import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { connect, createInstance } from '#main/providers/duckdb/connection.ts';
import { CsvSplitter } from '#main/providers/duckdb/data-file/csv-records.ts';
import { DataFile } from '#main/providers/duckdb/data-file/data-file.ts';
import { JsonSplitter } from '#main/providers/duckdb/data-file/json-records.ts';
import { csvExact } from '#main/transfer/formats/csv.ts';
import { encodeRows } from '#main/providers/row-batch.ts';
import { never, openDuckDb } from '../duckdb/support.ts';
import { scratchDir } from '../support/run.ts';
import { fileOf } from './support.ts';

const connection = await connect(await createInstance(':memory:'));

async function read(content, { name = 'data.csv', ...choices } = {}) {
  const file = await DataFile.open({
    ...choices,
    path: fileOf(name, content),
    scratch: scratchDir(),
    connection,
    signal: never,
  });
  const { columns, questions, notes } = await file.read(choices);
  const result = await connection.runAndReadAll(
    `SELECT ${columns.map(({ text }) => text).join()} FROM ${file.source.from}`,
  );
  expect(result.currentRowCount).toBe(file.source.rowCount);
  const table = { columns: columns.map((column) => `${column.name} ${column.type}`), rows: result.getRows() };
  return { table, questions, notes: [...notes, ...columns.flatMap(({ note }) => note ?? [])] };
}

const clean = 'item,zip,price,sold\n"Käse, alt",01234,1234.50,2031-03-15\nTea,90210,-7.25,2031-01-02\nSalt,,0.75,\n';
const expected = {
  columns: ['item text', 'zip text', 'price decimal', 'sold date'],
  rows: [
    ['Käse, alt', '01234', '1234.50', '2031-03-15'],
    ['Tea', '90210', '-7.25', '2031-01-02'],
    ['Salt', null, '0.75', null],
  ],
};

describe('CSV', () => {
  test.each(
    Object.entries({
      'no change': clean,
      'a byte order mark and Windows line ends': `\ufeff${clean.replaceAll('\n', '\r\n')}`,
      'old Mac line ends': clean.replaceAll('\n', '\r'),
      'mixed line ends': clean.replace('\n', '\r\n'),
      'semicolons, decimal commas and dotted dates':
        'item;zip;price;sold\nKäse, alt;01234;1.234,50;15.03.2031\nTea;90210;-7,25;02.01.2031\nSalt;;0,75;\n',
      'thousands commas and month-first dates': clean
        .replace('1234.50,2031-03-15', '"1,234.50",3/15/2031')
        .replace('2031-01-02', '1/2/2031'),
      'a loss in brackets': clean.replace('-7.25', '(7.25)'),
      'a trailing minus': clean.replace('-7.25', '7.25-'),
      'a title': `Stock, spring\n\n${clean}`,
      'a padded title': `Stock,,,\n,,,\n${clean}`,
      'a separator line': `sep=,\n${clean}`,
      'empty rows': `${clean.replace('Tea', '\n  \n,,,\nTea')},,,\n\n`,
      'an empty last column': clean.replaceAll('\n', ',\n'),
      'a totals row': `${clean}Total,,1228.00,\n`,
      'a space after each comma':
        'item, zip, price, sold\n"Käse, alt", 01234, 1234.50, 2031-03-15\nTea, 90210, -7.25, 2031-01-02\nSalt, , 0.75, \n',
      'every field quoted': [expected.columns.map((it) => it.split(' ')[0]), ...expected.rows]
        .map((row) => row.map((cell) => `"${cell ?? ''}"`).join())
        .join('\n'),
    }),
  )('with %s gives the same table', async (_, content) => {
    expect((await read(content)).table).toEqual(expected);
  });

  test('may be compressed, or in an encoding that the person names', async () => {
    expect((await read(gzipSync(clean), { name: 'data.csv.gz' })).table).toEqual(expected);
    await expect(read(Buffer.from(clean, 'latin1'))).rejects.toThrow('not in the UTF-8 encoding');
    expect((await read(Buffer.from(clean, 'latin1'), { encoding: 'windows-1252' })).table).toEqual(expected);
    expect((await read(Buffer.from(`\ufeff${clean}`, 'utf16le'), { encoding: 'utf-16' })).table).toEqual(expected);
  });

  test.each([
    [['9223372036854775807', '-1'], 'integer'],
    [['+4712345678'], 'text'],
    [['0.1234567890123456789012', '1'], 'decimal'],
    [['1e+20', '0.14285714285714285', 'nan'], 'double'],
    [['1.00000000000000000001e+20'], 'text'],
    [['-0', '1'], 'double'],
    [['-0.5', '1'], 'decimal'],
    [['(1)', '2-'], 'text'],
    [['12E3'], 'text'],
    [['1.234'], 'decimal'],
    [['2031-02-30'], 'text'],
    [['1/31/55'], 'text'],
    [['2031-01-02 03:04:05.123456789'], 'text'],
    [['2031-01-02 03:04:05.5+00'], 'timestamptz'],
    [['f', 'm'], 'text'],
  ])('keeps %j whole, as %s', async (values, type) => {
    const { table } = await read(`value,n\n${values.map((value) => `${value},x`).join('\n')}`);
    expect([table.columns[0], table.rows.map(([value]) => value)]).toEqual([`value ${type}`, values]);
  });

  test('takes a type from every row, not from the first ones', async () => {
    const { table, notes } = await read(`a,b,c\n${'1,1,\n'.repeat(30_000)}1.5,n/a,7\n`);
    expect(table.columns).toEqual(['a decimal', 'b text', 'c integer']);
    expect(notes).toEqual(['Line 30002 has "n/a" in b, so that column is text.']);
  });

  test('asks about a date or a number that can be read in two ways', async () => {
    const content = 'day;size\n01/01/2031;5\n01/02/2031;1.234\n';
    const { table, questions } = await read(content);
    expect(table.columns).toEqual(['day text', 'size text']);
    expect(questions.map(({ message }) => message)).toEqual([
      'Line 3 has "01/02/2031" in day. Is that 1 February 2031, or 2 January 2031?',
      'Line 3 has "1.234" in size. Is that 1.234, a fraction, or 1234, a whole number?',
    ]);
    expect((await read(content, { dates: 'mdy', decimal: 'comma' })).table.rows[1]).toEqual(['2031-01-02', '1234']);
  });

  test('lets one column settle the convention of another', async () => {
    const { table } = await read('a;b;c;d\n01/02/2031;25/12/2031;1.234;2,5\n');
    expect(table.rows).toEqual([['2031-02-01', '2031-12-25', '1234', '2.5']]);
  });

  test.each([
    ['1,Ada\n2,Bo\n', ['column_1 integer', 'column_2 text'], 2],
    ['land,2030,2031\nPeru,1,2\n', ['land text', '2030 integer', '2031 integer'], 1],
    [',id,ID\n0,1,2\n', ['column_1 integer', 'id integer', 'ID_2 integer'], 1],
    ['tags\na;b\nc;d\n', ['tags text'], 2],
    ['price\n1,5\n2,25\n', ['price decimal'], 2],
    ['a,b\n', ['a text', 'b text'], 0],
  ])('finds the columns of %j', async (content, columns, rowCount) => {
    const { table } = await read(content);
    expect([table.columns, table.rows.length]).toEqual([columns, rowCount]);
  });

  test.each([
    ['a,b\n1,"two\nlines"\n2,x\n3,y,z\n', {}, 'Line 5 has 3 values, but the table has 2 columns'],
    ['a,b\n1,x\n2,y\n3\n', {}, 'Line 4 has 1 value'],
    ['a,b\n1,x\n2,"open\n3,y\n', {}, 'Line 3 has a quote that is never closed'],
    ['a,b\n1,x,y\n2,x,y\n', {}, 'Line 2 has 3 values'],
    [
      'a,b\n\n1,x\n1.5,y\n',
      { types: [{ column: 'a', type: 'integer' }] },
      'Line 4 has "1.5" in a, which is not a whole number',
    ],
    ['', {}, 'empty'],
  ])('names what is wrong with %j', async (content, choices, message) => {
    await expect(read(content, choices)).rejects.toThrow(message);
  });

  test('takes a cell of several megabytes', async () => {
    const long = 'x'.repeat(3_000_000);
    expect((await read(`a,b\n1,y\n2,${long}\n`)).table.rows[1][1]).toHaveLength(long.length);
  });

  test('gives back any text that the exact format wrote', async () => {
    const cell = fc.option(fc.string({ unit: fc.constantFrom(...'a1 ,;"\n\r\t\\é\0') }));
    const columns = ['id', 'a', 'b'].map((name) => ({ name, type: '', kind: 'text' }));
    const returns = async (pairs) => {
      const rows = pairs.map((pair, id) => [String(id), ...pair]);
      const encoder = csvExact(columns);
      const content = Buffer.concat([encoder.head, encoder.rows(encodeRows(rows, 3))]);
      const types = ['a', 'b'].map((column) => ({ column, type: 'text' }));
      expect((await read(content, { types })).table.rows).toEqual(rows);
    };
    await fc.assert(fc.asyncProperty(fc.array(fc.tuple(cell, cell), { minLength: 1 }), returns), {
      seed: 5,
      numRuns: 60,
    });
  });
});

describe('JSON', () => {
  const records = [
    '{"n": 0.1234567890123456789012, "code": "12", "on": "2031-01-02", "deep": {"x": 1.50}}',
    '{"code": "a\\u00e9\\t", "n": null, "more": true}',
  ];
  const table = {
    columns: ['n decimal', 'code text', 'on date', 'deep json', 'more boolean'],
    rows: [
      ['0.1234567890123456789012', '12', '2031-01-02', '{"x": 1.50}', null],
      [null, 'aé\t', null, null, 'true'],
    ],
  };

  test.each([`[${records.join()}]`, `\ufeff${records.join('\r\n\r\n')}`, `// note\n[\n${records.join(',\n')},\n]\n`])(
    'keeps every digit of %j',
    async (content) => expect((await read(content, { name: 'data.json' })).table).toEqual(table),
  );

  test('keeps a repeated key inside a value', async () => {
    expect((await read('{"a": {"b": 1, "b": 2}}', { name: 'data.jsonl' })).table.rows).toEqual([['{"b": 1, "b": 2}']]);
  });

  test.each([
    ['{"a":1}\n{"a":2}\n{"a":x}\n', 'Line 3: This is not valid JSON'],
    ['[{"a":1},\n7]', 'Line 2 has "7]" where a JSON object should begin'],
    ['[{"a":1},', 'ends before its array is closed'],
    ['{"a":1}\n{"a":', 'Line 2'],
    ['{"a":1,"a":2}', 'twice'],
  ])('names what is wrong with %j', async (content, message) => {
    await expect(read(content, { name: 'data.jsonl' })).rejects.toThrow(message);
  });
});

test('records are the same wherever the text is cut', async () => {
  const inTwo = (splitter, text, at) => {
    const first = splitter.take(text.slice(0, at), false);
    return [...first.records, ...splitter.take(text.slice(first.used), true).records];
  };
  const csv = fc.string({ unit: fc.constantFrom(...'a, "\r\n') });
  const json = fc
    .array(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 })), { maxLength: 3 })
    .map((it) => JSON.stringify(it, null, 1).replaceAll('\n', '\r\n'));
  const agree = (make) => (text, at) =>
    void expect(inTwo(make(), text, at % (text.length + 1))).toEqual(inTwo(make(), text, 0));
  await fc.assert(
    fc.asyncProperty(csv, fc.nat(), async (...input) => agree(() => new CsvSplitter(','))(...input)),
    { seed: 1, numRuns: 500 },
  );
  await fc.assert(
    fc.asyncProperty(json, fc.nat(), async (...input) => agree(() => new JsonSplitter('a.json'))(...input)),
    { seed: 1, numRuns: 300 },
  );
});

test('a file as a target is a view that follows the file, under the read-only profile too', async () => {
  const folder = join(scratchDir(), 'q[1] year=7');
  mkdirSync(folder);
  const path = join(folder, 'Stock 2031.csv');
  writeFileSync(path, `Stock\n\n${clean}`);
  await using db = openDuckDb(path);
  expect((await db.provider.getSchema(never)).tables).toMatchObject([{ name: 'stock_2031', kind: 'view' }]);
  expect(await db.read('FROM stock_2031')).toMatchObject({
    rows: expected.rows,
    notices: [expect.stringContaining('line 3')],
  });
  expect(await db.provider.compile('SELECT cost FROM stock_2031', never)).toMatchObject({
    kind: 'failed',
    name: 'cost',
  });
  const withheld = [{ schema: 'main', table: 'stock_2031', column: 'price' }];
  await expect(db.read('SELECT max(price) FROM stock_2031', { withheld })).rejects.toThrow('withheld');

  writeFileSync(path, 'price\n0.125\n');
  const { sql } = await db.tab();
  expect((await sql('FROM stock_2031')).rows).toEqual([['0.125']]);
  expect((await sql('CREATE TABLE t AS SELECT 1')).notices).toEqual([expect.stringContaining('in memory')]);
  expect(readFileSync(path, 'utf8')).toBe('price\n0.125\n');
});
