import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MongoClient } from 'mongodb';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runningIn, spin } from '../mongodb/support.ts';
import { createAuthority } from '../support/certificates.ts';
import { scratchDir, startMongo, startPostgres, until } from '../support/servers.ts';
import { analysts, auditIn, overHttp, overStdio, sdkClient, startGateway } from './support.ts';

const billing = { server: 'sql', database: 'billing' };
const orders = { server: 'documents', database: 'orders' };
const slow = JSON.stringify({
  aggregate: 'items',
  pipeline: [{ $group: { _id: null, n: { $sum: spin } } }],
  cursor: {},
});
const passwordFile = join(scratchDir(), 'password');
let servers, config, gateway, postgres, mongo;

beforeAll(async () => {
  const authority = await createAuthority();
  const options = { password: 'root secret', tls: { ...authority.issue('localhost'), ca: authority.ca } };
  servers = await Promise.all([startPostgres(options), startMongo(options)]);
  postgres = new pg.Pool({ connectionString: servers[0].url });
  await postgres.query(
    "CREATE ROLE reader LOGIN PASSWORD 'p@ss/1' IN ROLE pg_read_all_data; CREATE ROLE rotated LOGIN PASSWORD 'new'",
  );
  await postgres.query('CREATE DATABASE billing');
  mongo = await MongoClient.connect(servers[1].url);
  await mongo.db('orders').command({ createUser: 'writer', pwd: 'p@ss/1', roles: ['readWrite'] });
  await mongo
    .db('orders')
    .collection('items')
    .insertMany(Array.from({ length: 5000 }, (_, n) => ({ _id: n, n, at: new Date(0) })));
  writeFileSync(passwordFile, 'old');

  const secure = { host: 'localhost', tls_ca_file: authority.ca };
  const sql = {
    kind: 'postgres',
    port: servers[0].port,
    databases: [{ name: 'billing', role: 'reader', password: 'p@ss/1' }],
  };
  const documents = {
    kind: 'mongo',
    port: servers[1].port,
    databases: [{ name: 'orders', role: 'writer', password: 'p@ss/1' }],
  };
  const root = { name: 'orders', role: 'root', password: 'root secret' };
  config = {
    servers: [
      { name: 'sql', ...sql, ...secure },
      { name: 'documents', ...documents, ...secure },
      { name: 'hasty', ...documents, ...secure, databases: [{ ...root, auth_database: 'admin' }] },
      { name: 'misplaced', ...documents, ...secure, databases: [root] },
      {
        name: 'rotated',
        ...sql,
        ...secure,
        databases: [{ name: 'billing', role: 'rotated', password: `\${FILE:${passwordFile}}` }],
      },
      { name: 'untrusted sql', ...sql, host: 'localhost' },
      { name: 'untrusted documents', ...documents, host: 'localhost' },
    ],
    ...analysts({ constraints: { row_limit: 200 } }, { server: 'hasty', constraints: { statement_timeout_ms: 1500 } }),
  };
  gateway = await startGateway(config);
});

afterAll(async () => {
  await Promise.all([gateway.stop(), postgres.end(), mongo.close()]);
  await Promise.all(servers.map((server) => server.stop()));
});

const sleeping = async () =>
  (
    await postgres.query(
      "SELECT FROM pg_stat_activity WHERE usename = 'reader' AND state = 'active' AND query LIKE '%1e11%'",
    )
  ).rowCount;
const longReads = [
  [{ ...billing, sql: 'SELECT count(*) FROM (SELECT generate_series(1, 1e11::bigint)) s' }, sleeping],
  [{ ...orders, sql: slow }, () => runningIn(mongo, 'orders')],
];

describe.each([
  ['HTTP', 'auto'],
  ['HTTP', 'legacy'],
  ['stdio', 'auto'],
  ['stdio', 'legacy'],
])('the official client over %s (%s)', (transport, mode) => {
  test('reads both engines, and cancelling stops each on its server', async () => {
    const home = transport === 'HTTP' ? gateway.home : scratchDir();
    await using agent = await sdkClient(transport === 'HTTP' ? overHttp(gateway.url) : overStdio(config, home), mode);
    expect(agent.client.getNegotiatedProtocolVersion()).toMatch(mode === 'auto' ? /^2026/ : /^2025/);
    const { tools } = await agent.client.listTools();
    expect(tools.find(({ name }) => name === 'run_query').inputSchema).toMatchObject({
      required: ['server', 'database', 'sql'],
      properties: { limit: { type: 'integer' } },
    });
    expect((await agent.call('run_query', { ...billing, sql: 'SELECT 1.10, current_user' })).rows).toEqual([
      ['1.10', 'reader'],
    ]);
    expect((await agent.call('sample_table', { ...orders, table: 'items', limit: 1 })).rows).toEqual([
      [{ _id: 0, n: 0, at: { $date: '1970-01-01T00:00:00Z' } }],
    ]);
    await expect(agent.call('run_query', {})).rejects.toMatchObject({ code: -32_602 });

    for (const [input, running] of longReads) {
      const controller = new AbortController();
      agent.call('run_query', input, controller).catch(() => {});
      await until(running);
      controller.abort();
      const row = {
        sql: input.sql,
        outcome: 'cancelled',
        error_message: 'client disconnected before completion',
        agent_client: 'test-client/1',
      };
      await expect.poll(() => auditIn(home).at(-1)).toMatchObject(row);
      await expect.poll(running).toBe(0);
    }
  });
});

