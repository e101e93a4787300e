import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { decodeRows } from '#main/providers/row-batch.ts';
import { discardRows, RowCollector } from '#main/providers/sinks.ts';
import { SqliteProvider } from '#main/providers/sqlite/provider.ts';
import { forkChild } from '#main/providers/worker-process.ts';
import { scratchDir } from '../support/run.ts';

const signal = new AbortController().signal;
const unlimited = { signal, maxRows: Infinity, maxBytes: Infinity, timeoutMs: Infinity };
const counting = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)';

function create(script = '') {
  const path = join(scratchDir(), 'test.sqlite');
  new Database(path).unsafeMode().exec(script).close();
  return path;
}

function providerOf(path, whenDone = onTestFinished) {
  const provider = new SqliteProvider({ engine: 'sqlite', path }, forkChild);
  whenDone(() => provider.close());
  return provider;
}

async function run(session, statement, options = {}) {
  const sink = new RowCollector();
  return { ...(await session.run(statement, sink, { signal, ...options })), ...sink.table };
}

const path = create(`
  CREATE TABLE people (id INTEGER PRIMARY KEY, name TEXT NOT NULL DEFAULT '', email TEXT, domain AS (substr(email, 3)) STORED, shout AS (upper(domain)));
  CREATE TABLE notes (person REFERENCES PEOPLE, n INT, body TEXT, PRIMARY KEY (n, person)) WITHOUT ROWID;
  CREATE INDEX notes_body ON notes (lower(body), n);
  CREATE VIEW contacts AS SELECT id, email AS address FROM people;
  CREATE VIEW broken AS SELECT * FROM gone;
  CREATE VIRTUAL TABLE found USING fts5(email, content = people);
  INSERT INTO people (name, email) VALUES ('Ada', 'a@one.test'), ('Bo', 'b@two.test');
  PRAGMA writable_schema = ON;
  INSERT INTO sqlite_schema VALUES ('table', 'vectors', 'vectors', 0, 'CREATE VIRTUAL TABLE vectors USING absent(a)');`);
const shared = providerOf(path, afterAll);

async function read(statement, options = {}) {
  const sink = new RowCollector();
  return { ...(await shared.queryReadOnly(statement, sink, { ...unlimited, ...options })), ...sink.table };
}

describe('a session', () => {
  test("cells are SQLite's own text", async () => {
    const values = ['-9223372036854775808', '3.0', '1e21', '1.0 / 3', '5e-324', '-9e999', "'é🙂' || char(0)"];
    const { rows } = await read(
      `SELECT ${values.join()} UNION ALL SELECT ${values.map((value) => `CAST(${value} AS TEXT)`).join()}`,
    );
    expect(rows[0]).toEqual(rows[1]);
    const typed = await read("SELECT 1, 'a', x'00ff', NULL");
    expect(typed.rows).toEqual([['1', 'a', "X'00FF'", null]]);
    expect(typed.columns.map(({ kind }) => kind)).toEqual(['number', 'text', 'binary', 'other']);
  });

  test('a parameter that reads as a number is one, and other text is kept', async () => {
    const parameters = { ':a': '9007199254740993', '?1': '007', '@b': '1.10', $c: null };
    expect((await read('SELECT typeof(:a), :a, ?, @b, $c', { parameters })).rows).toEqual([
      ['integer', '9007199254740993', '007', '1.10', null],
    ]);
    await expect(read('SELECT :missing')).rejects.toThrow(':missing has no value');
  });

  test('reports its transaction, what it wrote, and where an error is', async () => {
    const session = await providerOf(create('CREATE TABLE t (a UNIQUE)')).openSession(signal);
    await run(session, 'BEGIN');
    expect(await run(session, 'WITH v AS (VALUES (1), (2)) INSERT INTO t SELECT * FROM v RETURNING a')).toMatchObject({
      command: 'INSERT',
      affected: 2,
      rows: [['1'], ['2']],
    });
    await expect(run(session, 'SELECT a, nope FROM t')).rejects.toMatchObject({ details: { position: 10 } });
    await expect(run(session, 'SELECT a FORM t')).rejects.toMatchObject({ code: 'syntax_error' });
    expect(session.transaction).toBe('open');
    await expect(run(session, 'INSERT OR ROLLBACK INTO t VALUES (1)')).rejects.toMatchObject({
      details: { hint: expect.stringContaining('rolled') },
    });
    expect(session.transaction).toBe('idle');
  });

  test('cancelling a streaming result keeps the transaction', async () => {
    const session = await shared.openSession(signal);
    onTestFinished(() => session.close());
    await run(session, 'BEGIN');
    const stop = new AbortController();
    const rows = vi.fn((batch) => stop.abort(decodeRows(batch)));
    await expect(
      session.run(`${counting} SELECT i FROM n`, { columns() {}, rows }, { signal: stop.signal }),
    ).rejects.toMatchObject({ code: 'cancelled' });
    expect(stop.signal.reason[0]).toEqual(['1']);
    expect([session.closed, session.transaction]).toEqual([false, 'open']);
  });

  test('cancelling a write frees the file, undoes it, and says what else was lost', async () => {
    const file = create('CREATE TABLE t (a)');
    const provider = providerOf(file);
    const session = await provider.openSession(signal);
    async function cancelWrite() {
      const stop = new AbortController();
      const failure = run(session, `${counting} INSERT INTO t SELECT zeroblob(999) FROM n WHERE i < 30000 OR i < 0`, {
        signal: stop.signal,
      }).catch((error) => error);
      await vi.waitUntil(() => readFileSync(file).length > 100_000, { timeout: 20_000 });
      stop.abort();
      const { details } = await failure;
      expect((await provider.getSchema(signal)).tables[0].estimatedRows).toBe(0);
      return details;
    }
    expect(await cancelWrite()).toMatchObject({ sessionLost: false });
    await run(session, 'BEGIN');
    expect(await cancelWrite()).toEqual({ sessionLost: true, hint: 'The open transaction was rolled back.' });
    expect(session.closed).toBe(true);
  });

  test('closing folds the WAL into the file', async () => {
    const file = create('PRAGMA journal_mode = WAL');
    const provider = providerOf(file);
    await run(await provider.openSession(signal), 'CREATE TABLE t (a)');
    await provider.getSchema(signal);
    await provider.close();
    expect(readdirSync(dirname(file))).toEqual(['test.sqlite']);
  });
});

