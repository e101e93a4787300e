import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createPostgresDatabase, until } from '../support/servers.ts';
import { connect, openSession, providerFor, read, signal } from './support.ts';

const fixture = `
  CREATE TABLE member (id int PRIMARY KEY, name text, phone text, digits int GENERATED ALWAYS AS (length(phone)) STORED);
  CREATE TABLE loan (id serial, member_id int, phone text);
  CREATE TABLE honorary () INHERITS (member);
  INSERT INTO member VALUES (1, 'Ines', '555-0101'), (2, 'Omar', '555-0102');
  INSERT INTO loan (member_id, phone) VALUES (1, 'desk');
  CREATE VIEW directory (who, number) AS SELECT name, phone FROM member;
  CREATE VIEW directory_again AS SELECT * FROM directory;
  CREATE VIEW callers AS SELECT name FROM member WHERE phone LIKE '555%';
  CREATE VIEW packed AS SELECT id, to_json(m) AS everything FROM member m;
  CREATE MATERIALIZED VIEW frozen AS SELECT id, phone AS p FROM member;
  CREATE FUNCTION phone_of(int) RETURNS text LANGUAGE sql AS 'SELECT phone FROM member WHERE id = $1';
  CREATE FUNCTION doubled(n int) RETURNS int LANGUAGE sql RETURN n * 2;
  CREATE FUNCTION standing(who int) RETURNS text LANGUAGE plpgsql AS $$
    DECLARE loans int; l loan%ROWTYPE; k loan.id%TYPE;
    BEGIN
      SELECT count(*) INTO loans FROM loan WHERE member_id = who;
      loans := doubled(loans);
      IF loans > 0 THEN RETURN 'borrowing'; END IF;
      RETURN 'clear';
    EXCEPTION WHEN others THEN RETURN 'unknown';
    END $$;

  CREATE FUNCTION hold(int) RETURNS boolean LANGUAGE sql IMMUTABLE AS 'SELECT pg_try_advisory_lock($1)';
  CREATE FUNCTION hold_row(loan) RETURNS boolean LANGUAGE sql AS 'SELECT hold(1)';
  CREATE FUNCTION hold_two(int, int) RETURNS int LANGUAGE sql BEGIN ATOMIC SELECT hold($1)::int; END;
  CREATE FUNCTION by_default(b boolean DEFAULT hold(1)) RETURNS boolean LANGUAGE sql AS 'SELECT $1';
  CREATE FUNCTION assigned() RETURNS boolean LANGUAGE plpgsql AS 'DECLARE b boolean; BEGIN b := hold(1); RETURN b; END';
  CREATE FUNCTION dynamic() RETURNS void LANGUAGE plpgsql AS $$BEGIN EXECUTE 'SELECT hold(1)'; END$$;
  CREATE FUNCTION stubborn() RETURNS void LANGUAGE plpgsql AS 'BEGIN NULL; EXCEPTION WHEN query_canceled THEN NULL; END';
  CREATE FUNCTION renamed(bigint) RETURNS boolean LANGUAGE internal STABLE STRICT AS 'pg_try_advisory_lock_int8';
  CREATE FUNCTION "json_scalar"(int) RETURNS boolean LANGUAGE sql AS 'SELECT hold(1)';
  CREATE SCHEMA elsewhere;
  CREATE FUNCTION elsewhere.tucked() RETURNS boolean LANGUAGE sql AS 'SELECT public.hold(1)';
  CREATE FUNCTION detour() RETURNS boolean LANGUAGE sql SET search_path = elsewhere AS 'SELECT tucked()';
  CREATE OPERATOR @@@@ (LEFTARG = int, RIGHTARG = int, FUNCTION = hold_two);
  CREATE AGGREGATE hold_each(int) (SFUNC = hold_two, STYPE = int, INITCOND = 1);
  CREATE DOMAIN held AS int CHECK (hold(VALUE));
  CREATE TYPE wrapper AS (inside held);
  CREATE FUNCTION declared() RETURNS int LANGUAGE plpgsql AS 'DECLARE h held := 1; BEGIN RETURN h; END';
  CREATE TYPE flag AS ENUM ('up');
  CREATE FUNCTION flag_number(flag) RETURNS int LANGUAGE sql AS 'SELECT hold(1)::int';
  CREATE CAST (flag AS int) WITH FUNCTION flag_number AS IMPLICIT;
  CREATE TABLE mast AS SELECT 'up'::flag AS f;
  CREATE VIEW holding AS SELECT hold(1);
  CREATE FOREIGN DATA WRAPPER nothing;
  CREATE SERVER far FOREIGN DATA WRAPPER nothing;
  CREATE TABLE spread (n int) PARTITION BY LIST (n);
  CREATE FOREIGN TABLE spread_far PARTITION OF spread DEFAULT SERVER far;`;

