import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { limits } from '#shared/limits.ts';
import { findParameters } from '#shared/sql/parameters.ts';
import { quoteIdentifier, quoteIfNeeded, quoteString } from '#shared/sql/quote.ts';
import { checkNesting, splitSql } from '#shared/sql/split.ts';
import { tokenize, unquote } from '#shared/sql/tokens.ts';

const dialects = ['postgres', 'sqlite', 'duckdb'] as const;
const texts = (script, dialect) => splitSql(script, dialect).map(({ text }) => text);
const pieces = [
  ...Array.from(`'"\`[];()\\$?:@\n\r é🙂`),
  '--',
  '/*',
  '*/',
  '$a$',
  '$$',
  "E'",
  'U&',
  '1e',
  'x',
  'CREATE TRIGGER ',
  'BEGIN ',
  'END',
];
const awkwardText = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30 });
const seeded = { seed: 7, numRuns: 1000 };

describe('splitting', () => {
  test.each([
    ['postgres', 'DELETE FROM t\n\n\nWHERE id = 1', 'SELECT 2'],
    ['postgres', "SELECT 'a;''b'", 'SELECT "c;""d"'],
    ['postgres', String.raw`SELECT E'it\'s; fine'`, String.raw`SELECT 'C:\'`],
    ['postgres', "SELECT E'a' -- and\n'b\\'; c'", 'SELECT 2'],
    ['postgres', 'DO $fn$ BEGIN PERFORM $$;$$; END $fn$', 'SELECT a$b$, $1', 'SELECT c$b$'],
    ['postgres', 'SELECT /* a /* b; */ c; */ 1', 'SELECT a[1]'],
    [
      'postgres',
      'CREATE OR REPLACE FUNCTION f(begin int) RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; SELECT 2; END',
      'END',
    ],
    ['postgres', 'CREATE PROCEDURE p() BEGIN ATOMIC END', 'BEGIN', 'SELECT 1'],
    ['postgres', 'CREATE TRIGGER t AFTER INSERT ON a EXECUTE FUNCTION f()', 'BEGIN', 'END'],
    ['postgres', 'CREATE RULE r AS ON INSERT TO t DO (NOTIFY a; NOTIFY b)', 'SELECT (1', 'SELECT 2'],
    ['sqlite', 'SELECT [a;b], `c;d`', 'SELECT /* a /* b */ 1', String.raw`SELECT e'\'`],
    [
      'sqlite',
      'create temp trigger t after insert on a begin update a set b = case when 1 then 2 end; select 1; end',
      'BEGIN',
      'END',
    ],
    ['duckdb', "SELECT [1, 2], {'a;': $$;$$}", 'FROM t'],
  ])('%s: %s', (dialect, ...statements) => {
    expect(texts(`\ufeff;; -- first;\n${statements.join(';\n')}; /* last; */`, dialect)).toEqual(statements);
  });

  test('a line comment ends where the engine ends it', () => {
    expect(texts('SELECT 1 -- a\r; SELECT 2', 'postgres')).toHaveLength(2);
    expect(texts('SELECT 1 -- a\r; SELECT 2', 'sqlite')).toHaveLength(1);
  });

  test('an unclosed comment stays, for the engine to refuse', () => {
    expect(texts('DELETE FROM t /* WHERE id = 1', 'postgres')).toEqual(['DELETE FROM t /* WHERE id = 1']);
  });

  test.each(dialects)('%s: tokens cover all but white space, and a statement splits into itself', async (dialect) => {
    await fc.assert(
      fc.property(awkwardText, (text) => {
        const tokens = tokenize(text, dialect, { comments: true });
        expect(
          tokens
            .map((token) => token.text)
            .join('')
            .replaceAll(/\s/g, ''),
        ).toBe(text.replaceAll(/\s/g, ''));
        for (const statement of splitSql(text, dialect)) {
          expect(text.slice(statement.start, statement.end)).toBe(statement.text);
          expect(texts(statement.text, dialect)).toEqual([statement.text]);
        }
      }),
      seeded,
    );
  });

  test('a script of 10 MB', () => {
    expect(splitSql("INSERT INTO t VALUES (1, 'a;b', NULL, 2.5);\n".repeat(240_000), 'postgres')).toHaveLength(240_000);
  });
});

describe('quoting', () => {
  test.each(dialects)('%s: any text stays one token', async (dialect) => {
    await fc.assert(
      fc.property(awkwardText, (text) => {
        expect(tokenize(`${quoteIdentifier(text)} ;`, dialect).map(unquote)).toEqual([text, ';']);
        expect(tokenize(`${quoteString(text, dialect)} ;`, dialect).map(({ kind }) => kind)).toEqual([
          'string',
          'symbol',
        ]);
      }),
      seeded,
    );
  });

  test('a name is quoted only if the engine would misread it', () => {
    const names = ['total', 'Total', 'order', 'a.b', '1st'];
    expect(names.map((name) => quoteIfNeeded(name, 'postgres'))).toEqual([
      'total',
      '"Total"',
      '"order"',
      '"a.b"',
      '"1st"',
    ]);
    expect(quoteIfNeeded('Total', 'sqlite')).toBe('Total');
  });
});

test.each([
  ['postgres', "SELECT $2, $1::int, $2, '$3', data ? 'key', a[1:n]", ['$2', '$1']],
  ['postgres', 'PREPARE q AS SELECT $1; CREATE FUNCTION f(int) RETURNS int RETURN $1', []],
  ['sqlite', 'SELECT ?, :a, ?, @b, $c, "?" -- :d', ['?1', ':a', '?2', '@b', '$c']],
  ['duckdb', 'SELECT $name, ?, total: 1, $$?$$', ['$name', '?1']],
] as const)('parameters on %s: %s', (dialect, text, names) => {
  expect(findParameters(text, dialect)).toEqual(names);
});

test('nesting is refused past the limit, and brackets in strings do not count', () => {
  const nested = (depth) => `SELECT ${'('.repeat(depth)}1${')'.repeat(depth)}`;
  checkNesting(`${nested(limits.nesting)}, '${'('.repeat(999)}'`, 'sqlite');
  expect(() => checkNesting(nested(limits.nesting + 1), 'sqlite')).toThrow('more than 200 levels');
});
