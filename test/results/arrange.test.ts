import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { arrange } from '#main/calls/artifacts/arranged-rows.ts';
import { compareDecimals } from '#main/calls/artifacts/decimal.ts';
import { inSlices, sortedIndexes } from '#main/calls/artifacts/slices.ts';
import { summarise } from '#main/calls/artifacts/summary.ts';
import { allRows, arranged, artifactOf, column } from './support.ts';

const seeded = { seed: 7, numRuns: 200 };
const sortBy = (key, descending = false) => ({ sort: { column: key, descending } });
const where = (key, operator, value = '') => ({ filters: [{ column: key, operator, value }] });

describe('sorting', () => {
  test.each([
    [
      'integers past 2^53',
      column('number'),
      ['-9007199254740993', '-9007199254740992', '9', '10', '9007199254740992', '9007199254740993'],
    ],
    ['long decimals', column('number'), ['0.09999999999999999999999', '0.1', '0.10000000000000000000001']],
    [
      'floats',
      column('number'),
      ['-Infinity', '-1e+400', '-1e-400', '0', '1e-400', '2.5e+10', '1e+400', '2e+400', 'inf', 'NaN'],
    ],
    ['money', column('other', 'money'), ['-$1,000.00', '$9.00', '$10.00', '$1,000.00']],
    ['booleans', column('boolean'), ['f', 't']],
    ['text', column('text'), ['', '10', '9', 'apple', 'Éclair', 'Fig', 'pear']],
    ['identifiers', column('other', 'uuid'), ['10000000', '9e000000', 'a0000000']],
    ['bytes', column('binary'), ['\\x00', '\\x0a', '\\xa0']],
    ['a SQLite column of mixed types', column('other'), ['2', '10.5', 'a', 'b']],
    [
      'dates',
      column('temporal'),
      [
        '-infinity',
        '0100-01-01 BC',
        '0044-03-15 (BC)',
        '0001-01-01',
        '2024-02-29',
        '10000-01-01',
        '5874897-12-31',
        'infinity',
      ],
    ],
    [
      'zoned times',
      column('temporal'),
      [
        '2024-10-27 02:30:00+02',
        '2024-10-27 02:15:00+01',
        '2024-10-27 02:15:00.000001+01',
        '2024-10-27 07:00:00+05:30',
      ],
    ],
    [
      'intervals',
      column('other', 'interval'),
      ['-1 days -00:00:00.5', '-1 days', '-00:00:00.5', '09:00:00', '1 day', '100:00:00', '2 mons', '1 year 1 month'],
    ],
  ])('puts %s in order, with NULL last both ways', async (_, described, ordered) => {
    const shuffled = [null, ...ordered.slice(1).toReversed(), ordered[0]];
    expect(await arranged(described, shuffled, sortBy(0))).toEqual([...ordered, null]);
    expect(await arranged(described, shuffled, sortBy(0, true))).toEqual([...ordered.toReversed(), null]);
  });

  test('decimals compare as the integers that they scale to', async () => {
    const near = fc.tuple(fc.bigInt(-(10n ** 30n), 10n ** 30n), fc.bigInt(-20n, 20n), fc.nat(35), fc.nat(35));
    const written = (value: bigint, zeros: number) => `${value}${'0'.repeat(zeros)}e-${zeros + 12}`;
    await fc.assert(
      fc.property(near, ([a, gap, left, right]) => {
        expect(Math.sign(compareDecimals(written(a + gap, left), written(a, right))) + 0).toBe(Math.sign(Number(gap)));
      }),
      seeded,
    );
  });

  test('is stable at any length', async () => {
    await fc.assert(
      fc.asyncProperty(fc.nat(9000), fc.integer({ min: 1, max: 97 }), async (length, modulus) => {
        const compare = (a, b) => ((a * 7919) % modulus) - ((b * 7919) % modulus);
        const expected = Array.from({ length }, (_, i) => i).sort(compare);
        expect((await inSlices(sortedIndexes(length, compare))).join()).toBe(expected.join());
      }),
      { ...seeded, numRuns: 30 },
    );
  });

  test('keeps rows whole across memory and disk', async () => {
    const rows = Array.from({ length: 6000 }, (_, i) => [String(i), i % 7 ? `é${i}`.repeat(150) : null]);
    using artifact = artifactOf([column('number'), column('text')], rows, 500);
    expect(artifact.byteCount).toBeGreaterThan(4_000_000);
    const view = await inSlices(arrange(artifact, { filters: [], ...sortBy(0, true) }));
    expect(allRows(view)).toEqual(rows.toReversed());
    expect(view.window(5998, 10)).toEqual([
      ['1', 'é1'.repeat(150)],
      ['0', null],
    ]);
  });

  test('pauses often, and stops when it is aborted', async () => {
    using artifact = artifactOf(
      [column('number')],
      Array.from({ length: 50_000 }, (_, i) => [String((i * 7919) % 50_000)]),
    );
    const steps = () => arrange(artifact, { filters: [], ...sortBy(0) });
    expect([...steps()].length).toBeGreaterThan(500);
    const controller = new AbortController();
    setImmediate(() => controller.abort());
    await expect(inSlices(steps(), controller.signal)).rejects.toThrow(/abort/);
  });

  test('orders a field of documents across the numeric types', async () => {
    const ordered = [
      '{"$numberInt":"9"}',
      '{"$numberDecimal":"9.5"}',
      '{"$numberDouble":"10.0"}',
      '{"$numberLong":"9007199254740992"}',
      '{"$numberLong":"9007199254740993"}',
      '"text"',
    ].map((value) => `{"a":{"n":0},"n":${value}}`);
    expect(await arranged(column('document'), ['{}', ...ordered.toReversed()], sortBy('n'))).toEqual([
      ...ordered,
      '{}',
    ]);
  });
});

