import { describe, expect, test } from 'vitest';
import { withSuggestion } from '#main/checks/suggest.ts';
import { unknownTables } from '#shared/sql/identifiers.ts';

const table = (schema, name, columns) => ({
  schema,
  name,
  kind: 'table',
  columns: columns.split(' ').map((it) => ({ name: it })),
});
const inventory = {
  tables: [
    table('main', 'orders', 'id customer_id total status'),
    table('main', 'customers', 'id email'),
    table('crm', 'Leads', 'id fullName'),
  ],
};

describe('unknown tables', () => {
  test.each([
    [
      'postgres',
      'SELECT extract(year FROM placed), trim(FROM a), substring(a FROM b), overlay(a PLACING b FROM c) FROM orders',
    ],
    ['postgres', 'SELECT a IS NOT DISTINCT FROM b, t.from, 1 AS from FROM orders t ORDER BY a, b'],
    ['postgres', 'WITH a AS (SELECT 1), "B"(x) AS (TABLE a) SELECT * FROM a, "B" JOIN ORDERS USING (id, x)'],
    [
      'postgres',
      'SELECT * FROM generate_series(1, n) g(a, b), LATERAL unnest(x) u, ROWS FROM (f(a), g(b)), current_date',
    ],
    ['postgres', 'SELECT * FROM pg_class, pg_catalog.pg_type, information_schema.tables, orders_id_seq, crm."Leads"'],
    [
      'postgres',
      'SELECT * FROM orders JOIN customers c ON a = ANY (ARRAY[b, c]) WINDOW w AS (), v AS () FOR UPDATE OF c, d',
    ],
    ['postgres', 'SELECT * FROM (VALUES (a, b), (c, d)) v, (SELECT a, b) s'],
    [
      'postgres',
      'INSERT INTO orders (id, total) SELECT a, b FROM customers ON CONFLICT (id) DO UPDATE SET a = 1, b = 2 RETURNING a, b',
    ],
    ['postgres', 'MERGE INTO orders o USING customers c ON a WHEN MATCHED THEN UPDATE SET a = 1, b = 2'],
    ['postgres', 'REVOKE SELECT ON orders FROM reader, writer'],
    ['postgres', 'REVOKE SELECT (a) ON orders FROM reader'],
    ['postgres', 'COPY orders FROM stdin; FETCH 1 FROM c; DROP TABLE IF EXISTS gone'],
    ['postgres', 'CREATE TEMP TABLE step (a int); SELECT 1 INTO other; INSERT INTO step SELECT * FROM other'],
    ['postgres', 'CREATE RECURSIVE VIEW v (n) AS SELECT n FROM v'],
    ['sqlite', 'SELECT * FROM sqlite_master, pragma_table_list, [ORDERS], main.customers, json_each(a)'],
    ['sqlite', 'UPDATE OR IGNORE orders SET a = 1, b = 2'],
    ['duckdb', "FROM o: orders, 'a.csv', b.parquet, shop.main.customers, duckdb_tables USING SAMPLE 5"],
    ['duckdb', 'PIVOT orders ON a, b USING sum(c), max(d)'],
    ['duckdb', 'FROM (PIVOT orders ON a, b USING total), (DESCRIBE orders) SELECT a, b'],
  ] as const)('%s knows every table in: %s', (dialect, text) => {
    expect(unknownTables(text, dialect, inventory)).toEqual([]);
  });

  test.each([
    [
      'postgres',
      'SELECT * FROM a, orders o LEFT JOIN b ON true, (c JOIN d USING (x)) WHERE x IN (SELECT 1 FROM ONLY e)',
      'a b c d e',
    ],
    ['sqlite', 'PRAGMA table_info(a); PRAGMA index_list(orders)', 'a'],
    ['postgres', 'SELECT * FROM crm.Leads, crm.orders, "Orders"', 'crm.Leads crm.orders Orders'],
    ['postgres', 'WITH x AS (DELETE FROM a USING b RETURNING *) INSERT INTO c (id) TABLE x', 'c a b'],
    ['postgres', 'UPDATE a SET x = 1 FROM b; TRUNCATE c; ALTER TABLE d ADD x int; CREATE INDEX ON e (x)', 'a b c d e'],
    ['sqlite', 'CREATE VIEW v AS SELECT * FROM a', 'a'],
    ['duckdb', 'WITH x AS (FROM a) FROM x, (FROM b)', 'a b'],
  ] as const)('%s finds the unknown ones in: %s', (dialect, text, names) => {
    expect(unknownTables(text, dialect, inventory)).toEqual(names.split(' '));
  });
});

test.each([
  ['SELECT * FROM main.ordrs', 'unknown-table', 'main.ordrs', 'ordrs', 'orders'],
  ['WITH recent AS (SELECT 1) SELECT * FROM recnt', 'unknown-table', 'recnt', 'recnt', 'recent'],
  ['SELECT o.totl FROM orders o', 'unknown-column', 'o.totl', 'totl', 'total'],
  ['SELECT fullName FROM crm."Leads"', 'unknown-column', 'fullname', 'fullName', 'fullName'],
  ['SELECT t.spent FROM (SELECT sum(total) AS spend FROM orders) t', 'unknown-column', 't.spent', 'spent', 'spend'],
  ['SELECT x.email FROM orders o, customers c', 'unknown-table', 'x', 'x', 'c'],
  ['SELECT orders.total FROM orders AS o', 'unknown-column', 'orders.total', 'orders', 'o'],
  ['SELECT o.email FROM orders o, customers c', 'unknown-column', 'o.email', 'email', undefined],
  ['SELECT 1 FROM orders WHERE status IN (\'new\', "paid")', 'unknown-column', 'paid', '"paid"', "'paid'"],
  ['SELECT 1 FROM orders WHERE id = "customerid"', 'unknown-column', 'customerid', '"customerid"', 'customer_id'],
])('suggests a fix for: %s', (statement, cause, name, wrong, fix) => {
  const { span, closest } = withSuggestion(
    { kind: 'failed', message: '', cause, name },
    statement,
    'postgres',
    inventory,
  );
  expect([statement.slice(span.start, span.end), closest]).toEqual([wrong, fix]);
});