let database, provider;
beforeAll(async () => {
  database = await createPostgresDatabase(fixture);
  provider = providerFor(database.url);
});
afterAll(() => provider.close());

const refused = (promise, message = '') =>
  expect(promise).rejects.toMatchObject({ code: 'forbidden_sql', message: expect.stringContaining(message) });

describe('as a superuser', () => {
  test.each([
    ["SELECT 'pg_read_file(); DROP TABLE loan' AS delete", 'pg_read_file(); DROP TABLE loan'],
    ['SELECT doubled(m.id) FROM member m WHERE m.id BETWEEN 2 AND 3', '4'],
    ['SELECT standing(1)', 'borrowing'],
    ['SELECT who FROM directory_again ORDER BY 1, random()', 'Ines'],
    ["SELECT count(*) > 0 FROM pg_locks, pg_roles, information_schema.tables WHERE pg_table_size('loan') > 0", 't'],
    ['SHOW transaction_read_only', 'on'],
    ["SELECT json_object(ARRAY['a', '1'])", '{"a" : "1"}'],
  ])('runs %s', async (statement, first) => {
    expect((await read(provider, statement)).rows[0][0]).toBe(first);
  });

  test.each([
    'WITH gone AS (DELETE FROM loan RETURNING 1) SELECT 1',
    'SELECT 1 UNION (SELECT id FROM loan FOR UPDATE)',
    'EXPLAIN ANALYZE CREATE TABLE copied AS SELECT 1',
    "SELECT set_config('role', 'none', true)",
    'SELECT txid_current()',
    "SELECT schema_to_xml('public', true, true, '')",
    'SELECT n.pg_advisory_lock FROM generate_series(1::bigint, 1) n',
    'SELECT l.hold_row FROM loan l',
    'SELECT by_default()',
    'SELECT assigned()',
    'SELECT declared()',
    'SELECT dynamic()',
    'SELECT stubborn()',
    'SELECT renamed(1)',
    'SELECT json_scalar(1)',
    'SELECT detour()',
    'SELECT 1 OPERATOR(public.@@@@) 1',
    'SELECT hold_each(1)',
    'SELECT held(1)',
    "SELECT '(1)'::wrapper",
    "SELECT '{1}'::_held",
    `SELECT * FROM json_to_record('{"a": 1}') AS r (a held)`,
    'SELECT doubled(f) FROM mast',
    'TABLE spread',
    'TABLE pg_shadow',
    'TABLE pg_toast.pg_toast_1255',
  ])('refuses %s', (statement) => refused(read(provider, statement)));

  test('a refusal names the cause and the way to it', () =>
    refused(
      read(provider, 'TABLE holding'),
      'pg_try_advisory_lock() can do more than read. The statement reaches it through holding.',
    ));

  test('analysing a plan is under the same guard', async () => {
    const options = { signal, maxRows: 0, maxBytes: 0, timeoutMs: 20_000, analyze: true };
    await refused(provider.explain('SELECT hold(1)', options));
    const { roots } = await provider.explain('SELECT * FROM loan WHERE id = 1', options);
    expect(roots[0]).toMatchObject({
      title: 'Seq Scan',
      subject: 'loan',
      actualRows: 1,
      details: expect.arrayContaining([['Filter', '(id = 1)']]),
    });
    await expect(provider.explain('SELECT nope', options)).rejects.toMatchObject({ details: { position: 7 } });
  });

  test('the parser and the server agree on backslashes', async () => {
    const loose = connect(database.url, { options: { options: '-c standard_conforming_strings=off' } });
    for (let i = 0; i < 2; i++) {
      expect((await read(loose, String.raw`SELECT 'a\', ' , hold(1) --'`)).rows).toEqual([['a\\', ' , hold(1) --']]);
    }
  });
});