describe('on MongoDB', () => {
  const run = (command, place = orders) => gateway.call('run_query', { ...place, sql: JSON.stringify(command) });

  /** The commands that reach the server while `work` runs. */
  async function profiled(work) {
    const db = mongo.db('orders');
    await db.command({ profile: 2 });
    await work().finally(() => db.command({ profile: 0 }));
    const seen = await db.collection('system.profile').find({ appName: 'Candor' }).toArray();
    await db.collection('system.profile').drop();
    return seen.map(({ command }) => command);
  }

  test('a refused command never reaches the server, though the role could run it', async () => {
    const commands = [
      { delete: 'items', deletes: [{ q: {}, limit: 0 }] },
      { aggregate: 'items', pipeline: [{ $out: 'copy' }] },
    ];
    const seen = await profiled(async () => {
      for (const command of commands) expect((await run(command)).code).toBe('forbidden_sql');
    });
    expect(seen).toEqual([]);
    expect(gateway.audit().at(-1)).toMatchObject({
      db_type: 'mongo',
      sql: JSON.stringify(commands[1]),
      outcome: 'forbidden_sql',
    });
  });

  test('the time limit goes in the command, and no batch is asked for past the row limit', async () => {
    const seen = await profiled(async () => {
      for (const command of [
        { find: 'items', batchSize: 1 },
        { aggregate: 'items', pipeline: [], cursor: {} },
      ]) {
        expect(await run(command)).toMatchObject({ columns: ['document'], rows: { length: 200 }, truncated: true });
      }
    });
    expect(seen.filter((command) => !command.killCursors)).toMatchObject([
      { find: 'items', maxTimeMS: 30_000 },
      { aggregate: 'items' },
    ]);
    expect((await run(JSON.parse(slow), { ...orders, server: 'hasty' })).code).toBe('timeout');
  });

  test('count, distinct, plans, structure and checks', async () => {
    expect(await run({ count: 'items' })).toMatchObject({ columns: ['count'], rows: [[5000]] });
    expect(await run({ distinct: 'items', key: 'n', query: { n: { $lt: 2 } } })).toMatchObject({
      columns: ['value'],
      rows: [[0], [1]],
    });
    expect(JSON.stringify(await gateway.call('explain', { ...orders, sql: '{"find":"items"}' }))).toContain('COLLSCAN');
    expect(await gateway.call('describe_schema', orders)).toMatchObject({
      sampled: true,
      tables: [{ name: 'items', columns: { length: 3 } }],
    });
    const check = (sql) => gateway.call('check_query', { ...orders, sql });
    expect(await check('{"find":"items","sort":{"At":1}}')).toMatchObject({
      guardApplicable: false,
      fields: { unseen: [{ closest: 'at' }] },
    });
    expect(await check('{"drop":"items"}')).toMatchObject({
      refused: expect.stringContaining('drop'),
      fields: { kind: 'not-checked' },
    });
  });

  test('a role that lives in admin needs auth_database', async () => {
    expect(await run({ count: 'items' }, { ...orders, server: 'misplaced' })).toMatchObject({
      code: 'unavailable',
      hint: expect.stringContaining('auth_database'),
    });
  });
});

test('a certificate that cannot be verified is refused on both engines', async () => {
  for (const place of [
    { ...billing, server: 'untrusted sql' },
    { ...orders, server: 'untrusted documents' },
  ]) {
    expect(await gateway.call('describe_schema', place)).toMatchObject({
      code: 'unavailable',
      message: expect.stringMatching(/certificate/),
    });
  }
});

test('a rotated password file is taken up without a restart', async () => {
  const read = () => gateway.call('run_query', { ...billing, server: 'rotated', sql: 'SELECT 1' });
  writeFileSync(passwordFile, 'new');
  expect([(await read()).code, (await read()).rows]).toEqual(['unavailable', [['1']]]);
});
