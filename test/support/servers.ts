import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chownSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cachePath } from '../../bin/lib/cache.js';
import { condaInstall, findOnPath } from '../../bin/lib/conda.js';
import { freePort, oncePerRun, scratchDir, startDaemon, until } from './run.ts';

export { freePort, scratchDir, startDaemon, until } from './run.ts';

type ServerOptions = {
  args?: string[];
  /** Requires this password of the superuser; `url` carries it. */
  password?: string;
  /** Paths of PEM files. Plain connections stay allowed unless `hba` or `args` say otherwise. */
  tls?: { cert: string; key: string; ca?: string };
};

/** PostgreSQL refuses to run as root, so under root it runs as `nobody`. */
const postgresUser = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

export async function locate(program: string, spec: string, prefix: string): Promise<string> {
  const onPath = findOnPath(program);
  if (onPath) return realpathSync(onPath);
  await condaInstall(prefix, spec).catch((error) => {
    throw new Error(`These tests need ${program} on the PATH ("npm run test:unit" does not). ${error.message}`);
  });
  return join(prefix, process.platform === 'win32' ? 'Library/bin' : 'bin', program);
}

function writePrivate(path: string, content: string | Buffer, owner?: { uid: number; gid: number }) {
  writeFileSync(path, content, { mode: 0o600 });
  if (owner) chownSync(path, owner.uid, owner.gid);
  return path;
}

/** `restart` keeps the data and the port, and also brings a stopped server back. */
async function restartable(start: () => ReturnType<typeof startDaemon>) {
  let daemon = await start();
  return {
    log: () => daemon.output(),
    stop: () => daemon.stop(),
    async restart() {
      await daemon.stop();
      daemon = await start();
    },
  };
}

/** A private server whose superuser is `postgres`. `hba` replaces pg_hba.conf. */
export async function startPostgres({ args = [], password, tls, hba }: ServerOptions & { hba?: string } = {}) {
  // `nobody` cannot read root's home folder.
  const prefix = postgresUser ? '/var/cache/candor/postgresql' : cachePath('postgresql');
  const initdb = await locate('initdb', 'postgresql=18', prefix);
  const folder = scratchDir();
  if (postgresUser) chownSync(folder, postgresUser.uid, postgresUser.gid);
  const file = (name: string, content: string | Buffer) => writePrivate(join(folder, name), content, postgresUser);
  const asUser = { ...postgresUser, cwd: folder };

  const locale = process.platform === 'linux' ? 'C.UTF-8' : 'C';
  const auth = password ? ['--auth=scram-sha-256', `--pwfile=${file('password', password)}`] : ['--auth=trust'];
  const cluster = ['--pgdata=data', '--username=postgres', '--encoding=UTF8', `--locale=${locale}`, '--no-sync'];
  execFileSync(initdb, [...cluster, ...auth], { ...asUser, stdio: 'pipe' });

  const port = await freePort();
  const settings = {
    port,
    listen_addresses: '127.0.0.1',
    unix_socket_directories: '',
    fsync: 'off',
    timezone: 'UTC',
    max_connections: 200,
    ...(hba && { hba_file: file('hba.conf', hba) }),
    ...(tls && {
      ssl: 'on',
      ssl_cert_file: file('cert.pem', readFileSync(tls.cert)),
      ssl_key_file: file('key.pem', readFileSync(tls.key)),
    }),
    ...(tls?.ca && { ssl_ca_file: file('ca.pem', readFileSync(tls.ca)) }),
  };
  const flags = Object.entries(settings).map(([name, value]) => `--${name}=${value}`);
  const server = await restartable(() =>
    startDaemon(join(dirname(initdb), 'postgres'), ['-D', 'data', ...flags, ...args], {
      ...asUser,
      stopSignal: 'SIGINT',
      isReady: () => /^ready/m.test(readFileSync(join(folder, 'data/postmaster.pid'), 'utf8')),
    }),
  );
  const user = password ? `postgres:${encodeURIComponent(password)}` : 'postgres';
  return { url: `postgres://${user}@127.0.0.1:${port}/postgres`, port, ...server };
}

