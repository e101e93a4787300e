import { MongoClient } from 'mongodb';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { MongoProvider } from '#main/providers/mongodb/provider.ts';
import { RowCollector } from '#main/providers/sinks.ts';
import { CandorError } from '#shared/errors.ts';
import { targetOf } from '../support/core.ts';
import { createMongoDatabase, freePort, startMongo, until } from '../support/servers.ts';
import { envelope, runningIn, spin } from './support.ts';

const range = (length) => Array.from({ length }, (_, i) => i);
const { signal } = new AbortController();
const unbounded = { signal, maxRows: Infinity, maxBytes: Infinity, timeoutMs: Infinity };
let client, db, provider, session;

const providerAt = (url) => new MongoProvider(targetOf(url).address, targetOf(url).secrets);

async function run(operation, parts, options = { signal }) {
  const sink = new RowCollector();
  const completion = await session.run(envelope(operation, parts), sink, options);
  return { ...completion, cells: sink.table.rows.flat() };
}

beforeAll(async () => {
  const { url } = await createMongoDatabase();
  client = await MongoClient.connect(url);
  db = client.db();
  const order = (n) => ({
    _id: n,
    n,
    status: n % 3 ? 'paid' : null,
    shipping: { geo: { deep: { far: 1 } } },
    items: [{ sku: 1 }],
  });
  await db.collection('orders').insertMany(range(9000).map((n) => ({ ...order(n), ...(n >= 100 && { late: true }) })));
  await db.collection('orders').createIndex({ status: 1, n: -1 }, { unique: true });
  await db
    .collection('wide')
    .insertOne({ _id: 1, nested: Object.fromEntries(range(300).map((i) => [`f${i}`, i])), last: 1 });
  await db.createCollection('paid', { viewOn: 'orders', pipeline: [{ $match: { status: 'paid' } }] });
  await db.createCollection('broken', { viewOn: 'orders', pipeline: [{ $set: { n: { $divide: [1, '$n'] } } }] });
  await db.createCollection('readings', { timeseries: { timeField: 'at' } });
  provider = providerAt(url);
  session = await provider.openSession(signal);
});

afterAll(() => Promise.all([provider.close(), client.close()]));

test('the schema is a labelled sample', async () => {
  const { tables, sampled, truncated } = await provider.getSchema(signal);
  const table = Object.fromEntries(tables.map((found) => [found.name, found]));
  expect([sampled, truncated]).toEqual([true, true]);
  expect(tables.map(({ name, kind }) => `${name} ${kind}`)).toEqual([
    'broken view',
    'orders collection',
    'paid view',
    'readings time-series',
    'wide collection',
  ]);
  expect(table.orders.columns.map(({ name, type }) => `${name}: ${type}`)).toEqual([
    '_id: int',
    'n: int',
    'status: string | null',
    'shipping: object',
    'shipping.geo: object',
    'shipping.geo.deep: object',
    'items: array',
  ]);
  expect(table.orders).toMatchObject({ estimatedRows: 9000, sample: { documents: 100, fieldsTruncated: false } });
  expect(table.orders.indexes[1]).toEqual({ name: 'status_1_n_-1', columns: ['status', 'n'], unique: true });
  expect([table.wide.columns.length, table.wide.columns.at(-1).name, table.wide.sample.fieldsTruncated]).toEqual([
    200,
    'last',
    true,
  ]);
  expect(tables.filter(({ problem }) => problem).map(({ name }) => name)).toEqual(['broken']);
});

