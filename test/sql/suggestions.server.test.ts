import { expect, test } from 'vitest';
import { readSchema } from '#main/calls/operations/structure.ts';
import { validatePlanStatement } from '#main/checks/validate.ts';
import { createDatabase, testCore } from '../support/core.ts';

test.each(['postgres', 'sqlite', 'duckdb'] as const)('%s: a wrong name gets its place and its fix', async (engine) => {
  await using core = testCore();
  const { target } = await createDatabase(
    engine,
    'CREATE TABLE orders (id int, total int, status text); CREATE TABLE notes (id int)',
  );
  const call = { caller: core.person, target };
  const inventory = await core.door(readSchema, { ...call, input: {} });
  for (const [statement, wrong, fix] of [
    ["-- é🙂\nSELECT '🙂', o.totl FROM orders o", 'totl', 'total'],
    ['SELECT * FROM ordrs', 'ordrs', 'orders'],
    ['SELECT x.total FROM orders o', 'x', 'o'],
    ['SELECT orders.total FROM orders o', 'orders', 'o'],
    ['SELECT 1 FROM orders JOIN notes USING (idd)', 'idd', 'id'],
    ['UPDATE orders SET totl = 1', 'totl', 'total'],
    ['INSERT INTO orders (id, stat) VALUES (1, 2)', 'stat', 'status'],
    ['CREATE VIEW v AS SELECT totl FROM orders', 'totl', 'total'],
    ['CREATE INDEX i ON orders (totl)', 'totl', 'total'],
    ['ALTER TABLE orders DROP COLUMN totl', 'totl', 'total'],
    ['SELECT 1 FROM orders WHERE status = "paid"', '"paid"', "'paid'"],
  ]) {
    const { compile } = await validatePlanStatement(core.door, { ...call, inventory, statement });
    const { span, closest } = compile;
    expect
      .soft([span && statement.slice(span.start, span.end), closest], JSON.stringify(compile))
      .toEqual([wrong, fix]);
  }
});
