import { MongoClient } from 'mongodb';
import pg from 'pg';
import { expect, test } from 'vitest';
import { analysts, overHttp, sdkClient, startGateway } from '../test/gateway/support.ts';
import { startMongo, startPostgres } from '../test/support/servers.ts';

const clients = 64;
const calls = 50_000;
const tokenOf = (client: number) => `dbmcp_svc_${client.toString(16).padStart(64, '0')}`;

/** Each call asks for its own number, so an answer that reaches the wrong caller shows. */
function callFor(n: number) {
  const [sql, documents] = [
    { server: 'sql', database: 'postgres' },
    { server: 'documents', database: 'shop' },
  ];
  if (n % 20 === 0) return [{ ...sql, sql: `DELETE FROM t WHERE n = ${n}` }, { code: 'forbidden_sql' }];
  if (n % 20 === 1) return [{ ...documents, sql: '{"aggregate":"t","pipeline":[]}', limit: 3 }, { truncated: true }];
  if (n % 2 === 0) return [{ ...sql, sql: `SELECT n FROM t WHERE n = ${n}` }, { rows: [[String(n)]] }];
  return [{ ...documents, sql: JSON.stringify({ find: 't', filter: { _id: n } }) }, { rows: [[{ _id: n }]] }];
}

test.each(['embedded', 'PostgreSQL'])(
  `${clients} clients make ${calls} calls, with the %s audit trail`,
  async (trail) => {
    const servers = await Promise.all([startPostgres({ password: 'root' }), startMongo({ password: 'root' })]);
    const postgres = new pg.Client(servers[0].url);
    await postgres.connect();
    await postgres.query(`CREATE TABLE t (n int PRIMARY KEY); INSERT INTO t SELECT generate_series(0, ${calls});
    CREATE ROLE reader LOGIN PASSWORD 'pw'; GRANT SELECT ON t TO reader`);
    await using mongo = await MongoClient.connect(servers[1].url);
    await mongo.db('shop').command({ createUser: 'reader', pwd: 'pw', roles: ['read'] });
    await mongo
      .db('shop')
      .collection('t')
      .insertMany(Array.from({ length: calls }, (_, _id) => ({ _id })));

    const server = (name, kind, { port }, database) => ({
      name,
      kind,
      host: '127.0.0.1',
      port,
      tls: 'insecure',
      databases: [{ name: database, role: 'reader', password: 'pw' }],
    });
    await using gateway = await startGateway({
      servers: [server('sql', 'postgres', servers[0], 'postgres'), server('documents', 'mongo', servers[1], 'shop')],
      ...analysts({}),
      service_accounts: Array.from({ length: clients }, (_, i) => ({
        name: `client-${i}`,
        group: 'analysts',
        token: tokenOf(i),
      })),
      ...(trail === 'PostgreSQL' && { audit: { url: servers[0].url } }),
    });

    let next = 0;
    async function work(client: number) {
      await using agent = await sdkClient(overHttp(gateway.url, tokenOf(client)), client % 2 ? 'auto' : 'legacy');
      for (let n = next++; n < calls; n = next++) {
        const [input, answer] = callFor(n);
        expect(await agent.call('run_query', { ...input, reason: String(n) })).toMatchObject(answer);
      }
    }
    await Promise.all(Array.from({ length: clients }, (_, client) => work(client)));

    const rows =
      trail === 'embedded' ? gateway.audit() : (await postgres.query('SELECT reason, outcome FROM audit_calls')).rows;
    expect([rows.length, new Set(rows.map(({ reason }) => reason)).size]).toEqual([calls, calls]);
    expect(rows.filter(({ reason, outcome }) => outcome !== (callFor(Number(reason))[1].code ?? 'success'))).toEqual(
      [],
    );

    const backends = async () =>
      (
        await postgres.query(
          "SELECT state FROM pg_stat_activity WHERE usename = 'reader' OR application_name = 'Candor audit'",
        )
      ).rows;
    const held = (match) =>
      mongo
        .db('admin')
        .aggregate([{ $currentOp: { allUsers: true, idleConnections: true, idleCursors: true } }, { $match: match }])
        .toArray();
    const open = { postgres: (await backends()).length, mongodb: (await held({ appName: 'Candor' })).length };
    console.log(`Pooled connections after ${calls} calls:`, open);
    // A pool may keep one connection for each call that was under way, and the driver two more to watch the server.
    expect(open.postgres).toBeLessThanOrEqual(clients);
    expect(open.mongodb).toBeLessThanOrEqual(clients + 2);
    await expect.poll(async () => (await backends()).filter(({ state }) => state !== 'idle')).toEqual([]);
    expect(await held({ type: 'idleCursor' })).toEqual([]);

    expect(await gateway.stop()).toMatchObject({ code: 0, stderr: '' });
    await expect
      .poll(async () => [...(await backends()), ...(await held({ appName: 'Candor' }))], { timeout: 20_000 })
      .toEqual([]);
    await postgres.end();
    await Promise.all(servers.map((each) => each.stop()));
  },
);