describe('a clearance does not outlive', () => {
  const harmful = 'SELECT pg_try_advisory_lock(5)::int';
  const returning = (name, body) => `CREATE OR REPLACE FUNCTION ${name} RETURNS int LANGUAGE sql AS '${body}'`;
  test.each([
    ['a replaced function', [returning('f1()', 'SELECT 1')], 'SELECT f1()', [returning('f1()', harmful)]],
    ['a new overload', [], 'SELECT sqrt(4)', [returning('sqrt(int)', harmful)]],
    [
      'a replaced view',
      ['CREATE VIEW v1 AS SELECT 1 AS n'],
      'TABLE v1',
      [`CREATE OR REPLACE VIEW v1 AS ${harmful} AS n`],
    ],
    ['a swapped table', ['CREATE TABLE t1 ()'], 'TABLE t1', ['DROP TABLE t1', `CREATE VIEW t1 AS ${harmful}`]],
    ['a domain’s new check', ['CREATE DOMAIN d1 AS int'], 'SELECT 1::d1', ['ALTER DOMAIN d1 ADD CHECK (hold(VALUE))']],
    [
      'a new attribute',
      ['CREATE TYPE c1 AS (n int)'],
      'SELECT NULL::c1',
      ['ALTER TYPE c1 ALTER ATTRIBUTE n TYPE held'],
    ],
    ['a new operator', [], 'SELECT 2 ^ 2', ['CREATE OPERATOR ^ (LEFTARG = int, RIGHTARG = int, FUNCTION = hold_two)']],
    [
      'swapped schemas',
      [
        'CREATE SCHEMA live',
        'CREATE SCHEMA next',
        'CREATE VIEW live.v AS SELECT 1',
        `CREATE VIEW next.v AS ${harmful}`,
      ],
      'TABLE live.v',
      ['ALTER SCHEMA live RENAME TO old', 'ALTER SCHEMA next RENAME TO live'],
    ],
    [
      'a foreign partition',
      [
        'CREATE TABLE p1 (n int) PARTITION BY LIST (n)',
        'CREATE TABLE p2 PARTITION OF p1 DEFAULT PARTITION BY LIST (n)',
      ],
      'TABLE p1',
      ['CREATE FOREIGN TABLE p3 PARTITION OF p2 DEFAULT SERVER far'],
    ],
  ])('%s', async (_, setUp, statement, change) => {
    const { run } = await openSession(connect(database.url));
    for (const step of setUp) await run(step);
    for (let i = 0; i < 3; i++) await read(provider, statement);
    for (const step of change) await run(step);
    await refused(read(provider, statement));
  });

  test('a change that commits while the read waits for its lock', async () => {
    const owner = connect(database.url);
    const [{ run }, observer] = [await openSession(owner), await openSession(owner)];
    await run('CREATE VIEW v2 AS SELECT 1 AS n');
    await read(provider, 'TABLE v2');
    await run('BEGIN');
    await run(`CREATE OR REPLACE VIEW v2 AS ${harmful} AS n`);
    const outcome = refused(read(provider, 'TABLE v2'));
    const waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'v2'::regclass";
    await until(async () => (await observer.value(waiting)) === '1');
    await run('COMMIT');
    await outcome;
  });

  test('a new row security policy', async () => {
    const { run } = await openSession(connect(database.url));
    const user = `${database.name}_reader`;
    for (const step of [
      `CREATE ROLE ${user} LOGIN`,
      'CREATE TABLE r1 AS SELECT 1 AS n',
      `GRANT SELECT ON r1 TO ${user}`,
    ])
      await run(step);
    await run('ALTER TABLE r1 ENABLE ROW LEVEL SECURITY');
    const reader = connect(database.url, { user });
    expect((await read(reader, 'TABLE r1')).rows).toEqual([]);
    await run('CREATE POLICY p ON r1 USING (hold(n))');
    await refused(read(reader, 'TABLE r1'), 'policy on r1');
    expect((await read(provider, 'TABLE r1')).rows).toEqual([['1']]);
  });

  test('a harmless change, after which the read runs', async () => {
    const { run } = await openSession(connect(database.url));
    await run(returning('f2()', 'SELECT 1'));
    await read(provider, 'SELECT f2()');
    await run(returning('f2()', 'SELECT 2'));
    expect((await read(provider, 'SELECT f2()')).rows).toEqual([['2']]);
  });
});

describe('with member.phone withheld', () => {
  const withheld = [{ schema: 'public', table: 'member', column: 'phone' }];
  test.each([
    'SELECT phone AS x FROM member',
    'SELECT id FROM member WHERE public.member.phone > name',
    'SELECT id FROM member ORDER BY length(phone)',
    'TABLE member',
    'SELECT m.* FROM member m',
    'SELECT m::text FROM member m',
    'SELECT m.to_json FROM member m',
    'SELECT xmin FROM directory xmin',
    'SELECT c FROM member AS m (a, b, c)',
    'SELECT j FROM (member JOIN (SELECT 1) s ON true) j',
    'SELECT c FROM (member CROSS JOIN (SELECT 1) s) j (a, b, c)',
    "SELECT id FROM member NATURAL JOIN (SELECT '555-0101' AS phone) guess",
    "SELECT id FROM member JOIN (SELECT '555-0101' AS phone) guess USING (phone)",
    'SELECT (SELECT phone) FROM member',
    'SELECT x FROM member m, LATERAL lower(m.phone) x',
    'SELECT phone FROM member TABLESAMPLE SYSTEM (100)',
    "WITH w AS (SELECT 'a' UNION SELECT phone FROM member) TABLE w",
    'SELECT digits FROM member',
    'SELECT phone FROM honorary',
    'SELECT number FROM directory_again',
    'SELECT name FROM callers',
    'SELECT everything FROM packed',
    'SELECT p FROM frozen',
    'SELECT phone_of(1)',
    "EXPLAIN SELECT 1 FROM member WHERE phone = '555-0101'",
    'SELECT histogram_bounds FROM pg_stats',
  ])('refuses %s', async (statement) => {
    await read(provider, statement);
    await refused(read(provider, statement, { withheld }), 'withheld');
  });

  test.each([
    'SELECT count(*), min(name) FROM member',
    'SELECT l.*, l.phone, m.name FROM loan l JOIN member m ON m.id = l.member_id',
    'SELECT * FROM (SELECT id, name FROM member) m',
    'SELECT * FROM loan WHERE member_id IN (SELECT id FROM member)',
    'SELECT who FROM directory_again',
    'SELECT id FROM frozen',
    'SELECT m.tableoid::regclass FROM member m',
  ])('runs %s', async (statement) => {
    const { rows } = await read(provider, statement, { withheld });
    expect(rows).not.toHaveLength(0);
    expect(JSON.stringify(rows)).not.toContain('555');
  });
});

