import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { changesSchema, classifySql } from '#shared/sql/guard.ts';
import { maskSecrets } from '#shared/sql/mask.ts';
import { quoteIdentifier, quoteString } from '#shared/sql/quote.ts';

const dialects = ['postgres', 'sqlite', 'duckdb'] as const;
const seeded = { seed: 7, numRuns: 500 };

describe('the guard', () => {
  test.each([
    ['postgres', 'SELECT 1;'],
    ['postgres', '(SELECT 1) UNION (SELECT 2)'],
    ['postgres', 'SELECT update, (delete), t.into, 1 AS into, count(copy) FROM t'],
    ['postgres', 'SELECT * FROM json_to_record($1) AS (update text), unnest(a) WITH ORDINALITY AS u(drop, n)'],
    ['postgres', 'WITH update AS (SELECT 1), delete(a) AS NOT MATERIALIZED (TABLE update) SELECT * FROM delete'],
    [
      'postgres',
      'WITH RECURSIVE t(a, b) AS (SELECT 1, 2) SEARCH DEPTH FIRST BY a, b SET o CYCLE a, b SET c USING p SELECT 1',
    ],
    ['postgres', 'SELECT substring(a FROM 1 FOR 2), now()::timestamp with time zone'],
    ['postgres', 'EXPLAIN (ANALYZE, BUFFERS) SELECT 1'],
    ['postgres', 'EXPLAIN (SELECT 1)'],
    ['postgres', 'SHOW search_path'],
    ['sqlite', "SELECT replace(a, 'x', 'y'), [delete] FROM t /* never closed"],
    ['sqlite', 'EXPLAIN QUERY PLAN SELECT 1'],
    ['sqlite', 'PRAGMA main.table_info("t")'],
    ['sqlite', 'PRAGMA user_version'],
    ['duckdb', 'FROM t SELECT * REPLACE (1 AS a)'],
    ['duckdb', 'UNPIVOT t ON a, b INTO NAME k VALUE v'],
    ['duckdb', 'WITH RECURSIVE t(a) USING KEY (a) AS (SELECT 1) FROM t'],
    ['duckdb', 'SUMMARIZE t'],
  ] as const)('%s reads: %s', (dialect, text) => {
    expect(classifySql(text, dialect)).toEqual({ effect: 'reads' });
  });

  test.each([
    ['postgres', 'DELETE FROM app.t', 'has no WHERE, so it removes every row of app.t'],
    ['postgres', 'UPDATE t SET a = (SELECT 1 WHERE true)', 'has no WHERE'],
    ['postgres', 'update only t set a = 1 where b', 'changes the matching rows of t'],
    ['postgres', 'WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone WHERE true', 'has no WHERE'],
    [
      'postgres',
      'WITH a AS (SELECT 1), b AS MATERIALIZED ((WITH c AS (SELECT 1) UPDATE t SET a = 1)) TABLE b',
      'UPDATE',
    ],
    ['postgres', 'WITH recursive AS (SELECT 1) DELETE FROM t', 'DELETE'],
    ['postgres', 'CREATE TABLE kept AS WITH d AS (DELETE FROM t RETURNING *) TABLE d', 'DELETE'],
    ['postgres', 'COPY (DELETE FROM t RETURNING *) TO STDOUT', 'DELETE'],
    ['postgres', 'EXPLAIN ANALYZE DELETE FROM t', 'DELETE'],
    ['postgres', 'EXPLAIN (FORMAT JSON, "analyze") DELETE FROM t', 'DELETE'],
    ['postgres', 'TRUNCATE TABLE a, b', 'every row of a and others'],
    ['postgres', 'DROP MATERIALIZED VIEW IF EXISTS v CASCADE', 'the view v, and all that depends on it'],
    ['postgres', 'ALTER TABLE t ADD a int, DROP b', 'drops a column'],
    ['postgres', 'ALTER TABLE t ALTER COLUMN a SET DATA TYPE int', 'type'],
    ['postgres', 'INSERT INTO t VALUES (1) ON CONFLICT (a) DO UPDATE SET b = 2', 'overwrites the rows of t'],
    ['postgres', 'MERGE INTO t USING s ON a WHEN MATCHED THEN DELETE', 'MERGE'],
    ['postgres', 'SELECT pg_catalog.pg_terminate_backend(1)', 'pg_terminate_backend'],
    ['postgres', 'SELECT 1; DROP TABLE t', 'the table t'],
    ['sqlite', "INSERT INTO t VALUES (1, 'a'), (-2, NULL), (3, 'b') ON CONFLICT DO UPDATE SET a = 1", 'overwrites'],
    ['sqlite', 'REPLACE INTO t VALUES (1)', 'overwrites'],
    ['sqlite', 'INSERT OR REPLACE INTO t VALUES (1)', 'the rows of t'],
    ['sqlite', "WITH 'x' AS (SELECT 1) DELETE FROM t", 'DELETE'],
    ['duckdb', 'CREATE OR REPLACE TABLE t AS SELECT 1', 'discards the rows of t'],
    ['duckdb', "WITH c AS (COPY t TO 'x') FROM c", 'overwrites the file'],
    ['postgres', "COPY (SELECT 1) TO '/x'", 'overwrites the file'],
    ['duckdb', "EXPORT DATABASE 'x'", 'overwrites'],
    ['postgres', 'REFRESH MATERIALIZED VIEW v WITH NO DATA', 'empties'],
    ['sqlite', "INSERT INTO main.docs(docs) VALUES ('delete-all')", 'full-text index main.docs'],
    ['duckdb', 'DELETE\u00a0FROM t', 'DELETE'],
  ] as const)('%s asks before: %s', (dialect, text, reason) => {
    expect(classifySql(text, dialect)).toEqual({
      effect: 'destructive',
      violation: expect.any(String),
      confirm: expect.stringContaining(reason),
    });
  });

  test.each(['DO $$ BEGIN END $$', 'CALL tidy()', 'EXECUTE q', "COPY t TO PROGRAM 'x'"])(
    'asks before unseen code: %s',
    (text) => {
      expect(classifySql(text, 'postgres')).toMatchObject({ effect: 'unknown', confirm: expect.any(String) });
    },
  );

  test.each([
    ['postgres', 'INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING', 'writes'],
    ['postgres', 'SELECT * INTO copy FROM t', 'writes'],
    ['postgres', "SELECT nextval('s')", 'writes'],
    ['postgres', 'ALTER TABLE t ALTER a DROP NOT NULL, ADD FOREIGN KEY (a) REFERENCES u ON DELETE CASCADE', 'writes'],
    ['postgres', 'ALTER TABLE t ALTER COLUMN type SET DEFAULT 1', 'writes'],
    ['postgres', 'GRANT DELETE, UPDATE, TRUNCATE ON t TO r', 'writes'],
    ['postgres', "CREATE TABLE t (a int DEFAULT nextval('s') REFERENCES u ON UPDATE CASCADE)", 'writes'],
    ['postgres', 'BEGIN', 'writes'],
    ['postgres', 'SELECT * FROM t FOR NO KEY UPDATE', 'reads'],
    ['postgres', 'EXPLAIN DELETE FROM t', 'reads'],
    ['postgres', 'SELECT 1; SELECT 2', 'reads'],
    ['postgres', 'SELEC 1', 'unknown'],
    ['postgres', 'WITH', 'unknown'],
    ['postgres', "SELECT 'open", 'unknown'],
    ['postgres', '-- nothing', 'unknown'],
    ['sqlite', 'SELECT 1\0', 'unknown'],
    ['sqlite', 'CREATE TRIGGER t AFTER DELETE ON a BEGIN DELETE FROM b; END', 'writes'],
    ['sqlite', 'EXPLAIN PRAGMA query_only = 0', 'writes'],
    ['sqlite', 'PRAGMA user_version(3)', 'writes'],
    ['sqlite', 'SELECT * FROM "pragma_optimize"', 'writes'],
    ['postgres', 'COPY (SELECT 1) TO STDOUT', 'writes'],
    ['duckdb', "COPY t FROM 'x'", 'writes'],
    ['duckdb', 'COPY FROM DATABASE a TO b', 'writes'],
    ['sqlite', "INSERT INTO log (action) VALUES ('delete')", 'writes'],
  ] as const)('%s marks, and does not ask: %s', (dialect, text, effect) => {
    expect(classifySql(text, dialect)).toEqual({ effect, violation: expect.any(String) });
  });

  const alarming = fc.string({
    unit: fc.constantFrom('DROP TABLE t', '; ', "'", '"', '\\', '--', '/*', '$$', '(DELETE ', ' INTO '),
  });

  test.each(dialects)('%s: words in strings and names neither alarm nor hide', async (dialect) => {
    await fc.assert(
      fc.property(alarming, (words) => {
        const query = `SELECT ${quoteString(words, dialect)} AS ${quoteIdentifier(words)}`;
        expect(classifySql(query, dialect)).toEqual({ effect: 'reads' });
        expect(classifySql(`WITH q AS (${query}) DELETE FROM t`, dialect).effect).toBe('destructive');
        expect(classifySql(`${query}; DELETE FROM t`, dialect).effect).toBe('destructive');
      }),
      seeded,
    );
  });

  test('whatever is not a read has a violation', async () => {
    const words = fc.array(
      fc.constantFrom(...'WITH a AS ( ) , SELECT EXPLAIN ANALYZE DELETE DROP ALTER SEARCH PRAGMA ; .'.split(' ')),
    );
    await fc.assert(
      fc.property(words, fc.constantFrom(...dialects), (chosen, dialect) => {
        const { effect, violation } = classifySql(chosen.join(' '), dialect);
        return effect === 'reads' || violation !== undefined;
      }),
      seeded,
    );
  });
});

