import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { selectInventory } from '#main/agent/grounding/select.ts';
import { estimateTokens } from '#main/agent/tokens.ts';
import { decoyTables } from '../../eval/decoys.ts';

const table = (name, columns, more = {}) => ({
  schema: 'public',
  name,
  kind: 'table',
  columns: columns.map((column) => ({ name: column, type: 'text' })),
  primaryKey: [],
  foreignKeys: [],
  indexes: [],
  ...more,
});
const key = (column, name) => ({ columns: [column], table: { schema: 'public', name }, references: ['id'] });
const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));

let schemas = 0;
const decoys = decoyTables(600, () => `app${schemas++}`);
const connection = { address: { engine: 'postgres' } };
const select = (tables, topic, tokens = 600) =>
  selectInventory({ tables, searchPath: ['public'] }, { topic, tokens, connection });

test('a schema that fits goes whole, with keys, comments and the quotes that its names need', () => {
  const lines = table('Order Lines', ['order', 'n'], {
    schema: 'sales',
    primaryKey: ['order', 'n'],
    foreignKeys: [key('order', 'orders')],
    comment: 'One\nline */ each',
  });
  expect(select([lines], 'anything')).toMatchObject({
    text: 'sales."Order Lines"("order" text REFERENCES orders(id), n text, PRIMARY KEY ("order", n)) /* One line * / each */',
    sent: 1,
  });
});

test('a cut inventory holds the tables that are named, those that join them and those that are pinned', () => {
  const own = [
    table('beekeepers', ['id']),
    table('HoneyHarvest', ['id']),
    table('xref7', ['a', 'b'], { foreignKeys: [key('a', 'beekeepers'), key('b', 'HoneyHarvest')] }),
    table('zz top', ['id']),
  ];
  const { described, leftOut } = select([...decoys, ...own], 'Honey harvested by each beekeeper, see @"zz top"');
  expect(described.slice(0, 4)).toEqual(expect.arrayContaining(own));
  expect(leftOut).toMatch(/\d+ tables that matched the question less well/);
});

test('partitions and look-alikes fold into one line each, unless pinned', () => {
  const partitionOf = { schema: 'public', name: 'events' };
  const tables = [
    table('events', ['at']),
    ...many(300, (i) => table(`events_p${i}`, ['at'], { partitionOf })),
    ...many(300, (i) => table(`sales_${1800 + i}`, ['amount'])),
  ];
  const { text, leftOut } = select(tables, 'Sales in 2024 beside @events_p7');
  expect(text.split('\n').toSorted()).toEqual([
    'events("at" text) /* 300 partitions */',
    'events_p7("at" text)',
    expect.stringMatching(/^sales_2024\(amount text\) .* and 296 more/),
  ]);
  expect(leftOut).toContain('598 partitions or look-alikes');
  expect(select(tables, 'Sales', 100_000)).toMatchObject({
    sent: 301,
    leftOut: expect.stringContaining('300 partitions'),
  });
});

test('a wide table keeps the columns that the question names', () => {
  const { text, leftOut } = select([table('survey', [...many(900, (i) => `q${i}`), 'shoe_size'])], 'Average shoe size');
  expect(text).toMatch(/shoe_size text, … \d+ more columns/);
  expect(leftOut).toContain('some columns of 1 wide table');
});

test('no question takes an inventory past its budget', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), fc.integer({ min: 50, max: 5000 }), (topic, tokens) => {
      expect(estimateTokens(select(decoys, topic, tokens).text)).toBeLessThanOrEqual(tokens);
    }),
    { seed: 7, numRuns: 50 },
  );
});