/** A private server; `url` names the database `test`. With a password, the superuser is `root`. */
export async function startMongo({
  args = [],
  password,
  tls,
  replicaSet,
}: ServerOptions & { replicaSet?: boolean } = {}) {
  const mongod = await locate('mongod', 'mongodb=8.0', cachePath('mongodb'));
  const folder = scratchDir();
  const file = (name: string, content: string) => writePrivate(join(folder, name), content);
  const port = await freePort();

  const flags = [
    '--dbpath',
    folder,
    '--bind_ip',
    '127.0.0.1',
    '--port',
    String(port),
    '--wiredTigerCacheSizeGB',
    '0.5',
  ];
  flags.push('--setParameter', 'enableTestCommands=1', '--setParameter', 'shutdownTimeoutMillisForSignaledShutdown=0');
  if (process.platform !== 'win32') flags.push('--nounixsocket');
  if (password) flags.push('--auth');
  if (replicaSet) flags.push('--replSet', 'candor');
  if (replicaSet && password) flags.push('--keyFile', file('members.key', randomBytes(24).toString('base64')));
  if (tls) {
    const identity = file('identity.pem', `${readFileSync(tls.cert, 'utf8')}\n${readFileSync(tls.key, 'utf8')}`);
    flags.push('--tlsCertificateKeyFile', identity, '--tlsCAFile', tls.ca ?? tls.cert);
    flags.push('--tlsAllowConnectionsWithoutCertificates');
    if (!args.includes('--tlsMode')) flags.push('--tlsMode', 'preferTLS');
  }
  const server = await restartable(() =>
    startDaemon(mongod, [...flags, ...args], { isReady: (output) => output.includes('Waiting for connections') }),
  );

  const host = `127.0.0.1:${port}`;
  if (replicaSet || password) await setUpMongo(host, { replicaSet, password, tls });
  const url = password
    ? `mongodb://root:${encodeURIComponent(password)}@${host}/test?authSource=admin`
    : `mongodb://${host}/test`;
  return { url, port, ...server };
}

async function setUpMongo(host: string, { replicaSet, password, tls }: ServerOptions & { replicaSet?: boolean }) {
  const { MongoClient } = await import('mongodb');
  const secure = tls && { tls: true, tlsAllowInvalidCertificates: true };
  const client = new MongoClient(`mongodb://${host}`, { directConnection: true, ...secure });
  const admin = client.db('admin');
  try {
    if (replicaSet) {
      await admin.command({ replSetInitiate: { _id: 'candor', members: [{ _id: 0, host }] } });
      await until(async () => (await admin.command({ hello: 1 })).isWritablePrimary);
    }
    if (password) await admin.command({ createUser: 'root', pwd: password, roles: ['root'] });
  } finally {
    await client.close();
  }
}

function newDatabaseOn(serverUrl: string) {
  const name = `test_${randomBytes(6).toString('hex')}`;
  const url = new URL(serverUrl);
  url.pathname = name;
  return { url: url.href, name, port: Number(url.port) };
}

async function runOnPostgres(url: string, script: string) {
  const { Client } = await import('pg');
  const client = new Client(url);
  await client.connect();
  await client.query(script).finally(() => client.end());
}

/** A new database, set up by `script`, on the run's shared server. Roles are shared too, so give them unique names. */
export async function createPostgresDatabase(script?: string) {
  const server =
    process.env.CANDOR_TEST_POSTGRES_URL || (await oncePerRun('postgres', async () => (await startPostgres()).url));
  const database = newDatabaseOn(server);
  await runOnPostgres(server, `CREATE DATABASE ${database.name} TEMPLATE template0`);
  if (script) await runOnPostgres(database.url, script);
  return database;
}

/** A new database on the run's shared server, which is a standalone. */
export async function createMongoDatabase() {
  const server =
    process.env.CANDOR_TEST_MONGODB_URL || (await oncePerRun('mongodb', async () => (await startMongo()).url));
  return newDatabaseOn(server);
}
