import { describe, expect, test } from 'vitest';
import { fields, tableStudio, update } from './support.ts';

describe.each(['sqlite', 'postgres', 'duckdb'] as const)('%s', (engine) => {
  const items = `
    CREATE TABLE "Odd. ""Items?" (id bigint, part text, "order" integer, note text,
      twice integer GENERATED ALWAYS AS ("order" * 2) ${engine === 'duckdb' ? 'VIRTUAL' : 'STORED'}, PRIMARY KEY (id, part));
    INSERT INTO "Odd. ""Items?" (id, part, "order", note) VALUES
      (9007199254740993, 'a', 10, 'École 50%'), (9007199254740992, 'a', 9, ''), (9007199254740993, 'b', 9, NULL), (1, 'a', 100, 'it''s \\ [x]');
    CREATE TABLE loose (a integer);
    CREATE VIEW seen AS SELECT * FROM loose;
    INSERT INTO loose VALUES (1), (1)`;
  const table = 'Odd. "Items?';
  const quoted = '"Odd. ""Items?"';

  test('the engine sorts by type, breaks ties by key, and filters every row', async () => {
    const { open } = await tableStudio(engine, items);
    const sort = { column: 'order', descending: false };
    const first = await open(table, { sort, limit: 3 });
    expect(first.values.map((row) => row.slice(0, 3).join())).toEqual([
      '9007199254740992,a,9',
      '9007199254740993,b,9',
      '9007199254740993,a,10',
    ]);
    expect([first.more, await first.count(), (await open(table, { limit: 4 })).more]).toEqual([true, 4, false]);

    for (const [column, operator, value, orders] of [
      ['id', '=', '9007199254740992', '9'],
      ['order', '>', '9.5', '10,100'],
      ['order', '!=', '9', '10,100'],
      ['note', '=', '', '9'],
      ['note', 'null', '', '9'],
      ['note', 'contains', '%', '10'],
      ['note', 'contains', "'S \\ [", '100'],
      ['note', '=', "' OR true; --", ''],
      [undefined, 'contains', '200', '100'],
      // A server in the C locale folds only ASCII.
      [undefined, 'contains', engine === 'postgres' ? 'COLE' : 'éCOLE', '10'],
    ]) {
      const found = await open(table, { sort, filters: [{ column, operator, value }] });
      expect(found.values.map((row) => row[2]).join(), `${column} ${operator} ${value}`).toBe(orders);
    }
  });

  test('changes go by the whole exact key, write only edited cells, and keep NULL apart from empty', async () => {
    const { open, apply, run } = await tableStudio(engine, items);
    const [one, lower, upper, other] = (await open(table)).rows;
    await run(`UPDATE ${quoted} SET "order" = 11 WHERE "order" = 10`);
    const outcome = await apply(
      table,
      { before: one },
      update(upper, { note: null }),
      update(other, { note: '' }),
      update(lower, { id: '2', note: "a'\\b" }),
      {
        after: fields({ id: '1', part: 'NULL' }),
      },
    );
    expect(outcome).toMatchObject({ applied: 5 });
    expect(outcome.statements.join()).not.toContain('twice');
    expect((await open(table)).values).toEqual([
      ['1', 'NULL', null, null, null],
      ['2', 'a', '9', "a'\\b", '18'],
      ['9007199254740993', 'a', '11', null, '22'],
      ['9007199254740993', 'b', '9', '', '18'],
    ]);
  });

  test('a concurrent change is reported, and everything is rolled back', async () => {
    const { open, apply, run } = await tableStudio(engine, items);
    const { rows } = await open(table);
    await run(`UPDATE ${quoted} SET note = 'école 50%' WHERE "order" = 10`);
    const { values } = await open(table);
    for (const stale of [update(rows[2], { note: 'mine' }), { before: rows[2] }]) {
      expect(await apply(table, update(rows[0], { note: 'first' }), stale)).toMatchObject({
        applied: 0,
        failed: 1,
        error: { code: 'conflict', message: 'Change 2 of 2: The row was changed or deleted after you read it.' },
      });
    }
    expect(
      await apply(table, { before: rows[0] }, { after: fields({ id: rows[1][0].value, part: 'a' }) }),
    ).toMatchObject({ applied: 0, error: { code: 'database_error' } });
    expect((await open(table)).values).toEqual(values);
  });

  test('refuses what it cannot do safely, and says why', async () => {
    const { api, on, open, apply } = await tableStudio(engine, items);
    const [row] = (await open(table)).rows;
    await expect(apply('loose', { before: (await open('loose')).rows[0] })).rejects.toThrow('no primary key');
    await expect(apply('seen', { after: [] })).rejects.toThrow('A view cannot be edited');
    await expect(apply(table, update(row, { twice: '4' }))).rejects.toThrow('twice is generated');
    await expect(apply(table, update(row, { order: '1; DROP TABLE loose' }))).rejects.toThrow('takes a');
    await expect(apply(table, update(row, { order: '1.5' }))).rejects.toThrow('takes a whole number');
    await expect(
      api.tables.apply({ ...on(table), changes: [{ before: row }], statements: ['SELECT 1'] }),
    ).rejects.toThrow('no longer the statements');
  });

  test('a read-only connection browses, and does not edit', async () => {
    const { open, apply } = await tableStudio(engine, items, { readOnly: true });
    const { rows } = await open(table, { filters: [{ operator: 'contains', value: 'cole' }] });
    await expect(apply(table, { before: rows[0] })).rejects.toThrow('read-only');
  });
});

