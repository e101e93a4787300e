import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { afterAll, expect, test } from 'vitest';
import { createSample } from '#main/sample/create-sample.ts';
import { sampleFirstQuery } from '#main/sample/first-query.ts';
import { scratchDir } from '../support/servers.ts';

const path = join(scratchDir(), 'new folder', 'sample.db');
createSample(path);
const db = new Database(path, { readonly: true });
afterAll(() => db.close());
const value = (sql) => db.prepare(sql).pluck().get();

test('holds eight tables, two views and 100,000 order lines', () => {
  expect(value("SELECT count(*) FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'")).toBe(8);
  expect(value('SELECT count(*) FROM order_items')).toBe(100_000);
  expect(value('SELECT count(*) FROM monthly_revenue')).toBe(36);
  expect(value('SELECT count(*) FROM product_ratings')).toBe(value('SELECT count(*) FROM products'));
});

test('is sound, and every key points at a row', () => {
  expect(db.pragma('integrity_check', { simple: true })).toBe('ok');
  expect(db.pragma('foreign_key_check')).toEqual([]);
});

test.for([
  [
    'a total that is not the sum of its lines',
    'orders o WHERE total IS NOT (SELECT round(sum(quantity * unit_price), 2) FROM order_items WHERE order_id = o.id)',
  ],
  ['an order older than its customer', 'orders JOIN customers c ON c.id = customer_id WHERE ordered_at < signed_up_on'],
  ['a malformed time', 'orders WHERE datetime(ordered_at) IS NOT ordered_at'],
  [
    'a delivery with no date',
    "orders LEFT JOIN shipments ON id = order_id WHERE status = 'delivered' AND delivered_on IS NULL",
  ],
  ['malformed JSON', 'products WHERE NOT json_valid(attributes)'],
  ['an address that could be real', "customers WHERE email NOT LIKE '%@example.com'"],
])('never has %s', ([, rows]) => {
  expect(value(`SELECT count(*) FROM ${rows}`)).toBe(0);
});

test('the first query shows growth and agrees with the revenue view', () => {
  const months = db.prepare(sampleFirstQuery).all();
  expect(months).toMatchObject(db.prepare('SELECT * FROM monthly_revenue ORDER BY month').all());
  expect(months.at(-1).revenue).toBeGreaterThan(2 * months[0].revenue);
});

test('is the same file every time, with nothing left beside it', () => {
  const folder = scratchDir();
  createSample(join(folder, 'again.db'));
  expect(readFileSync(join(folder, 'again.db')).equals(readFileSync(path))).toBe(true);
  expect(readdirSync(folder)).toEqual(['again.db']);
});
