import { once } from 'node:events';
import { get } from 'node:http';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { candor } from '../support/cli.ts';
import { createDatabase } from '../support/core.ts';
import { until } from '../support/run.ts';
import { analysts, configFile, plainClient, startGateway, token, tokenOf } from './support.ts';

const script = `CREATE TABLE "odd ""name" (id BIGINT PRIMARY KEY, note TEXT);
  INSERT INTO "odd ""name" VALUES (1, 'a "b"\\\né'), (2, NULL), (9007199254740993, '');`;
const table = 'odd "name';
const all = 'SELECT * FROM "odd ""name" ORDER BY id';
const endless = 'WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) SELECT count(*) FROM c';
const shop = { server: 'files', database: 'shop' };
let config, gateway;

beforeAll(async () => {
  const [sqlite, duckdb] = await Promise.all(['sqlite', 'duckdb'].map((engine) => createDatabase(engine, script)));
  config = {
    servers: [
      {
        name: 'files',
        kind: 'sqlite',
        databases: ['shop', 'strict', 'shape', 'hidden'].map((name) => ({ name, path: sqlite.location })),
      },
      { name: 'lake', kind: 'duckdb', databases: [{ name: 'shop', path: duckdb.location }] },
      { name: 'old', kind: 'mssql', host: 'db.example.test', databases: [{ name: 'shop' }] },
      { name: 'unseen', kind: 'sqlite', databases: [{ name: 'hidden', path: sqlite.location }] },
    ],
    limits: { calls_per_identity: 2, calls: 3 },
    ...analysts(
      { database: 'shop' },
      { database: 'shop', action: 'history_read' },
      { database: 'shape', action: 'schema_read' },
      { database: 'strict', constraints: { require_reason: true, row_limit: 2, statement_timeout_ms: 2000 } },
    ),
  };
  config.service_accounts.push({ name: 'other', group: 'analysts', token: tokenOf('b') });
  gateway = await startGateway(config);
});

afterAll(() => gateway.stop());

describe.each(['files', 'lake'])('on %s', (server) => {
  const call = (tool, input) => gateway.call(tool, { ...shop, server, ...input });

  test('rows are exact text, and truncated only if more existed', async () => {
    const rows = [
      ['1', 'a "b"\\\né'],
      ['2', null],
      ['9007199254740993', ''],
    ];
    expect(await call('run_query', { sql: all, limit: 3, reason: null })).toMatchObject({
      columns: ['id', 'note'],
      rows,
      truncated: false,
    });
    expect(await call('sample_table', { table, limit: 2 })).toMatchObject({ rows: rows.slice(0, 2), truncated: true });
  });

  test('a write is refused', async () => {
    for (const tool of ['run_query', 'explain']) {
      expect(await call(tool, { sql: 'DELETE FROM "odd ""name"' })).toMatchObject({
        isError: true,
        code: 'forbidden_sql',
      });
    }
  });

  test('structure, plans and checks', async () => {
    const { tables } = await call('describe_schema');
    expect(tables).toMatchObject([
      { name: table, primary_key: ['id'], columns: [{ name: 'id', data_type: 'BIGINT' }, { nullable: true }] },
    ]);
    expect(await call('describe_schema', { table: 'odd name' })).toMatchObject({ tables: [], closest: table });
    expect(JSON.stringify((await call('explain', { sql: all })).plan)).toMatch(/scan/i);
    expect((await call('check_query', { sql: 'SELECT nota FROM "odd ""name"' })).compile).toMatchObject({
      kind: 'failed',
      closest: 'note',
    });
  });
});