describe('filtering', () => {
  const numbers = ['1.0', '1.00', '9007199254740992', '9007199254740993', 'NaN', null];
  const times = ['2024-03-31 00:30:00+02', '2024-03-30 23:30:00+02'];
  const words = ['Éclair', 'eclair', 'a.c', '', null];
  test.each([
    [column('number'), numbers, '=', ' 1 ', ['1.0', '1.00']],
    [column('number'), numbers, '=', '9007199254740993', ['9007199254740993']],
    [column('number'), numbers, '!=', '1', ['9007199254740992', '9007199254740993', 'NaN']],
    [column('number'), numbers, '<=', '9007199254740992.5', ['1.0', '1.00', '9007199254740992']],
    [column('number'), numbers, 'null', '', [null]],
    [column('temporal'), times, '>=', '2024-03-31', [times[0]]],
    [column('temporal'), times, '=', '2024-03-30T22:30:00Z', [times[0]]],
    [column('boolean'), ['t', 'f'], '=', 'TRUE', ['t']],
    [column('text'), words, '=', 'eclair', ['eclair']],
    [column('text'), words, '=', '', ['']],
    [column('text'), words, 'contains', 'éCL', ['Éclair']],
    [column('text'), words, 'contains', '.', ['a.c']],
    [column('text'), words, 'not-null', '', words.slice(0, -1)],
  ])('%# %j', async (described, values, operator, value, kept) => {
    expect(await arranged(described, values, where(0, operator, value))).toEqual(kept);
  });

  test('refuses an order against text that is not of the column’s type', async () => {
    await expect(arranged(column('number'), numbers, where(0, '>', '1,5'))).rejects.toMatchObject({
      details: { hint: 'Type a number.' },
    });
    await expect(arranged(column('temporal'), times, where(0, '>', '31/03/2024'))).rejects.toThrow(
      'cannot be compared',
    );
  });

  test('a search finds exactly the rows with a cell that holds the text', async () => {
    const text = fc.string({ unit: fc.constantFrom('a', 'b', 'é', '😀', '\0', '\x02'), maxLength: 4 });
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(fc.option(text), fc.option(text))),
        text.filter(Boolean),
        async (rows, value) => {
          using artifact = artifactOf([column('text'), column('text')], rows);
          const view = await inSlices(arrange(artifact, where(undefined, 'contains', value)));
          expect(allRows(view)).toEqual(rows.filter((row) => row.some((cell) => cell?.includes(value))));
        },
      ),
      seeded,
    );
  });

  test('documents are matched by their values, never by Extended JSON’s own words', async () => {
    const documents = [
      '{"n":{"$numberInt":"5"}}',
      '{"n":"5","on":[{"$date":{"$numberLong":"0"}}]}',
      '{"n":null}',
      '{}',
    ];
    const kept = (...filter) => arranged(column('document'), documents, where(...filter));
    expect(await kept(undefined, 'contains', 'number')).toEqual([]);
    expect(await kept(undefined, 'contains', '1970-01')).toEqual([documents[1]]);
    expect(await kept('n', '=', '5.0')).toEqual([documents[0]]);
    expect(await kept('n', 'null')).toEqual(documents.slice(2));
  });
});

describe('a summary', () => {
  async function summaryOf(described, values) {
    using artifact = artifactOf(
      [described],
      values.map((value) => [value]),
    );
    return await inSlices(summarise(artifact, 0));
  }

  test('counts by value, exactly', async () => {
    expect(
      await summaryOf(column('number'), ['9007199254740993', '1.0', null, '1.00', '9007199254740992']),
    ).toMatchObject({
      rows: 5,
      nulls: 1,
      distinct: 3,
      min: '1.0',
      max: '9007199254740993',
      commonest: [{ value: '1.0', count: 2 }, { count: 1 }, { count: 1 }],
    });
  });

  test('gives each small whole number its own bar, and leaves out what is not finite', async () => {
    const { histogram } = await summaryOf(column('number'), ['1', '3', '3', 'NaN', '-Infinity']);
    expect(histogram).toEqual([
      { from: '1', to: '1', count: 1 },
      { from: null, to: null, count: 0 },
      { from: '3', to: '3', count: 2 },
    ]);
  });

  test('puts every finite number in one bar', async () => {
    const finite = fc.oneof(fc.integer(), fc.double({ min: -1e300, max: 1e300, noNaN: true }));
    await fc.assert(
      fc.asyncProperty(fc.uniqueArray(finite, { minLength: 2, selector: String }), async (values) => {
        const { histogram, distinct } = await summaryOf(column('number'), values.map(String));
        expect(distinct).toBe(values.length);
        expect(histogram.reduce((sum, { count }) => sum + count, 0)).toBe(values.length);
        expect(Number(histogram.at(-1).to)).toBe(Math.max(...values) + 0);
      }),
      seeded,
    );
  });

  test('of text or of nothing has no histogram', async () => {
    expect((await summaryOf(column('text'), ['1', '2'])).histogram).toBeUndefined();
    expect(await summaryOf(column('number'), [null])).toEqual({
      rows: 1,
      nulls: 1,
      distinct: 0,
      min: null,
      max: null,
      commonest: [],
    });
  });
});
