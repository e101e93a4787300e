import { MongoClient } from 'mongodb';
import pg from 'pg';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createPostgresDatabase, startMongo, until } from '../support/servers.ts';
import { analysts, startGateway } from './support.ts';

let config, audit, data, place;

const rows = async (sql, values?) => (await audit.query(sql, values)).rows;
const outcomeOf = async (reason) =>
  (await rows('SELECT outcome FROM audit_calls WHERE reason = $1', [reason]))[0]?.outcome;
const read = (gateway, reason) => gateway.call('run_query', { ...place, sql: 'SELECT n FROM gate', reason });

/** Starts a read that waits on a lock until it is released. */
async function heldRead(gateway, reason) {
  await data.query('BEGIN; LOCK gate');
  const answer = read(gateway, reason).catch(() => 'lost');
  await until(
    async () => (await data.query("SELECT FROM pg_locks WHERE relation = 'gate'::regclass AND NOT granted")).rowCount,
  );
  return { answer, release: () => data.query('COMMIT') };
}

beforeAll(async () => {
  const [trail, target] = await Promise.all([
    createPostgresDatabase(),
    createPostgresDatabase('CREATE TABLE gate AS SELECT 1 AS n'),
  ]);
  [audit, data] = [new pg.Client(trail.url), new pg.Client(target.url)];
  await Promise.all([audit.connect(), data.connect()]);
  const { hostname: host, username: role, password } = new URL(target.url);
  place = { server: 'sql', database: target.name };
  config = {
    servers: [
      {
        name: 'sql',
        kind: 'postgres',
        host,
        port: target.port,
        tls: 'insecure',
        databases: [{ name: target.name, role, password }],
      },
    ],
    audit: { url: trail.url },
    ...analysts({}, { action: 'history_read' }),
  };
});

afterAll(() => Promise.all([audit.end(), data.end()]));

test('replicas share one trail, and a call whose replica is killed stays on it', async () => {
  const replicas = await Promise.all([startGateway(config), startGateway(config)]);
  await using killed = replicas[0];
  await using survivor = replicas[1];
  const { answer, release } = await heldRead(killed, 'killed');
  killed.child.kill('SIGKILL');
  expect(await answer).toBe('lost');
  await release();

  expect((await read(survivor, 'with a \0 in it')).rows).toEqual([['1']]);
  const { entries } = await survivor.call('get_query_history', place);
  expect(entries).toMatchObject([
    { outcome: 'success', row_count: 1 },
    { outcome: 'running', reason: 'killed' },
  ]);
  expect(survivor.audit()).toEqual([]);
  expect(await rows("SELECT FROM pg_indexes WHERE indexdef LIKE '%WHERE (db_type IS NOT NULL)'")).toHaveLength(1);

  await audit.query("UPDATE audit_calls SET occurred_at = now() - interval '5 minutes' WHERE reason = 'killed'");
  await using _replacement = await startGateway(config);
  expect(await outcomeOf('killed')).toBe('abandoned');
});

test('without the trail nothing runs and no result is given; at shutdown a call under way finishes', async () => {
  await using gateway = await startGateway(config);
  const health = async () => (await fetch(new URL('/healthz', gateway.url))).status;
  const unrecorded = await heldRead(gateway, 'unrecorded');
  await audit.query('ALTER TABLE audit_calls RENAME TO away');
  await unrecorded.release();
  expect([await unrecorded.answer, await read(gateway), await health()]).toEqual([
    { rpcError: -32_603 },
    { rpcError: -32_603 },
    503,
  ]);
  await audit.query('ALTER TABLE away RENAME TO audit_calls');
  expect(await health()).toBe(200);

  const last = await heldRead(gateway, 'last');
  const stopped = gateway.stop();
  await until(async () => (await health().catch(() => 0)) !== 200);
  await last.release();
  expect([(await last.answer).rows, (await stopped).code, await outcomeOf('last')]).toEqual([[['1']], 0, 'success']);
});

test('reads go on when a replica set changes primary', async () => {
  const members = await Promise.all([0, 1].map(() => startMongo({ args: ['--replSet', 'pair'] })));
  const hosts = members.map(({ port }) => `127.0.0.1:${port}`);
  await using first = await MongoClient.connect(`mongodb://${hosts[0]}/?directConnection=true`);
  await using second = await MongoClient.connect(`mongodb://${hosts[1]}/?directConnection=true`);
  const settings = { heartbeatIntervalMillis: 200, electionTimeoutMillis: 2000 };
  await first
    .db('admin')
    .command({ replSetInitiate: { _id: 'pair', settings, members: hosts.map((host, _id) => ({ _id, host })) } });
  const isPrimary = async (client) => (await client.db('admin').command({ hello: 1 })).isWritablePrimary;
  const primary = await until(async () => ((await isPrimary(first)) ? first : (await isPrimary(second)) && second));
  const next = primary === first ? second : first;
  await primary
    .db('orders')
    .collection('items')
    .insertOne({ _id: 1 }, { writeConcern: { w: 2 } });

  const servers = [
    { name: 'set', kind: 'mongo', host: hosts, replica_set: 'pair', tls: 'insecure', databases: [{ name: 'orders' }] },
  ];
  await using gateway = await startGateway({ ...config, servers });
  const answers = [];
  const find = async () =>
    answers.push(
      (await gateway.call('run_query', { server: 'set', database: 'orders', sql: '{"find":"items"}' })).rows,
    );
  await find();
  let changed = false;
  const change = until(() => next.db('admin').command({ replSetStepUp: 1 }))
    .then(() => until(() => isPrimary(next)))
    .finally(() => (changed = true));
  while (!changed) await find();
  await change;
  expect(answers).toEqual(answers.map(() => [[{ _id: 1 }]]));
  await next.db('orders').collection('items').insertOne({ _id: 2 });
  await find();
  expect(answers.at(-1)).toHaveLength(2);

  const recent =
    await rows(`SELECT occurred_at, user_email, tool, server_name, database_name, sql, outcome FROM audit_calls
    WHERE db_type = 'mongo' AND occurred_at > now() - interval '1 hour' ORDER BY occurred_at DESC`);
  expect(recent).toHaveLength(answers.length);
  await Promise.all(members.map((member) => member.stop()));
});
