import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cellLook } from '#renderer/grid/cell-look.ts';
import { copyWriter } from '#renderer/grid/copy-formats.ts';
import { FieldRows } from '#renderer/grid/field-rows.ts';
import { PagedRows } from '#renderer/grid/paged-rows.ts';
import { tableSource } from '#renderer/grid/row-source.ts';
import { rowHeight, ScrollScale } from '#renderer/grid/scroll-scale.ts';
import { TreeLines } from '#renderer/grid/tree-lines.ts';
import { describeError } from '#shared/errors.ts';
import { formatJson, jsonChildren } from '#shared/json-text.ts';
import { column } from './support.ts';

const seeded = { seed: 7, numRuns: 300 };

describe('JSON as text', () => {
  test('is indented as JSON.stringify would, and split into its members', async () => {
    await fc.assert(
      fc.property(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 4 })), fc.nat(3), (value, indent) => {
        const text = JSON.stringify(value, null, indent);
        expect(formatJson(text)).toBe(JSON.stringify(value, null, 2));
        expect(jsonChildren(text).map(([key, json]) => [key, JSON.parse(json)])).toEqual(
          Object.entries(JSON.parse(text)),
        );
      }),
      seeded,
    );
  });

  test('keeps digits, the order of keys and repeated keys', () => {
    const text = '{"2":1.10,"1":12345678901234567890,"1":1e400}';
    expect(formatJson(text).replace(/\s/g, '')).toBe(text);
    expect(jsonChildren(text)).toEqual([
      ['2', '1.10'],
      ['1', '12345678901234567890'],
      ['1', '1e400'],
    ]);
  });

  test('can be shown wherever it was cut', async () => {
    await fc.assert(
      fc.property(fc.json(), fc.nat(80), (text, length) => {
        expect(cellLook({ preview: text.slice(0, length), bytes: 999 }, 'document').text).toMatch(/…$/);
      }),
      seeded,
    );
  });
});

test('a cell shows the characters that would hide or reorder its text', () => {
  expect(cellLook('a\r\nb\tc\0\u202ed', 'text').text).toBe('a↵b→c␀�d');
});

describe('copying', () => {
  function copied(format, columns, rows) {
    const { head, line, between, tail } = copyWriter(format, columns);
    return head + rows.map(line).join(between) + tail;
  }

  test('as TSV keeps NULL, empty text and separators apart, and lets no formula run', () => {
    const row = [null, '', 'a\tb', 'say "hi"\n', '@SUM(A1)', '-1.5'];
    expect(
      copied(
        'tsv',
        row.map(() => column('text')),
        [row],
      ),
    ).toBe(`\t""\t"a\tb"\t"say ""hi""\n"\t'@SUM(A1)\t-1.5`);
    expect(copied('tsv-header', [{ ...column('text'), name: '=A1' }], [['x']])).toBe("'=A1\nx");
  });

  test('as Markdown keeps text as text', () => {
    expect(copied('markdown', [column('text')], [['a|b\n<i>*x* snake_case _y_']]).split('\n')[2]).toBe(
      String.raw`| a\|b<br>\<i>\*x\* snake_case \_y\_ |`,
    );
  });

  test('as JSON keeps digits and repeated names, and quotes what JSON has no word for', () => {
    const columns = ['number', 'number', 'boolean', 'json', 'text'].map((kind) => column(kind));
    expect(copied('json', columns, [['9007199254740993', 'NaN', 't', '[1.10]', '007']])).toBe(
      '[\n  {"c": 9007199254740993, "c_2": "NaN", "c_3": true, "c_4": [1.10], "c_5": "007"}\n]\n',
    );
  });
});

test('the scrollbar spans any number of rows, in order, from the first to the last', async () => {
  await fc.assert(
    fc.property(fc.nat(1e9), fc.integer({ min: 24, max: 3000 }), fc.nat(4e6), (rows, body, scrollTop) => {
      const scale = new ScrollScale(rows, body);
      expect(scale.height).toBeLessThan(2 ** 22);
      expect(scale.topAt(0)).toBe(0);
      expect(scale.topAt(scale.height - body)).toBe(Math.max(0, rows * rowHeight - body));
      expect(scale.topAt(scrollTop + 1)).toBeGreaterThanOrEqual(scale.topAt(scrollTop));
    }),
    seeded,
  );
});

test('pages are asked for one at a time, and those scrolled past are neither fetched nor kept', async () => {
  const asked = [];
  const window = async (offset, limit) => {
    asked.push(offset);
    return Array.from({ length: limit }, (_, i) => [String(offset + i)]);
  };
  const rows = new PagedRows([column('number')], 1e7, { window, describe: describeError });
  for (const start of [0, 3e6, 6e6, 9e6]) rows.show(start, start + 30);
  await expect.poll(() => rows.row(9e6)).toEqual(['9000000']);
  expect(asked).toEqual([0, 9e6, 9e6 + 100, 9e6 - 100]);
  expect(rows.row(0)).toBeUndefined();
});

test('a field gets its column when a document that has it comes into view', async () => {
  const rows = Array.from({ length: 1000 }, (_, i) => [
    i === 900 ? '{"late":null,"a":"x"}' : '{"a":{"$numberInt":"1"}}',
  ]);
  const fields = new FieldRows(tableSource({ columns: [column('document')], rows }));
  const headers = () => fields.columns.map(({ name, type }) => `${name}: ${type}`);
  expect(headers()).toEqual(['a: int']);
  fields.show(890, 910);
  expect(headers()).toEqual(['a: int | string', 'late: null']);
  expect(await fields.read({ top: 899, bottom: 900, left: 1, right: 1 })).toEqual([[null], ['null']]);
});

test('a tree’s lines follow what is open', () => {
  const drawn = (lines) =>
    Array.from({ length: lines.count(3) }, (_, line) => lines.at(line)).map(
      ({ document, node }) => node?.key ?? document,
    );
  const open = new TreeLines().withDocument(1, '{"a":{"b":[true]},"id":{"$oid":"00"}}').toggled(2).toggled(3);
  expect(drawn(open)).toEqual([0, 1, 'a', 'b', '0', 'id', 2]);
  expect([4, 3, 5].map((line) => open.parentOf(line))).toEqual([3, 2, 1]);
  expect(drawn(open.toggled(5))).toEqual(drawn(open));
  expect(drawn(open.toggled(2))).toEqual([0, 1, 'a', 'id', 2]);
});
