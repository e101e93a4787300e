import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MongoClient } from 'mongodb';
import { Pool } from 'pg';
import { root } from '../scripts/prepare.js';
import { scratchDir } from '../test/support/run.ts';
import { events } from './data.ts';
import { startMcp } from './mcp-client.ts';
import { figure, inTurn, median, printTable, ratio, timed } from './measure.ts';
import { peer } from './peers.ts';

const rows = 100_000;
const inFlight = 16;
const databaseOf = (url) => new URL(url).pathname.slice(1);

function written(name: string, text: string): string {
  const path = join(scratchDir(), name);
  writeFileSync(path, text);
  return path;
}

/** `read(from, count)` fetches rows by key. No two calls in a row ask for the same ones. */
async function workload(read) {
  let next = 0;
  const some = (count) => read(1 + ((++next * 7919) % (rows - count)), count);
  const lastNote = JSON.stringify(await read(1, 1000)).includes('note, 1000');
  if (!lastNote) throw new Error('A read of 1,000 rows came back short.');
  async function latency(calls, count) {
    const times = [];
    for (let i = 0; i < calls; i++) times.push(await timed(() => some(count)));
    return median(times.slice(calls / 3));
  }
  const [point, thousand] = [await latency(3000, 1), await latency(150, 1000)];
  let left = 5000;
  const worker = async () => {
    while (left-- > 0) await some(1);
  };
  return {
    point,
    thousand,
    rate: 5000_000 / (await timed(() => Promise.all(Array.from({ length: inFlight }, worker)))),
  };
}

export function startGateway(kind: string, url: string) {
  const { hostname: host, port, username } = URL.parse(url) ?? {};
  const name = host ? databaseOf(url) : 'main';
  const server = host
    ? { host, port: Number(port), tls: 'insecure', databases: [{ name, role: username || undefined }] }
    : { databases: [{ name, path: url }] };
  const config = {
    servers: [{ name: 'bench', kind, ...server }],
    permissions: [{ group: 'bench', grants: [{ server: '*', database: '*', action: 'query_read' }] }],
  };
  const args = ['gateway', '--config', written('gateway.yml', JSON.stringify(config)), '--stdio', '--group', 'bench'];
  return startMcp([join(root, 'bin/candor.js'), ...args], { ...process.env, CANDOR_HOME: scratchDir() });
}

const select = (from, count) =>
  `SELECT * FROM events WHERE ${count === 1 ? `id = ${from}` : `id BETWEEN ${from} AND ${from + count - 1}`}`;
const filter = (from, count) => ({ _id: count === 1 ? from : { $gte: from, $lt: from + count } });

const postgres = (url) => ({
  async candor() {
    await using gateway = await startGateway('postgres', url);
    return await workload((...range) =>
      gateway.call('run_query', { server: 'bench', database: databaseOf(url), sql: select(...range) }),
    );
  },
  async peer() {
    const { file, env } = peer('dbhub');
    const config = `[[sources]]\nid = "bench"\ndsn = "${url}"\n[[tools]]\nname = "execute_sql"\nsource = "bench"\nreadonly = true\n`;
    await using dbhub = await startMcp([file, '--transport', 'stdio', '--config', written('dbhub.toml', config)], env);
    return await workload((...range) => dbhub.call('execute_sql', { sql: select(...range) }));
  },
  floor() {
    const pool = new Pool({ connectionString: url });
    return workload(async (...range) => (await pool.query(select(...range))).rows).finally(() => pool.end());
  },
});

const mongodb = (url) => ({
  async candor() {
    await using gateway = await startGateway('mongo', url);
    const sql = (range) => JSON.stringify({ find: 'events', filter: filter(...range) });
    return await workload((...range) =>
      gateway.call('run_query', { server: 'bench', database: databaseOf(url), sql: sql(range) }),
    );
  },
  async peer() {
    const { file, env } = peer('mongodb');
    const options = ['--readOnly', '--telemetry', 'disabled', '--maxDocumentsPerQuery', '1000', '--loggers', 'stderr'];
    await using server = await startMcp([file, ...options], { ...env, MDB_MCP_CONNECTION_STRING: url });
    const place = { connectionId: 'preconfigured', database: databaseOf(url), collection: 'events' };
    return await workload((...range) => server.call('find', { ...place, filter: filter(...range), limit: 1000 }));
  },
  async floor() {
    await using client = new MongoClient(url);
    return await workload((...range) =>
      client
        .db()
        .collection('events')
        .find(filter(...range))
        .toArray(),
    );
  },
});

export async function run(rounds: number) {
  const comparisons = [
    ['PostgreSQL', 'DBHub', postgres(await events('postgres', rows)), ['1×', '0.5×', 'at least 1×']],
    ['MongoDB', '`mongodb-mcp-server`', mongodb(await events('mongodb', rows)), ['0.5×', '0.5×', '']],
  ];
  for (const [engine, peerName, contestants, targets] of comparisons) {
    const { candor, peer: other, floor } = await inTurn(rounds, contestants);
    const works = [
      ['Point look-up', 'point', 'ms'],
      ['1,000 rows', 'thousand', 'ms'],
      [`Look-ups a second, ${inFlight} in flight`, 'rate', ''],
    ];
    printTable(
      `The gateway on ${engine}`,
      ['Work', 'Candor', peerName, 'Ratio', 'Target', 'Bare driver'],
      works.map(([work, key, unit], i) => [
        work,
        figure(candor[key], unit),
        figure(other[key], unit),
        ratio(candor[key], other[key]),
        targets[i],
        figure(floor[key], unit),
      ]),
    );
  }
}
