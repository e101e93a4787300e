import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { terminatorFor } from '#renderer/editor/append.ts';
import { StatementIndex } from '#renderer/editor/statement-index.ts';
import { engines } from '#shared/engine.ts';
import { splitStatements } from '#shared/statements.ts';

function editable(text: string, engine) {
  const source = {
    text,
    read: 0,
    length: () => source.text.length,
    slice: (start, end) => ((source.read += end - start), source.text.slice(start, end)),
  };
  return { source, index: new StatementIndex(source, engine) };
}

test.each([
  ['SELECT 1|; SELECT 2', 'SELECT 1'],
  ['SELECT 1;| SELECT 2', 'SELECT 1'],
  ['SELECT 1; |SELECT 2', 'SELECT 2'],
  ['SELECT 1; -- one|\nSELECT 2', 'SELECT 1'],
  ['SELECT 1;\n|\nDELETE FROM t', 'SELECT 1'],
  ['SELECT 1;\n-- t|wo\nSELECT 2', 'SELECT 2'],
  ['SELECT 1;\n|  SELECT 2', 'SELECT 2'],
  ['|\n\nSELECT 1', 'SELECT 1'],
  ['DELETE FROM t|\n\nWHERE id = 1', 'DELETE FROM t\n\nWHERE id = 1'],
  ['-- nothing|', undefined],
])('the cursor in %j runs %j', (marked, expected) => {
  expect(editable(marked.replace('|', ''), 'postgres').index.at(marked.indexOf('|'))?.text).toBe(expected);
});

const pieces = [
  ...[
    'SELECT 1',
    ';',
    ';',
    '\n',
    ' ',
    "'",
    '"',
    '--',
    '/*',
    '*/',
    '-',
    '/',
    '*',
    '$$',
    '(',
    ')',
    'x'.repeat(900),
    ' '.repeat(2100),
  ],
  ...[
    'CREATE TRIGGER t BEGIN ',
    'CREATE FUNCTION f BEGIN ATOMIC ',
    ' END',
    '{"a": 1}',
    '{',
    '}',
    ',',
    'db.',
    'db',
    '//',
  ],
];
const script = (maxLength: number) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((parts) => parts.join(''));

test.each(engines)('after any edits on %s, it finds what splitting the whole text finds', (engine) => {
  const edit = fc.record({ at: fc.nat(), removed: fc.nat(3), added: script(2), cursor: fc.nat() });
  return fc.assert(
    fc.property(script(40), fc.array(edit, { maxLength: 12 }), (text, edits) => {
      const { source, index } = editable(text, engine);
      for (const { at, removed, added, cursor } of edits) {
        const starts = splitStatements(source.text, engine).map(({ start }) => start);
        const start =
          at % 2 ? at % (source.text.length + 1) : (starts[(at >> 3) % starts.length] ?? 0) + ((at >> 1) % 3);
        source.text = source.text.slice(0, start) + added + source.text.slice(start + removed);
        index.changedAt(start);
        const offset = cursor % (source.text.length + 1);
        const whole = splitStatements(source.text, engine);
        expect(index.around(offset)).toEqual({
          before: whole.findLast((found) => found.start <= offset),
          after: whole.find((found) => found.start > offset),
        });
      }
    }),
    { seed: 7, numRuns: 500 },
  );
});

test('typing at the end of a long script reads only its end', () => {
  const { source, index } = editable('INSERT INTO t VALUES (1);\n'.repeat(20_000) + 'SELECT 1', 'sqlite');
  index.at(source.length());
  index.changedAt(source.length());
  Object.assign(source, { text: `${source.text}2`, read: 0 });
  expect(index.at(source.length())?.text).toBe('SELECT 12');
  expect(source.read).toBeLessThan(200);
});

test.each([
  ['SELECT 1', ';'],
  ['SELECT 1;', ''],
  ['SELECT 1; -- done', ''],
  ['DELETE FROM t -- careful', '\n;'],
  ['-- only a comment', ''],
])('a statement added after %j stays apart from it', (text, ending) => {
  expect(terminatorFor(text, 'postgres')).toBe(ending);
});