describe('reads', () => {
  test.each([
    ['find', {}, 100, true],
    ['find', { filter: { n: { $lt: 100 } } }, 100, false],
    ['find', { options: { limit: 120 } }, 120, false],
    ['find', { options: { limit: 0 } }, 9000, false],
    ['findOne', {}, 1, false],
    ['aggregate', { pipeline: [] }, 9000, false],
  ])('%s %j gives %i documents', async (operation, parts, count, truncated) => {
    const result = await run(operation, parts);
    expect([result.cells.length, result.truncated, result.notices.length]).toEqual([
      count,
      truncated,
      Number(truncated),
    ]);
  });

  test('count and distinct', async () => {
    expect((await run('count', { options: { skip: 8990, limit: 0 } })).cells).toEqual([
      '{"count":{"$numberInt":"10"}}',
    ]);
    expect((await run('count', { filter: { n: -1 } })).cells).toEqual(['{"count":{"$numberInt":"0"}}']);
    expect((await run('distinct', { field: 'status' })).cells).toEqual(['{"value":null}', '{"value":"paid"}']);
    expect((await run('distinct', { field: 'items' })).cells).toEqual(['{"value":{"sku":{"$numberInt":"1"}}}']);
  });

  test('a sink that fails closes the cursor', async () => {
    const sink = { columns() {}, rows: () => Promise.reject(new CandorError('cancelled', 'Enough.')) };
    await expect(session.run(envelope('aggregate', { pipeline: [] }), sink, { signal })).rejects.toThrow('Enough.');
    const idle = [
      { $currentOp: { idleCursors: true } },
      { $match: { type: 'idleCursor', ns: `${db.databaseName}.orders` } },
    ];
    expect(await client.db('admin').aggregate(idle).toArray()).toEqual([]);
  });

  test('a read command stops at its cap, and is truncated only if more existed', async () => {
    const capped = async (command, maxRows) => {
      const sink = new RowCollector();
      const { truncated } = await provider.runReadCommand(JSON.stringify(command), sink, { ...unbounded, maxRows });
      return [sink.table.rows.length, truncated];
    };
    const fifty = { n: { $lt: 50 } };
    for (const command of [
      { find: 'orders', filter: fifty },
      { aggregate: 'orders', pipeline: [{ $match: fifty }] },
      { distinct: 'orders', key: 'n', query: fifty },
    ]) {
      expect([await capped(command, 50), await capped(command, 49)]).toEqual([
        [50, false],
        [49, true],
      ]);
    }
    expect(await capped({ find: 'orders', limit: 0 }, 7)).toEqual([7, true]);
  });

  test('a withheld field closes its collection and the views', async () => {
    const withheld = [{ schema: db.databaseName, table: 'orders', column: 'status' }];
    const read = (command) =>
      provider.runReadCommand(JSON.stringify(command), new RowCollector(), { ...unbounded, withheld });
    for (const command of [
      { find: 'orders' },
      { find: 'paid' },
      { aggregate: 'wide', pipeline: [{ $unionWith: 'orders' }] },
    ]) {
      await expect(read(command)).rejects.toMatchObject({ code: 'forbidden_sql' });
    }
    await expect(read({ find: 'wide' })).resolves.toMatchObject({ truncated: false });
  });
});

describe('writes', () => {
  const collection = 'notes';

  test('each operation reports what it did', async () => {
    const steps = [
      ['insertOne', { document: { _id: 1, n: 1 } }, 1],
      ['insertMany', { documents: [{ n: 2 }, { n: 3 }, { n: 4 }] }, 3],
      ['updateOne', { filter: {}, update: { $inc: { n: 10 } } }, 1],
      ['updateMany', { filter: { n: { $lt: 10 } }, update: [{ $set: { n: 0 } }] }, 3],
      ['updateOne', { filter: { _id: 2 }, update: { $set: { n: 5 } }, options: { upsert: true } }, 1],
      ['deleteOne', { filter: { n: 0 } }, 1],
      ['deleteMany', { filter: { n: 0 } }, 2],
    ];
    for (const [operation, parts, affected] of steps)
      expect(await run(operation, { collection, ...parts })).toMatchObject({ affected });
    expect(await db.collection(collection).find().toArray()).toEqual([
      { _id: 1, n: 11 },
      { _id: 2, n: 5 },
    ]);
  });

  test.each([
    [true, 1],
    [false, 2],
  ])('a failed insert says how much went in (ordered: %s)', async (ordered, inserted) => {
    const parts = {
      collection: `ordered_${ordered}`,
      documents: [{ _id: 1 }, { _id: 1 }, { _id: 2 }],
      options: { ordered },
    };
    await expect(run('insertMany', parts)).rejects.toThrow(
      new RegExp(`duplicate key.*${inserted} of 3 documents`, 's'),
    );
  });

  test('types and key order survive a round trip', async () => {
    const document =
      '{"_id":{"$numberLong":"5"},"2":{"$numberDouble":"2.0"},"1":{"b":null,"0":{"$numberDecimal":"1.10"}}}';
    await session.run(`{"collection":"typed","operation":"insertOne","document":${document}}`, new RowCollector(), {
      signal,
    });
    expect((await run('find', { collection: 'typed' })).cells).toEqual([document]);
  });
});

