import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { StagedRows } from '#renderer/tables/staged-rows.ts';
import { fieldJson, fieldText, readableJson, sameValue, typedJson } from '#shared/mongo/edit.ts';

const columns = ['id', 'body', 'storage'].map((name) => ({ name, type: '', kind: 'other' }));
const long = 'x'.repeat(999);

function stagedRows(rows, staged = new Map()) {
  const source = {
    columns,
    rowCount: rows.length,
    row: (index) => rows[index]?.map((cell) => (cell === long ? { preview: 'x', bytes: 999 } : cell)),
    read: async ({ top, bottom }) => rows.slice(top, bottom + 1),
  };
  return new StagedRows({ source, key: ['id'], hasStorage: true }, staged);
}

test('an edit stays with its row when the order changes, and starts from whole values', async () => {
  const rows = [
    ['1', long, 'it'],
    ['1', 'other', 'tt'],
  ];
  const [{ id, before }] = await stagedRows(rows).originals({ top: 0, bottom: 0 });
  expect(before[1]).toEqual({ name: 'body', value: long, storage: 't' });
  const staged = new Map([
    [id, { before, after: new Map([['body', 'edited']]) }],
    ['new', { after: new Map([['body', 'added']]) }],
  ]);
  const reversed = stagedRows(rows.toReversed(), staged);
  expect([0, 1, 2].map((index) => reversed.row(index)[1])).toEqual(['added', 'other', 'edited']);
  expect(await reversed.read({ top: 0, bottom: 2, left: 1, right: 1 })).toEqual([['added'], ['other'], ['edited']]);
});

test.each([null, long])('a row whose key is NULL or cut short is refused (%#)', async (key) => {
  const rows = stagedRows([[key, 'body', 'tt']]);
  expect(rows.identity(0).refusal).toContain("This row's key");
  await expect(rows.originals({ top: 0, bottom: 0 })).rejects.toThrow("This row's key");
});

test.each([
  ['"a"', '12', '"12"'],
  ['{"$numberDouble":"1.5"}', '2', '{"$numberDouble":"2"}'],
  ['{"$numberLong":"1"}', '9007199254740993', '{"$numberLong":"9007199254740993"}'],
  ['{"$numberDecimal":"1"}', '0.10', '{"$numberDecimal":"0.10"}'],
  ['{"$date":{"$numberLong":"0"}}', '2024-01-02', '{"$date":"2024-01-02"}'],
  ['{"$numberInt":"1"}', 'null', 'null'],
  ['null', '007', '"007"'],
  ['null', '7', '{"$numberInt":"7"}'],
  ['[]', '[1.0, 9007199254740993]', '[{"$numberDouble":"1.0"},{"$numberLong":"9007199254740993"}]'],
])('over %s, typing %s gives %s', (old, typed, json) => {
  expect(fieldJson(typed, old)).toBe(json);
});

test.each(['1.5', '3000000000', 'many'])('an int does not quietly become %s', (typed) => {
  expect(() => fieldJson(typed, '{"$numberInt":"1"}')).toThrow('This field holds');
});

test('a value that is opened and closed unchanged is the same value, of the same type', async () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      fc.string(),
      fc.boolean(),
      fc.integer().map((n) => ({ $numberInt: String(n) })),
      fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map((n) => ({ $numberLong: String(n) })),
      fc.double().map((n) => ({ $numberDouble: /^-?\d+$/.test(String(n)) ? `${n}.0` : String(n) })),
      fc.date({ noInvalidDate: true }).map((date) => ({ $date: { $numberLong: String(date.getTime()) } })),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.record({ a: tie('value'), 2: fc.constant(null) }),
    ),
  }));
  const types = (json) => json.match(/"\$(?:numberInt|numberDouble|date)"/g);
  await fc.assert(
    fc.property(value, (chosen) => {
      const canonical = JSON.stringify(chosen);
      for (const again of [typedJson(readableJson(canonical)), fieldJson(fieldText(canonical), canonical)]) {
        expect([sameValue(again, canonical), types(again)]).toEqual([true, types(canonical)]);
      }
    }),
    { seed: 7, numRuns: 500 },
  );
});
