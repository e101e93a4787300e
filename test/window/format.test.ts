import { expect, test } from 'vitest';
import { formatText } from '#renderer/editor/format.ts';

test('SQL keeps its comments, parameters and literals', () => {
  expect(formatText("-- first\nselect a,'x  y' from t where b=:b and c::int=$1;\nselect 2", 'postgres')).toBe(
    "-- first\nselect\n  a,\n  'x  y'\nfrom\n  t\nwhere\n  b = :b\n  and c::int = $1;\nselect\n  2",
  );
});

test('SQL that the formatter misreads is refused', () => {
  expect(() => formatText("select 'open", 'sqlite')).toThrow(/left as it is/);
});

test('an envelope keeps every digit and the order of its keys', () => {
  expect(formatText('{"filter":{"n":9007199254740993,"x":1.50},"options":{"sort":{"2":1,"1":-1}}}', 'mongodb')).toBe(
    '{\n  "filter": { "n": 9007199254740993, "x": 1.50 },\n  "options": { "sort": { "2": 1, "1": -1 } }\n}',
  );
});

test('an envelope with a comment inside is refused', () => {
  expect(() => formatText('{"a": "x/y" // why\n}', 'mongodb')).toThrow(/comment/);
});
