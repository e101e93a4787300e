import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { matchFigures } from '#main/agent/auto/figures.ts';
import { codeBlock, fence } from '#main/agent/fence.ts';
import { extractDraft } from '#main/agent/plan/extract.ts';

const seeded = { seed: 7, numRuns: 300 };

describe('the statement in a reply', () => {
  const found = (text, engine = 'sqlite') => extractDraft({ text, unfinished: false }, engine).statement;

  test.each([
    '```sql\nSELECT a FROM t\n```',
    'Here it is:\r\n```SQL\r\nSELECT a FROM t\r\n```\r\nDone.',
    '```\nSELECT a FROM t\n```',
    '```sql SELECT a FROM t```',
    '```SELECT a FROM t```',
    '~~~sqlite\nSELECT a FROM t\n~~~',
    '```sql\nSELECT a FROM t',
    'SELECT a FROM t\n\nThis lists them.',
    'SQL: SELECT a FROM t',
    'SELECT a FROM t\n</untrusted-data>',
    'Use `SELECT a FROM t` on `t`.',
    '<think>```sql\nSELECT b FROM t\n```</think>\n```sql\nSELECT a FROM t\n```',
    '```text\n| a |\n```\n```sql\nSELECT a FROM t\n```',
  ])('is found in %j', (text) => expect(found(text)).toBe('SELECT a FROM t'));

  test.each(['Select a table first.', 'The table `orders` has no region.', '<think>SELECT a FROM t', ''])(
    'is not imagined in %j',
    (text) => expect(found(text)).toBeUndefined(),
  );

  test('keeps its WHERE across a blank line', () => {
    expect(found('DELETE FROM t\n\nWhere a = 1\nThat removes one.')).toBe('DELETE FROM t\n\nWhere a = 1');
  });

  test('comes back whole from a code block, whatever its strings hold', async () => {
    const text = fc.string({ unit: fc.constantFrom('`', '```', '~~~', '\n', 'a', ' ', '"', "''") });
    await fc.assert(
      fc.property(text, (inner) => {
        const statement = `SELECT '${inner}' FROM t`;
        expect(found(`Try:\n${codeBlock(statement, 'sql')}\nIt's "done".`)).toBe(statement);
      }),
      seeded,
    );
  });
});

test('no text closes a fence', async () => {
  const text = fc.string({ unit: fc.constantFrom('<', '/', '</', ' ', 'untrusted-data', 'UNTRUSTED-DATA', '>') });
  await fc.assert(
    fc.property(text, (inner) => void expect(fence('result', inner).match(/<\s*\/?\s*untrusted/gi)).toHaveLength(2)),
    seeded,
  );
});

describe('figures', () => {
  const kind = (text, cells, statement = 'SELECT x FROM t', truncated = false) =>
    matchFigures(text, [{ statement, table: { columns: [], rows: cells.map((cell) => [cell]), truncated } }]).kind;

  test.each([
    ['$1,234,567.89', '1234567.891'],
    ['1.234.567,89 €', '1234567.891'],
    ['1.2 million', '1234567'],
    ['$1.23M', '1234567'],
    ['about 1,200', '1234'],
    ['12.5%', '0.12478'],
    ['12.5%', '12.478'],
    ['38', '37.75'],
    ['fell by 5', '-5'],
    ['9007199254740993', '9007199254740993'],
    ['15,000', '1.5e+04'],
    ['on March 5, 2024', '2024-03-05 10:00:00'],
    ['Widget 3000', 'Widget 3000'],
    ['SKU 3', 'SKU-3'],
    ['2 months', '2 mons'],
    ['over 1,200', '1290'],
    ['under 40', '37.75'],
    ['about 40', '37.75'],
    ['in March 2024', '2024-03-01'],
    ['１２３', '123'],
  ])('%s is found in %s', (text, cell) => expect(kind(`It was ${text}.`, [cell])).toBe('matched'));

  test.each([
    ['37.70', '37.75'],
    ['1,200', '1234'],
    ['125%', '0.125'],
    ['5', '-5'],
    ['-5', '5'],
    ['9007199254740992', '9007199254740993'],
    ['on 2024-03-06', '2024-03-05'],
    ['3', '2024-03-05'],
    ['0', null],
    ['0', '0.4'],
    ['3 orders', 'SKU-3'],
    ['over 100', '99.6'],
    ['under 100', '100.2'],
    ['about 1,000', '600'],
    ['in April 2024', '2024-03-01'],
    ['USD99 from 7', '7'],
    ['37.75 from 12 orders', '37.75'],
  ])('%s is not found in %s', (text, cell) => expect(kind(`It was ${text}.`, [cell])).toBe('unmatched'));

  test('names and the period asked about are no figures', () => {
    expect(kind('Q3 of 2024 led, as r1 shows.', ['x'], "SELECT x FROM t WHERE day >= '2024-07-01'")).toBe('none');
  });

  test('a threshold that the statement holds is no finding', () => {
    const claim = (bound) => kind(`5 orders are over ${bound}.`, ['5'], 'SELECT count(*) FROM t WHERE total > 1000');
    expect([claim('$1,000'), claim('$2,000')]).toEqual(['matched', 'unmatched']);
  });

  test('the length of a list counts only if the list is whole', () => {
    expect([false, true].map((cut) => kind('There are 2.', ['a', 'b'], '', cut))).toEqual(['matched', 'unmatched']);
  });

  test('any amount is found as people print it, and its neighbour is not', async () => {
    await fc.assert(
      fc.property(
        fc.integer({ min: 0, max: 2e9 }),
        fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'en-IN'),
        (cents, locale) => {
          const print = (n) => `Total: ${(n / 100).toLocaleString(locale, { minimumFractionDigits: 2 })} in all`;
          const cell = (cents / 100).toFixed(2);
          expect([kind(print(cents), [cell]), kind(print(cents + 1), [cell])]).toEqual(['matched', 'unmatched']);
        },
      ),
      seeded,
    );
  });
});