test.each([
  ['/* first */ create table t (a int)', true],
  ['SELECT 1 AS a INTO t', true],
  ['INSERT INTO t VALUES (1)', false],
  ["SELECT 'into'", false],
])('changes the schema: %s', (text, changes) => {
  expect(changesSchema(text, 'postgres')).toBe(changes);
});

describe('masking', () => {
  test.each([
    ['postgres', "CREATE ROLE r LOGIN ENCRYPTED PASSWORD /* c */ E'hunter2\\''"],
    ['postgres', 'ALTER ROLE r PASSWORD $p$hunter2$p$'],
    ['postgres', "ALTER ROLE r PASSWORD 'a'\n'hunter2'"],
    ['postgres', "ALTER ROLE r PASSWORD 'hunter2"],
    ['postgres', "DO $$ BEGIN CREATE ROLE r PASSWORD 'it''s hunter2'; END $$"],
    ['postgres', "DO 'BEGIN CREATE ROLE r PASSWORD ''hunter2''; END'"],
    ['postgres', "CREATE USER MAPPING FOR r SERVER s OPTIONS (user 'a', \"password\" 'hunter2')"],
    ['postgres', "CREATE SUBSCRIPTION s CONNECTION 'host=h password=hunter2 user=u' PUBLICATION p"],
    ['postgres', "SELECT 1 -- ALTER ROLE r PASSWORD 'hunter2'"],
    ['duckdb', "CREATE SECRET (TYPE s3, KEY_ID 'a', SECRET 'hunter2', SESSION_TOKEN 'hunter2')"],
    ['duckdb', "SET s3_secret_access_key TO 'hunter2'"],
    ['duckdb', "ATTACH 'postgres://me:p@hunter2@host/db' (ENCRYPTION_KEY 'hunter2')"],
    ['sqlite', "PRAGMA key = 'hunter2'"],
    ['sqlite', 'PRAGMA rekey = "hunter2"'],
  ] as const)('%s: %s', (dialect, text) => {
    const masked = maskSecrets(text, dialect);
    expect(masked).not.toContain('hunter2');
    expect(masked).toContain('***');
    expect(maskSecrets(masked, dialect)).toBe(masked);
  });

  test.each([
    "SELECT password, 'kept' FROM t WHERE key = 'kept' AND note = 'reset your password'",
    "SELECT 'https://example.test:8080/a?by=me@example.test'",
    'ALTER ROLE r PASSWORD NULL',
  ])('leaves alone: %s', (text) => {
    expect(maskSecrets(text, 'postgres')).toBe(text);
  });

  test('any password is masked whole', async () => {
    await fc.assert(
      fc.property(fc.string(), (password) => {
        const text = `ALTER ROLE r PASSWORD ${quoteString(password, 'postgres')} VALID UNTIL 'infinity'`;
        expect(maskSecrets(text, 'postgres')).toBe("ALTER ROLE r PASSWORD '***' VALID UNTIL 'infinity'");
      }),
      seeded,
    );
  });
});
