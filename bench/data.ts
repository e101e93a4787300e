import { Client } from 'pg';
import { createDatabase } from '../test/support/core.ts';
import { createMongoDatabase, createPostgresDatabase } from '../test/support/servers.ts';

/** Makes each data set when it is first asked for. */
function made(make) {
  const sets = new Map();
  return (...args) => {
    if (!sets.has(args.join())) sets.set(args.join(), make(...args));
    return sets.get(args.join());
  };
}

export async function onPostgres(url, ...statements) {
  const client = new Client(url);
  await client.connect();
  let result;
  for (const statement of statements) result = await client.query(statement);
  await client.end();
  return result.rows;
}

const eventColumns = {
  postgres: `CAST(n AS bigint) AS id, n % 5000 AS user_id, 'kind' || n % 7 AS kind,
    CAST(n % 99991 / 100.0 AS numeric(12, 2)) AS amount, n / CAST(7 AS float8) AS ratio, n % 2 = 0 AS ok,
    timestamptz '2024-01-01' + n * interval '1 second' AS "at", 'note, ' || n AS note,
    CAST('{"n": ' || n || '}' AS JSONTYPE) AS payload, CAST(md5(CAST(n AS text)) AS uuid) AS uid`,
  sqlite: `n AS id, n % 5000 AS user_id, 'kind' || (n % 7) AS kind, n % 99991 / 100.0 AS amount, n / 7.0 AS ratio,
    n % 2 = 0 AS ok, datetime(1704067200 + n, 'unixepoch') AS "at", 'note, ' || n AS note,
    json_object('n', n) AS payload, lower(hex(randomblob(16))) AS uid`,
};

const eventMakers = {
  async postgres(rows) {
    const { url, name } = await createPostgresDatabase();
    const columns = eventColumns.postgres.replace('JSONTYPE', 'jsonb');
    await onPostgres(
      url,
      `CREATE UNLOGGED TABLE events AS SELECT ${columns} FROM generate_series(1, ${rows}) n`,
      'ALTER TABLE events ADD PRIMARY KEY (id)',
      'VACUUM ANALYZE events',
      // Otherwise a scan starts where the last one stopped.
      `ALTER DATABASE ${name} SET synchronize_seqscans = off`,
    );
    return url;
  },
  async duckdb(rows) {
    const columns = eventColumns.postgres.replace('JSONTYPE', 'JSON');
    return (
      await createDatabase('duckdb', `CREATE TABLE events AS SELECT ${columns} FROM generate_series(1, ${rows}) s(n)`)
    ).location;
  },
  async sqlite(rows) {
    const series = `WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < ${rows})`;
    const script = `CREATE TABLE events (id INTEGER PRIMARY KEY, user_id INTEGER, kind TEXT, amount REAL, ratio REAL,
      ok INTEGER, "at" TEXT, note TEXT, payload TEXT, uid TEXT);
      ${series} INSERT INTO events SELECT ${eventColumns.sqlite} FROM s`;
    return (await createDatabase('sqlite', script)).location;
  },
  async mongodb(rows) {
    const { MongoClient } = await import('mongodb');
    const { url } = await createMongoDatabase();
    await using client = new MongoClient(url);
    const event = (n) => ({
      _id: n,
      user_id: n % 5000,
      kind: `kind${n % 7}`,
      amount: (n % 99991) / 100,
      ratio: n / 7,
      ok: n % 2 === 0,
      at: new Date(1704067200_000 + n * 1000),
      note: `note, ${n}`,
      payload: { n },
      uid: crypto.randomUUID(),
    });
    for (let done = 0; done < rows; done += 10_000) {
      const documents = Array.from({ length: Math.min(10_000, rows - done) }, (_, i) => event(done + i + 1));
      await client.db().collection('events').insertMany(documents);
    }
    return url;
  },
};

/** The URL or path of a database whose table `events` has ten mixed columns. */
export const events = made((engine, rows) => eventMakers[engine](rows));

/** A database of many tables, each with twenty columns and a foreign key to the one before. */
export const wide = made(async (engine, tables) => {
  const name = (n) => `table_${String(n).padStart(4, '0')}`;
  const columns = Array.from({ length: 18 }, (_, i) => `column_${i} ${['integer', 'text', 'date'][i % 3]}`).join();
  const parent = (n) => (n % 10 === 0 ? '' : `REFERENCES ${name(n - 1)} (id)`);
  const creates = Array.from(
    { length: tables },
    (_, n) => `CREATE TABLE ${name(n)} (id integer PRIMARY KEY, parent integer ${parent(n)}, ${columns})`,
  );
  if (engine !== 'postgres') return (await createDatabase(engine, `BEGIN; ${creates.join(';')}; COMMIT`)).location;
  const { url } = await createPostgresDatabase();
  await onPostgres(url, ...creates, 'ANALYZE');
  return url;
});