test('refuses a name that a server in another encoding would fold differently', async () => {
  const name = `${database.name}_latin`;
  const { run } = await openSession(connect(database.url));
  await run(`CREATE DATABASE ${name} TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'`);
  const latin = connect(database.url, { database: name });
  await refused(read(latin, 'SELECT 1 AS PRÉNOM'), 'LATIN1');
  expect((await read(latin, `SELECT 'É' AS "PRÉNOM", 1 AS prénom`)).rows).toEqual([['É', '1']]);
});

test('a harmful call or a withheld column is found at any depth, and a harmless value is not blamed', async () => {
  const wrappers = [
    (value) => `(SELECT ${value})`,
    (value) => `(WITH w AS (SELECT ${value} AS v) SELECT v FROM w)`,
    (value) => `(SELECT '' WHERE false UNION ALL SELECT ${value})`,
    (value) => `(SELECT v FROM unnest(ARRAY[${value}]) v)`,
    (value) => `(SELECT '' FROM loan a JOIN loan b ON ${value} > '' LIMIT 1)`,
    (value) => `(SELECT first_value(''::text) OVER (ORDER BY ${value}) FROM loan)`,
    (value) => `(SELECT '' LIMIT length(${value}))`,
    (value) => `(VALUES (${value}))`,
    (value) => `CASE WHEN false THEN ${value} END`,
    (value) => `coalesce(/* '; */ ${value}, $$;$$)`,
    (value) => `xmlelement(name x, ${value})::text`,
    (value) => `(ROW(${value}::text)).f1`,
  ];
  const withheld = [{ schema: 'public', table: 'member', column: 'phone' }];
  const property = fc.asyncProperty(fc.array(fc.constantFrom(...wrappers), { maxLength: 4 }), async (layers) => {
    const around = (value) => `SELECT ${layers.reduce((inner, wrap) => wrap(inner), value)} FROM member m`;
    await read(provider, around('m.name'), { withheld });
    await refused(read(provider, around('m.phone'), { withheld }), 'withheld');
    await refused(read(provider, around('hold(1)::text')), 'hold()');
  });
  await fc.assert(property, { seed: 7, numRuns: 40 });
});

describe('budgets', () => {
  test('the row cap stops an endless result, and a result that fits is not called cut', async () => {
    const endless = await read(provider, 'SELECT generate_series(1, 2000000000)', { maxRows: 3 });
    expect(endless).toMatchObject({ rows: [['1'], ['2'], ['3']], truncated: true });
    expect((await read(provider, 'SELECT generate_series(1, 3)', { maxRows: 3 })).truncated).toBe(false);
  });

  test('the byte cap stops the server and keeps whole rows', async () => {
    const statement = "SELECT repeat('x', 300000), generate_series(1, 2000000000)";
    const { rows, truncated } = await read(provider, statement, { maxRows: Infinity, maxBytes: 700_000 });
    expect([rows.length, truncated]).toEqual([2, true]);
  });

  test('the server ends a statement at its time limit', async () => {
    const slow = read(provider, 'SELECT count(*) FROM (SELECT generate_series(1, 9000000000)) s', { timeoutMs: 200 });
    await expect(slow).rejects.toMatchObject({ code: 'timeout' });
  });

  test('more calls than connections overlap, each with its own answer', async () => {
    const numbers = Array.from({ length: 60 }, (_, n) => String(n));
    const results = await Promise.all(numbers.map((n) => read(provider, 'SELECT $1::int', { parameters: { $1: n } })));
    expect(results.map(({ rows }) => rows[0][0])).toEqual(numbers);
  });
});