describe('grants', () => {
  test('listings show only what is granted', async () => {
    const { servers } = await gateway.call('list_servers');
    expect(servers.map(({ name, kind }) => `${name} ${kind}`)).toEqual(['files sqlite', 'lake duckdb', 'old mssql']);
    const databases = [{ name: 'shop' }, { name: 'strict', reason_required: true }, { name: 'shape' }];
    expect([servers[0].databases, await gateway.call('list_databases', { server: 'files' })]).toEqual([
      databases,
      { databases },
    ]);
  });

  test('an ungranted target cannot be told from one that does not exist', async () => {
    const places = [{ database: 'hidden' }, { database: 'shape' }, { database: 'none' }, { server: 'none' }];
    const answers = [await gateway.call('list_databases', { server: 'unseen' })];
    for (const place of places) answers.push(await gateway.call('sample_table', { ...shop, ...place, table }));
    expect(new Set(answers.map(({ code, message, hint }) => `${code} ${message} ${hint}`)).size).toBe(1);
    expect(answers[0].code).toBe('forbidden');
  });

  test("constraints hold against the caller's wishes", async () => {
    const strict = (input) => gateway.call('run_query', { ...shop, database: 'strict', sql: all, ...input });
    expect((await strict({ reason: ' ' })).code).toBe('reason_required');
    expect(await strict({ reason: 'audit', limit: 50 })).toMatchObject({ rows: { length: 2 }, truncated: true });
    expect(gateway.audit().at(-1)).toMatchObject({
      user_sub: 'service:reports',
      groups: '["analysts"]',
      tool: 'run_query',
      server_name: 'files',
      database_name: 'strict',
      db_type: 'sqlite',
      sql: all,
      reason: 'audit',
      outcome: 'success',
      row_count: 2,
      truncated: 1,
      ip: '127.0.0.1',
    });
    expect((await strict({ reason: 'audit', sql: endless })).code).toBe('timeout');
  });

  test('a kind with no adapter fails at dispatch', async () => {
    expect(await gateway.call('describe_schema', { ...shop, server: 'old' })).toMatchObject({
      code: 'unsupported',
      message: expect.stringContaining('UnsupportedAdapter'),
    });
  });

  test("history is the caller's own, newest first", async () => {
    const other = plainClient(gateway.url, tokenOf('b'));
    for (const n of [1, 2]) await other.call('run_query', { ...shop, sql: `SELECT ${n}` });
    const history = (input) => other.call('get_query_history', { ...shop, ...input });
    expect(await history()).toMatchObject({
      entries: [{ sql: 'SELECT 2', outcome: 'success' }, { sql: 'SELECT 1' }],
      truncated: false,
    });
    expect(await history({ limit: 1 })).toMatchObject({ entries: { length: 1 }, truncated: true });
    expect((await history({ since: '2999-01-01' })).entries).toEqual([]);
    expect((await history({ database: 'strict' })).code).toBe('forbidden');
  });
});

describe('bad input', () => {
  test.each([
    { name: 'run_query', arguments: { ...shop, sql: 5 } },
    { name: 'run_query', arguments: { ...shop, sql: 'SELECT 1', limit: -1 } },
    { name: 'run_query', arguments: { ...shop, sql: 'SELECT 1', mode: 'person' } },
    { name: 'run_query', arguments: 'text' },
    { name: 'constructor' },
    {},
  ])('%j is an invalid call, with one audit row', async (params) => {
    const before = gateway.audit().length;
    expect((await (await gateway.post({ method: 'tools/call', params })).json()).error.code).toBe(-32_602);
    expect(gateway.audit().slice(before)).toMatchObject([{ outcome: 'invalid_argument' }]);
  });

  test.each([
    ['no token', 401, '{}', { headers: { authorization: '' } }],
    ['a wrong token', 401, '{}', { headers: { authorization: `Bearer ${tokenOf('c')}` } }],
    ['a foreign origin', 403, '{}', { headers: { origin: 'https://example.test' } }],
    ['a form', 415, '{}', { headers: { 'content-type': 'text/plain' } }],
    ['GET', 405, '', { method: 'GET', body: undefined }],
    ['broken JSON', 400, '{'],
    ['null', 400, 'null'],
    ['a batch', 400, '[]'],
    ['a huge body', 413, ' '.repeat(2_000_000)],
  ])('%s is answered %i', async (_, status, body, init) =>
    expect((await gateway.post(body, init)).status).toBe(status),
  );

  test('a foreign Host is refused, except by the health check', async () => {
    const headers = { host: 'example.test', authorization: `Bearer ${token}` };
    const status = async (path) =>
      (await once(get(new URL(path, gateway.url), { headers, agent: false }), 'response'))[0].resume().statusCode;
    expect([await status('/mcp'), await status('/healthz')]).toEqual([403, 200]);
  });

  test('stdio answers a line that is too long, and goes on', async () => {
    const input = `${'x'.repeat(12_000_000)}\nnot json\n${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' })}\n`;
    const { code, stdout } = await candor(['gateway', '--config', configFile(config), '--stdio'], { input });
    expect(code).toBe(0);
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toMatchObject([{ error: { code: -32_600 } }, { result: { tools: { length: 8 } } }]);
  });

  test('a wrong configuration stops the start', async () => {
    expect(await candor(['gateway', '--config', configFile('servers: []')])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('line 1'),
    });
  });
});

test('calls past the limits are turned away and audited, and a disconnect frees their places', async () => {
  const other = plainClient(gateway.url, tokenOf('b'));
  const leave = new AbortController();
  const before = gateway.audit().length;
  const outcomes = () =>
    gateway
      .audit()
      .slice(before)
      .map(({ outcome }) => outcome);
  for (const client of [gateway, gateway, other])
    client.send('run_query', { ...shop, sql: endless }, { signal: leave.signal }).catch(() => {});
  await until(() => outcomes().length === 3);
  expect([(await gateway.send('list_servers')).status, (await other.send('list_servers')).status]).toEqual([429, 503]);
  leave.abort();
  await expect.poll(outcomes).toEqual(['cancelled', 'cancelled', 'cancelled', 'limit_exceeded', 'limit_exceeded']);
  expect((await gateway.send('list_servers')).status).toBe(200);
});