describe('stopping', () => {
  const slow = (from) => ({
    pipeline: [{ $set: { n: { $cond: [{ $lt: ['$n', from] }, 0, spin] } } }, { $project: { n: 1 } }],
  });

  test.each([
    ['the first batch', 0],
    ['a later batch', 500],
  ])('cancelling kills %s on the server', async (_, from) => {
    const controller = new AbortController();
    const reason = new CandorError('cancelled', 'Stop.');
    const pipeline = [{ $_internalInhibitOptimization: {} }, ...slow(from).pipeline];
    const result = run('aggregate', { pipeline }, controller).catch((error) => error);
    await until(async () =>
      (await provider.listActivity(signal)).some(
        ({ database, elapsedMs }) => database === db.databaseName && elapsedMs > 100,
      ),
    );
    controller.abort(reason);
    expect(await result).toBe(reason);
    expect(await runningIn(client, db.databaseName)).toBe(0);
    expect((await run('findOne')).cells).toHaveLength(1);
  });

  test('the activity list can stop an operation', async () => {
    const result = run('aggregate', slow(0)).catch((error) => error);
    const { id, statement } = await until(async () =>
      (await provider.listActivity(signal)).find(({ database }) => database === db.databaseName),
    );
    expect(statement).toContain('"aggregate":"orders"');
    expect(await provider.cancelActivity(id, signal)).toBe(true);
    expect(await result).toMatchObject({ code: 'database_error' });
    expect(await provider.cancelActivity(id, signal)).toBe(false);
  });

  test("the server's own time limit is a timeout", async () => {
    const command = JSON.stringify({ aggregate: 'orders', ...slow(0) });
    await expect(
      provider.runReadCommand(command, new RowCollector(), { ...unbounded, timeoutMs: 50 }),
    ).rejects.toMatchObject({ code: 'timeout' });
  });
});

test('hasPath looks past the sample and into arrays', async () => {
  const found = await Promise.all(
    ['late', 'items.sku', 'shipping.region'].map((path) => provider.hasPath('orders', path, unbounded)),
  );
  expect(found).toEqual([true, true, false]);
});

test('plans', async () => {
  const titles = (node) => [`${node.title} ${node.subject ?? ''}`.trim(), ...node.children.flatMap(titles)];
  const explain = (text, analyze = false) => provider.explain(text, { ...unbounded, analyze });
  expect(titles((await explain(envelope('find', { filter: { status: 'paid' } }))).roots[0])).toContain(
    'IXSCAN status_1_n_-1',
  );
  const [root] = (await explain(envelope('aggregate', { pipeline: [{ $sortByCount: '$late' }] }), true)).roots;
  expect([root.title, root.actualRows, titles(root).at(-1)]).toEqual(['$sort', 2, 'COLLSCAN orders']);
  for (const text of [envelope('deleteMany', { filter: {} }), envelope('aggregate', { pipeline: [{ $out: 'x' }] })]) {
    await expect(explain(text, true)).rejects.toMatchObject({ code: 'forbidden_sql' });
  }
});

test('definitions and databases', async () => {
  expect(await provider.definition({ name: 'orders' }, signal)).toContain(
    '{"key":{"status":1,"n":-1},"name":"status_1_n_-1","unique":true}',
  );
  expect(await provider.definition({ name: 'paid' }, signal)).toContain(
    'db.createCollection("paid", {"viewOn":"orders"',
  );
  expect(await provider.listDatabases(signal)).toContain(db.databaseName);
});

test('a connection that cannot be made says why', async () => {
  const host = client.options.hosts[0].toString();
  const cases = [
    [`mongodb://127.0.0.1:${await freePort()}/a`, 'unavailable', /ECONNREFUSED/],
    [`mongodb://ada@${host}/a`, 'password_required', /password of ada/],
    [`mongodb://ada:wrong@${host}/a`, 'password_required', /refused/],
    [`mongodb://${host}/a?tls=false&nonsense=1`, 'configuration', /unsupported options, at position: 2/],
  ];
  for (const [url, code, message] of cases) {
    const failing = providerAt(url);
    await expect(failing.getSchema(signal)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
    await failing.close();
  }
});

test('after a dropped connection a read is sent again, and a write never is', async () => {
  const server = await startMongo();
  await using admin = await MongoClient.connect(server.url);
  const own = providerAt(server.url);
  const tab = await own.openSession(signal);
  async function dropping(command, operation, parts) {
    const data = { failCommands: [command], closeConnection: true, appName: 'Candor' };
    await admin.db('admin').command({ configureFailPoint: 'failCommand', mode: { times: 1 }, data });
    return tab.run(envelope(operation, parts), new RowCollector(), { signal }).then(
      () => 'ran',
      ({ code }) => code,
    );
  }
  expect(await dropping('aggregate', 'aggregate', { pipeline: [] })).toBe('ran');
  expect(await dropping('aggregate', 'aggregate', { pipeline: [{ $merge: 'copy' }] })).toBe('unavailable');
  expect(await dropping('insert', 'insertOne', { document: {} })).toBe('unavailable');
  await own.close();
  await server.stop();
});
