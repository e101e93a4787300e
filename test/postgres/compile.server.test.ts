import { afterAll, beforeAll, expect, test } from 'vitest';
import { createPostgresDatabase } from '../support/servers.ts';
import { connect, openSession, providerFor, signal } from './support.ts';

let url, provider;
beforeAll(async () => {
  ({ url } = await createPostgresDatabase(`
    CREATE TABLE author (id int PRIMARY KEY, name text, "bornOn" date, tags text[]);
    CREATE TABLE book (id serial, author_id int, title text);`));
  provider = providerFor(url);
});
afterAll(() => provider.close());
const compile = (statement) => provider.compile(statement, signal);

test.each([
  "SELECT name FROM author WHERE tags @> '{a}' AND id = $1",
  "INSERT INTO book (title) VALUES ('x')",
  'CREATE TABLE copied AS TABLE book',
  'CREATE VIEW "😀" (t) WITH (security_barrier) AS SELECT title FROM book WITH LOCAL CHECK OPTION;',
  'CREATE INDEX ON book (lower(title) DESC, id) INCLUDE (author_id) WHERE id > 0',
  'ALTER TABLE book ADD pages serial, ADD CHECK (pages > id), DROP COLUMN IF EXISTS gone',
  'ALTER TABLE book ADD FOREIGN KEY (author_id) REFERENCES author (id), ALTER title TYPE varchar(9)',
  'ALTER TABLE book RENAME title TO heading',
])('passes %s', async (statement) => expect(await compile(statement)).toEqual({ kind: 'passed' }));

test.each([
  ["SELECT '😀', a.nme FROM author a", 'unknown-column', 'nme', 'nme'],
  ['SELECT bornOn FROM author', 'unknown-column', 'bornon', 'bornOn'],
  ['SELECT b.id FROM author a', 'unknown-table', 'b', 'b'],
  ['SELECT 1 FROM public.books', 'unknown-table', 'books', 'books'],
  ['UPDATE book SET titel = 1', 'unknown-column', 'titel', 'titel'],
  ['SELECT lowr(name) FROM author', 'unknown-function', 'lowr', 'lowr'],
  ['SELECT * FORM book', 'syntax', undefined, 'FORM'],
  ['CREATE VIEW "😀" AS SELECT titel FROM book', 'unknown-column', 'titel', 'titel'],
  ['SELECT 1 FROM book JOIN author USING (author_id)', 'unknown-column', 'author_id'],
  ['CREATE INDEX ON book (id) WHERE lower(titel) > title', 'unknown-column', 'titel'],
  ['CREATE INDEX ON book (lowr(title))', 'unknown-function', 'lowr'],
  ['ALTER TABLE book ALTER titel SET NOT NULL', 'unknown-column', 'titel'],
  ['ALTER TABLE book ADD FOREIGN KEY (author_id) REFERENCES author (ident)', 'unknown-column', 'ident'],
  ['ALTER TABLE book ADD pages integr', 'other'],
  ['ALTER TABLE book RENAME titel TO heading', 'unknown-column', 'titel'],
  ['CREATE TABLE review (book_id int REFERENCES books)', 'unknown-table', 'books'],
  ['TRUNCATE book, books', 'unknown-table', 'books'],
  ['GRANT SELECT (id, titel) ON book TO PUBLIC', 'unknown-column', 'titel'],
  ['CREATE POLICY p ON book WITH CHECK (owner = 1)', 'unknown-column', 'owner'],
  ['CREATE TABLE novel (LIKE books)', 'unknown-table', 'books'],
  ['CREATE TABLE novel (id int, UNIQUE (isbn))', 'unknown-column', 'isbn'],
  [
    'CREATE TRIGGER t AFTER UPDATE ON book FOR EACH ROW WHEN (new.titel > old.title) EXECUTE FUNCTION f()',
    'unknown-column',
    'titel',
  ],
  ['CREATE TRIGGER t AFTER INSERT ON book EXECUTE FUNCTION nope()', 'unknown-function', 'nope'],
  ['CREATE STATISTICS s ON id, titel FROM book', 'unknown-column', 'titel'],
  ['ANALYZE book (titel)', 'unknown-column', 'titel'],
  ['REFRESH MATERIALIZED VIEW totals', 'unknown-table', 'totals'],
  ['DROP INDEX by_title', 'unknown-table', 'by_title'],
  ['COPY (SELECT titel FROM book) TO STDOUT', 'unknown-column', 'titel', 'titel'],
])('objects to %s', async (statement, cause, name, marked) => {
  const { span, ...check } = await compile(statement);
  expect([check.cause, check.name, span && statement.slice(span.start, span.end)]).toEqual([cause, name, marked]);
});

test.each([
  'ALTER TABLE book DROP CONSTRAINT nope',
  'ALTER TABLE IF EXISTS nope ADD n int',
  'CREATE INDEX ON book (title nope_ops)',
  'CREATE TABLE tree (id int, parent int REFERENCES tree (id))',
  'DO $$ BEGIN PERFORM nope; END $$',
  'EXPLAIN EXECUTE nope',
  'GRANT SELECT (title), UPDATE ON book TO nope',
  'GRANT USAGE ON SEQUENCE book_id_seq TO PUBLIC',
  'CREATE POLICY p ON book USING (author_id IN (SELECT id FROM author WHERE name = current_user))',
  'CREATE TRIGGER t BEFORE UPDATE ON book FOR EACH ROW WHEN (old.* <> new.*) EXECUTE FUNCTION suppress_redundant_updates_trigger()',
  'CREATE TABLE novel (LIKE book, CHECK (title > name)) INHERITS (author)',
  'REINDEX INDEX author_pkey',
  'DROP INDEX author_pkey',
  'VACUUM',
  'SELECT $1 + $2',
])('does not vouch for %s', async (statement) => expect((await compile(statement)).kind).toBe('not-checked'));

test('runs nothing, keeps no lock and waits for none', async () => {
  const { run, value } = await openSession(connect(url));
  await compile("INSERT INTO book (title) VALUES ('x')");
  expect(await value('SELECT is_called FROM book_id_seq')).toBe('f');
  await run('BEGIN');
  await run('LOCK book NOWAIT');
  expect(await compile('TABLE book')).toMatchObject({ kind: 'not-checked', why: expect.stringContaining('lock') });
});

test('does not object to a tab’s temporary table', async () => {
  await (await openSession(connect(url))).run('CREATE TEMP TABLE scratch (n int)');
  expect(await compile('SELECT n FROM scratch')).toMatchObject({ kind: 'not-checked' });
});

test('does not read a literal whose domain check has an effect', async () => {
  const other = connect(
    (await createPostgresDatabase('CREATE DOMAIN held AS int CHECK (pg_try_advisory_lock(VALUE))')).url,
  );
  expect((await other.compile("SELECT '{4417}'::held[]", signal)).kind).toBe('not-checked');
  expect(await (await openSession(other)).value('SELECT count(*) FROM pg_locks WHERE objid = 4417')).toBe('0');
});