test('a file that is missing, foreign, damaged or locked is named', async () => {
  const file = join(scratchDir(), 'mistyped.sqlite');
  const provider = providerOf(file);
  await expect(provider.openSession(signal)).rejects.toThrow(`There is no file at ${file}`);
  await expect(provider.getSchema(signal)).rejects.toThrow('There is no file');
  expect(existsSync(file)).toBe(false);

  writeFileSync(file, 'name,total\n'.repeat(50));
  await expect(provider.openSession(signal)).rejects.toThrow(`${file} is not a SQLite database`);

  writeFileSync(file, readFileSync(path).fill(7, 100));
  await expect(provider.getSchema(signal)).rejects.toThrow(`${file} is damaged`);

  writeFileSync(file, readFileSync(path));
  const holder = new Database(file).exec('BEGIN EXCLUSIVE');
  onTestFinished(() => void holder.close());
  await expect(provider.compile('SELECT 1', signal)).rejects.toThrow(`${file} is locked`);
});

test('the schema has keys, indexes and generated columns, and marks what is broken', async () => {
  const tables = Object.fromEntries((await shared.getSchema(signal)).tables.map((table) => [table.name, table]));
  expect(Object.keys(tables)).toEqual(['broken', 'contacts', 'found', 'notes', 'people', 'vectors']);
  expect(tables.broken.problem).toContain('no such table');
  expect(tables.vectors.problem).toContain('no such module');
  expect(tables.people.estimatedRows).toBe(2);
  expect(tables.people.columns.filter(({ generated }) => generated).map(({ name }) => name)).toEqual([
    'domain',
    'shout',
  ]);
  expect(tables.notes).toMatchObject({
    primaryKey: ['n', 'person'],
    foreignKeys: [{ columns: ['person'], table: { name: 'people' }, references: ['id'] }],
  });
  expect(tables.notes.indexes).toContainEqual({ name: 'notes_body', unique: false, columns: ['lower(body)', 'n'] });
  expect(await shared.definition(tables.notes, signal)).toMatch(
    /^CREATE TABLE notes.*;\n\nCREATE INDEX notes_body.*;$/,
  );
});