test.each([
  [
    'postgres',
    `real '0.1'|double precision 'NaN'|numeric '12345678901234567890.120'|boolean 't'|char(4) 'a'|inet '10.0.0.1'|json '{"n":  9007199254740993}'|bytea '\\x00ff'|timestamptz '2024-03-10 02:30:00.000417+02'|interval '1 mon'|integer[] '{1,NULL}'|point '(1,2)'|money '1.5'|xml '<a/>'`,
  ],
  [
    'duckdb',
    `FLOAT '0.1'|DOUBLE 'nan'|HUGEINT '170141183460469231731687303715884105727'|DECIMAL(38,20) '1.00000000000000000001'|BOOLEAN 'true'|JSON '{"n":  9007199254740993}'|BLOB '\\x00\\xFF'|TIMESTAMP_NS '2024-03-10 02:30:00.000417001'|TIMESTAMPTZ '2024-03-10 02:30:00+02'|DATE 'infinity'|INTEGER[] '[1, NULL]'|STRUCT(a TEXT) '{a: x y}'|INTERVAL '1 month'`,
  ],
] as const)('%s: a value of any type is written as typed, and found again', async (engine, list) => {
  const columns = list.split('|').map((entry, at) => ({
    name: `c${at}`,
    type: entry.slice(0, entry.indexOf(" '")),
    literal: entry.slice(entry.indexOf(" '")),
  }));
  const { open, apply } = await tableStudio(
    engine,
    `CREATE TABLE t (id integer PRIMARY KEY, ${columns.map(({ name, type }) => `${name} ${type}`).join()});
     INSERT INTO t VALUES (1, ${columns.map(({ literal }) => literal).join()}); INSERT INTO t (id) VALUES (2)`,
  );
  const { rows, values } = await open('t');
  expect(await apply('t', { before: rows[1], after: rows[0].slice(1) }, { before: rows[0] })).toMatchObject({
    applied: 2,
  });
  for (const { name } of columns) {
    const filters = [{ column: name, operator: '=', value: rows[0].find((field) => field.name === name).value }];
    const found = await open('t', { sort: { column: name, descending: true }, filters });
    expect(found.values, name).toEqual([['2', ...values[0].slice(1)]]);
  }
});

test('postgres: a key that matches two rows changes neither', async () => {
  const { open, apply, run } = await tableStudio(
    'postgres',
    'CREATE TABLE t (id int PRIMARY KEY, v int); CREATE TABLE heir () INHERITS (t); INSERT INTO t VALUES (1, 1); INSERT INTO heir VALUES (1, 1)',
  );
  expect((await apply('t', update((await open('t')).rows[0], { v: '2' }))).error.message).toBe(
    'The statement matched 2 rows, not one.',
  );
  expect(await run('SELECT sum(v) FROM t')).toEqual([['2']]);
});

test('sqlite: each value keeps its storage class, and a NULL key is refused', async () => {
  const { open, apply, run } = await tableStudio(
    'sqlite',
    `CREATE TABLE t (k PRIMARY KEY, v, n INTEGER, word TEXT COLLATE NOCASE DEFAULT 'a');
     INSERT INTO t (k, v) VALUES (NULL, 0), (1, 1), (2.5, 1.0 / 3), ('1', '1'), ('X''01''', 'a' || char(0) || 'b'), (x'01', x'00')`,
  );
  const [keyless, ...rows] = (await open('t')).rows;
  const typed = ['9007199254740993', '2', '2', "X'02'", "X'02'"];
  expect(await apply('t', ...rows.map((row, at) => update(row, { v: typed[at], n: '7' })))).toMatchObject({
    applied: 5,
  });
  expect((await run('SELECT quote(v) || typeof(n) FROM t WHERE k NOT NULL ORDER BY k')).flat()).toEqual(
    ['9007199254740993', '2.0', "'2'", "'X''02'''", "X'02'"].map((value) => `${value}integer`),
  );
  await expect(apply('t', { before: keyless })).rejects.toThrow('is NULL');
  await run("UPDATE t SET word = 'A'");
  expect((await apply('t', update(rows[0], { word: 'b' }))).error.code).toBe('conflict');
  expect((await open('t', { filters: [{ column: 'k', operator: '=', value: '1' }] })).rows).toHaveLength(2);
});

test('sqlite: a table of 1,500 columns opens and is searched', async () => {
  const columns = Array.from({ length: 1500 }, (_, at) => `c${at}`);
  const { open } = await tableStudio(
    'sqlite',
    `CREATE TABLE t (id INTEGER PRIMARY KEY, ${columns.join()}); INSERT INTO t (c1499) VALUES ('last'), (NULL)`,
  );
  expect(
    (await open('t', { filters: [{ operator: 'contains', value: 'las' }] })).rows.map((row) => row.at(-1)),
  ).toEqual([{ name: 'c1499', value: 'last', storage: 't' }]);
});
