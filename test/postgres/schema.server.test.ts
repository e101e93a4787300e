import { beforeAll, expect, test } from 'vitest';
import { splitSql } from '#shared/sql/split.ts';
import { createPostgresDatabase } from '../support/servers.ts';
import { connect, openSession, signal } from './support.ts';

const fixture = `
  CREATE SCHEMA "Odd.Schema";
  CREATE TABLE "Odd.Schema"."a ""b" (gone int, "x, y" numeric(9,2) NOT NULL DEFAULT 1.5, k text COLLATE "C", PRIMARY KEY (k, "x, y"));
  ALTER TABLE "Odd.Schema"."a ""b" DROP gone;
  CREATE TABLE reading (at date PRIMARY KEY, n int CHECK (n > 0)) PARTITION BY RANGE (at);
  CREATE TABLE reading_2030 PARTITION OF reading FOR VALUES FROM ('2030-01-01') TO ('2031-01-01');
  CREATE TABLE remark (
    id int GENERATED ALWAYS AS IDENTITY, seq serial, at date REFERENCES reading, body text,
    size int GENERATED ALWAYS AS (length(body)) STORED);
  CREATE UNIQUE INDEX remark_body ON remark (lower(body), at) INCLUDE (id);
  COMMENT ON TABLE remark IS 'It''s free text';
  COMMENT ON COLUMN remark.body IS 'Plain';
  ALTER TABLE remark ENABLE ROW LEVEL SECURITY;
  CREATE POLICY recent ON remark FOR SELECT USING (id > 5);
  CREATE MATERIALIZED VIEW totals AS SELECT sum(n) AS total FROM reading;
  CREATE VIEW z_latest AS SELECT max(at) AS at FROM reading;`;

let database;
beforeAll(async () => (database = await createPostgresDatabase(fixture)));
const byName = ({ tables }) => Object.fromEntries(tables.map((table) => [table.name, table]));

test('a role that may only read sees keys, partitions and materialised views', async () => {
  const user = `${database.name}_reader`;
  await (await openSession(connect(database.url))).run(`CREATE ROLE ${user} LOGIN`);
  const inventory = await connect(database.url, { user }).getSchema(signal);
  const tables = byName(inventory);
  expect(inventory.searchPath).toEqual(['public']);
  expect(tables['a "b']).toMatchObject({
    schema: 'Odd.Schema',
    columns: [{ name: 'x, y', type: 'numeric(9,2)', notNull: true, default: '1.5' }, { name: 'k' }],
    primaryKey: ['k', 'x, y'],
  });
  expect(tables.reading_2030.partitionOf).toEqual({ schema: 'public', name: 'reading' });
  expect([tables.totals.kind, tables.z_latest.kind]).toEqual(['materialized-view', 'view']);
  expect(tables.remark).toMatchObject({
    comment: "It's free text",
    columns: [{ generated: true }, {}, {}, { comment: 'Plain' }, { generated: true, default: 'length(body)' }],
    foreignKeys: [{ columns: ['at'], table: { name: 'reading' }, references: ['at'] }],
    indexes: [{ name: 'remark_body', columns: ['lower(body)', 'at'], unique: true }],
  });
});

test('a locked table does not hold up the schema', async () => {
  const provider = connect(database.url);
  const { run } = await openSession(provider);
  await run('BEGIN');
  await run('LOCK remark, reading');
  expect(byName(await provider.getSchema(signal)).remark.columns).toHaveLength(5);
});

test('definitions make the same tables again', async () => {
  const [original, copy] = [
    connect(database.url),
    connect((await createPostgresDatabase('CREATE SCHEMA "Odd.Schema"')).url),
  ];
  const { tables } = await original.getSchema(signal);
  const { run } = await openSession(copy);
  for (const table of tables) {
    const definition = await original.definition(table, signal);
    for (const { text } of splitSql(definition, 'postgres')) await run(text);
    expect(await copy.definition(table, signal)).toBe(definition);
  }
  expect((await copy.getSchema(signal)).tables).toEqual(tables);
  expect(await original.definition({ schema: 'public', name: 'remark' }, signal)).toContain('USING ((id > 5))');
});

test('lists the databases', async () => {
  const names = await connect(database.url).listDatabases(signal);
  expect(names).toContain(database.name);
  expect(names).not.toContain('template1');
});