describe('the read-only profile', () => {
  test.each([
    'DELETE FROM people RETURNING *',
    `VACUUM INTO '${path}.copy'`,
    `ATTACH '${path}.other' AS other`,
    'EXPLAIN PRAGMA query_only = 0',
    "SELECT * FROM 'pragma_optimize'(65534)",
    'SELECT 1; CREATE TEMP TABLE t (a)',
  ])('refuses %#', async (statement) => {
    await expect(read(statement)).rejects.toMatchObject({ code: 'forbidden_sql' });
    expect(readdirSync(dirname(path))).toEqual(['test.sqlite']);
  });

  test.each(['PRAGMA journal_mode', 'PRAGMA index_list(notes); -- done', "; SELECT 'pragma_optimize'"])(
    'runs %s',
    async (statement) => {
      expect((await read(statement)).rows).not.toEqual([]);
    },
  );

  test('stops at its caps, and says so only if more rows existed', async () => {
    expect(await read(`${counting} SELECT i FROM n`, { maxRows: 2 })).toMatchObject({
      rows: [['1'], ['2']],
      truncated: true,
    });
    expect(await read(`${counting} SELECT i FROM n`, { maxBytes: 10 })).toMatchObject({
      rows: [['1'], ['2']],
      truncated: true,
    });
    expect(await read('SELECT id FROM people', { maxRows: 2 })).toMatchObject({ truncated: false });
  });

  test('a timeout ends the statement, which frees its lock', async () => {
    await expect(read(`${counting} SELECT count(*) FROM people, n`, { timeoutMs: 300 })).rejects.toMatchObject({
      code: 'timeout',
    });
    new Database(path, { timeout: 0 }).exec('BEGIN EXCLUSIVE; COMMIT').close();
  });

  test('reads beyond the number of processes wait their turn', async () => {
    const reads = Array.from({ length: 12 }, () => shared.queryReadOnly('SELECT 1', discardRows, unlimited));
    expect(await Promise.all(reads)).toHaveLength(12);
  });

  const withheld = [{ schema: 'main', table: 'people', column: 'email' }];

  test.each([
    'SELECT * FROM people',
    'SELECT hex(p.EMAIL) AS harmless FROM people p',
    "SELECT id FROM people WHERE email LIKE 'a%'",
    'SELECT id FROM people ORDER BY email',
    'SELECT address FROM contacts',
    'WITH q(a, b, c, d, e) AS (SELECT * FROM people) SELECT c FROM q',
    'SELECT shout FROM people',
    "SELECT id FROM (SELECT 'a@one.test' AS email) JOIN people USING (email)",
    "SELECT id FROM (SELECT 'a@one.test' AS email) NATURAL JOIN people",
    "SELECT 1 FROM (SELECT 1 AS id, 'a@one.test' AS email) JOIN people USING ('id', 'email')",
    "SELECT rowid FROM found('one')",
    'SELECT block FROM found_data',
  ])('withholds a column from: %s', async (statement) => {
    await expect(read(statement, { withheld })).rejects.toMatchObject({
      code: 'forbidden_sql',
      message: expect.stringContaining('people.email'),
    });
  });

  test.each([
    'SELECT count(*) FROM people',
    "SELECT name AS email, 'email' FROM people",
    'SELECT a.name FROM people a JOIN people b USING (id)',
  ])('reads around a withheld column: %s', async (statement) => {
    expect((await read(statement, { withheld })).rows).not.toEqual([]);
  });

  test("withholds a view's own column", async () => {
    const options = { withheld: [{ schema: 'main', table: 'contacts', column: 'address' }] };
    await expect(read('SELECT upper(address) FROM contacts', options)).rejects.toThrow('contacts.address is withheld');
  });

  test('a plan names the table behind an alias, unless two steps share it', async () => {
    const subjects = async (statement) =>
      JSON.stringify((await shared.explain(statement, { ...unlimited, analyze: false })).roots).match(
        /(?<="subject":")[^"]+/g,
      );
    expect(await subjects('SELECT * FROM people p')).toEqual(['people AS p']);
    expect(await subjects('SELECT (SELECT min(body) FROM notes p) FROM people p')).toEqual(['p', 'p']);
  });

  test('a plan names each access, and analysing counts the rows', async () => {
    const statement = 'SELECT name FROM people WHERE id = 1';
    const { roots } = await shared.explain(statement, { ...unlimited, analyze: false });
    expect(roots).toMatchObject([
      {
        title: 'SEARCH',
        subject: 'people',
        details: [
          ['Using', 'INTEGER PRIMARY KEY'],
          ['Condition', 'rowid=?'],
        ],
      },
    ]);
    expect((await shared.explain(`EXPLAIN ${statement}`, { ...unlimited, analyze: true })).roots).toMatchObject([
      { actualRows: 1, children: roots },
    ]);
  });
});

