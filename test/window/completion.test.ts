import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { completeEnvelope } from '#renderer/editor/completion/envelope.ts';
import { completeSql } from '#renderer/editor/completion/sql.ts';
import { inventoryOf, table } from './inventory.ts';

const toCustomers = { columns: ['customer_id'], table: { schema: 'public', name: 'customers' }, references: ['id'] };
const inventory = inventoryOf(
  table('public.orders', 'id customer_id shipping.city', { foreignKeys: [toCustomers] }),
  table('public.customers', 'id name'),
  table('public.Order Lines', 'Qty select'),
  table('audit.orders', 'changed_at'),
);

const request = (marked: string) => ({ text: marked.replace('|', ''), offset: marked.indexOf('|'), inventory });
const inserts = (completion, kind) =>
  completion?.suggestions.filter((found) => found.kind === kind).map(({ label, insert = label }) => insert);

describe('SQL', () => {
  test.each([
    ['SELECT c.| FROM orders o JOIN customers AS c ON true', ['id', 'name']],
    ['SELECT na| FROM customers', ['id', 'name']],
    ['SELECT l.| FROM "Order Lines" l', ['"Qty"', '"select"']],
    ['SELECT | FROM audit.orders', ['changed_at']],
    ['SELECT audit.orders.| FROM audit.orders', ['changed_at']],
    ['WITH big AS (SELECT id, count(*) AS n FROM orders) SELECT b.| FROM big b', ['id', 'n']],
    ['WITH a(x, y) AS (VALUES (1, 2)), b AS (SELECT * FROM a) SELECT | FROM b', ['x', 'y']],
    ['WITH RECURSIVE r AS (SELECT * FROM r) SELECT | FROM r', []],
    ['WITH customers AS (SELECT 1 AS one) SELECT customers.| FROM customers', ['one']],
    ['SELECT s.| FROM (SELECT c.*, 1 AS extra FROM customers c, orders o) s', ['id', 'name', 'extra']],
    ['SELECT * FROM customers c WHERE EXISTS (SELECT 1 FROM orders WHERE c.|)', ['id', 'name']],
    ['SELECT t.id FROM orders t UNION SELECT t.| FROM customers t', ['id', 'name']],
    ['UPDATE customers SET |', ['id', 'name']],
    ['INSERT INTO customers (|', ['id', 'name']],
    ['SELECT 1 FROM orders; SELECT | FROM customers', ['id', 'name']],
  ])('columns in %s', (marked, expected) => {
    expect(inserts(completeSql(request(marked), 'postgres'), 'column')).toEqual(expected);
  });

  test.each([
    ['SELECT * FROM |', ['orders', 'customers', '"Order Lines"', 'audit.orders']],
    ['SELECT * FROM audit.|', ['orders']],
    ['WITH w AS (SELECT 1) SELECT * FROM orders, |', ['w', 'orders', 'customers', '"Order Lines"', 'audit.orders']],
  ])('tables in %s', (marked, expected) => {
    expect(inserts(completeSql(request(marked), 'postgres'), 'table')).toEqual(expected);
  });

  test('a foreign key gives the join', () => {
    const completion = completeSql(request('SELECT * FROM orders o JOIN customers c ON |'), 'sqlite');
    expect(inserts(completion, 'join')).toEqual(['o.customer_id = c.id']);
  });

  test('a quoted name is replaced with its quotes', () => {
    expect(completeSql(request('TABLE "Ord|" x'), 'postgres')).toMatchObject({ start: 6, end: 11 });
  });

  test.each(["SELECT 'a|'", 'SELECT 1 -- a|', 'SELECT 1|'])('nothing in %s', (marked) => {
    expect(completeSql(request(marked), 'postgres')).toBeUndefined();
  });
});

describe('MongoDB', () => {
  const orders = '{"collection": "orders", "operation": "aggregate", ';
  test.each([
    ['{"|"}', 'keyword', '"collection": '],
    ['{"collection": "cu|"}', 'table', '"customers"'],
    ['{"operation": |}', 'keyword', '"updateMany"'],
    ['{"filter": {"sh|": 1}, "collection": "orders"}', 'column', '"shipping.city"'],
    ['{"collection": "orders", "filter": {"id": {$|}}}', 'function', '"$gte": '],
    ['{"operation": "find", "options": {|}}', 'keyword', '"limit": '],
    ['{"update": {"|', 'function', '"$inc": '],
    [`${orders}"pipeline": [{"$|"}]}`, 'function', '"$unwind": '],
    [`${orders}"pipeline": [{"$group": {"_id": "$|"}}]}`, 'column', '"$shipping.city"'],
    [`${orders}"pipeline": [{"$group": {"n": {"|"}}}]}`, 'function', '"$sum": '],
    [`${orders}"pipeline": [{"$lookup": {"from": "customers", "foreignField": "|"}}]}`, 'column', '"name"'],
  ])('%s offers the %s %s', (marked, kind, expected) => {
    expect(inserts(completeEnvelope(request(marked)), kind)).toContain(expected);
  });

  test('a value that is compared gets no suggestion', () => {
    expect(completeEnvelope(request('{"collection": "orders", "filter": {"id": "|"}}'))?.suggestions).toEqual([]);
  });
});

test('any text completes without a fault, over a span that holds the cursor', () => {
  const pieces = `SELECT FROM WITH AS JOIN ON UNION orders o . , ; * ( ) " ' { } [ ] : $ -- /* "pipeline"`.split(' ');
  const text = fc
    .array(fc.constantFrom(...pieces, ' ', ' ', '\n'), { maxLength: 30, size: 'max' })
    .map((parts) => parts.join(''));
  return fc.assert(
    fc.property(text, text, (before, after) => {
      const asked = { text: before + after, offset: before.length, inventory };
      for (const completion of [completeSql(asked, 'duckdb'), completeEnvelope(asked)].filter(Boolean)) {
        expect(completion.start).toBeLessThanOrEqual(asked.offset);
        expect(completion.end).toBeGreaterThanOrEqual(asked.offset);
      }
    }),
    { seed: 3, numRuns: 1000 },
  );
});