describe('compiling', () => {
  test.each([
    'DELETE FROM people WHERE id = :id',
    'SELECT 1 FROM people WHERE 0 AND (id, name) IN () ORDER BY 1',
    'CREATE VIEW v (a, b) AS WITH q AS (SELECT id, name FROM people) SELECT * FROM q -- done',
    'CREATE TABLE t (a REFERENCES people (id), b REFERENCES t (a))',
    'CREATE INDEX i ON people (lower(name))',
    'ALTER TABLE people ADD size AS (length(name))',
    'WITH unused AS (SELECT name FROM people) SELECT 1',
    'SELECT sum(id) OVER w FROM people WINDOW w AS (ORDER BY id)',
  ])('passes, and changes nothing: %s', async (statement) => {
    const before = readFileSync(path);
    expect(await shared.compile(statement, signal)).toEqual({ kind: 'passed' });
    expect(readFileSync(path).equals(before)).toBe(true);
  });

  test.each([
    'SELECT p.wrong FROM people p',
    'SELECT * FROM main.wrong',
    'SELECT wrong(1)',
    'SELECT 1 FROM people JOIN notes USING (wrong)',
    'INSERT INTO people (wrong) VALUES (1)',
    'SELECT 1 FROM people WHERE 0 AND wrong',
    'SELECT 1 FROM people WHERE wrong AND false',
    'SELECT 1 FROM people WHERE 1 OR wrong',
    'SELECT 1 FROM people WHERE wrong IN ()',
    'WITH unused AS (SELECT wrong FROM people) SELECT 1',
    'CREATE VIEW v AS SELECT wrong FROM people',
    'CREATE INDEX i ON people (wrong)',
    'CREATE TRIGGER t AFTER INSERT ON people BEGIN SELECT new.name; SELECT wrong; END',
    'CREATE TRIGGER IF NOT EXISTS main.t UPDATE OF name, wrong ON people BEGIN SELECT 1; END',
    'CREATE TEMP TRIGGER t BEFORE UPDATE ON people BEGIN INSERT INTO notes (wrong) VALUES (1); END',
    'CREATE TRIGGER t DELETE ON people WHEN old.name > 0 BEGIN DELETE FROM wrong; END',
    'CREATE TABLE t (a REFERENCES wrong)',
    'CREATE TABLE t (a REFERENCES people (wrong))',
    'CREATE TABLE t (a REFERENCES t (wrong))',
    'CREATE TABLE t (a CHECK (wrong > 0))',
    'ALTER TABLE people DROP COLUMN wrong',
    'ALTER TABLE people RENAME wrong TO other',
    'ALTER TABLE people ADD size AS (length(wrong))',
  ])('points at the name in: %s', async (statement) => {
    const start = statement.indexOf('wrong');
    expect(await shared.compile(statement, signal)).toMatchObject({ kind: 'failed', span: { start, end: start + 5 } });
  });

  test('passes a sound trigger, and does not keep it', async () => {
    const trigger = 'CREATE TRIGGER probe AFTER UPDATE OF name ON people BEGIN SELECT old.name, new.name; END';
    for (const _ of [1, 2]) expect(await shared.compile(trigger, signal)).toEqual({ kind: 'passed' });
  });

  test('tells text in double quotes from a wrong column', async () => {
    expect(await shared.compile('SELECT 1 FROM people WHERE name = "O\'Neil"', signal)).toMatchObject({
      cause: 'quoting',
      closest: "'O''Neil'",
    });
    expect(await shared.compile('SELECT "phone" FROM people', signal)).toMatchObject({
      cause: 'unknown-column',
      name: 'phone',
    });
  });

  test.each([
    'EXPLAIN PRAGMA soft_heap_limit = 1',
    "ATTACH 'x' AS y",
    'CREATE INDEX IF NOT EXISTS notes_body ON notes (wrong)',
    'SELECT (WITH unused AS (SELECT wrong) SELECT 1)',
    'SELECT 1 FROM people WINDOW w AS (ORDER BY wrong)',
  ])('says that it did not look at: %s', async (statement) => {
    expect((await shared.compile(statement, signal)).kind).toBe('not-checked');
  });
});
