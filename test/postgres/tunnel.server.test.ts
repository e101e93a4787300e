import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { connect as dial } from 'node:net';
import { join } from 'node:path';
import ssh2 from 'ssh2';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { MongoProvider } from '#main/providers/mongodb/provider.ts';
import { parseConnectionString } from '#shared/connection-string/parse.ts';
import { createAuthority } from '../support/certificates.ts';
import {
  createMongoDatabase,
  createPostgresDatabase,
  freePort,
  scratchDir,
  startDaemon,
  startMongo,
  until,
} from '../support/servers.ts';
import { createKey, openSsh, sshHome, sshUser, startSshd } from '../support/sshd.ts';
import { connect, openSession, signal } from './support.ts';

let url, mongo, sshd, key, locked, ssh;
const listed = (server, index = 0) => `${server.name} ${server.hostKeys[index].publicKey}\n`;
const useHome = (files) => vi.stubEnv('HOME', sshHome(files));
const reach = async (changes, secrets?, address?) =>
  (await openSession(connect(url, { ...address, ssh: { ...ssh, ...changes } }, secrets))).value('SELECT 1');
const failure = (promise) =>
  promise.then(expect.unreachable, (error) => ({ code: error.code, message: error.message, ...error.details }));

beforeAll(async () => {
  ({ url } = await createPostgresDatabase());
  mongo = await createMongoDatabase();
  [key, locked] = [await createKey(), await createKey(undefined, { passphrase: 'sesame' })];
  sshd = await startSshd([key, locked]);
  ssh = { host: '127.0.0.1', port: sshd.port, user: sshUser, auth: 'key', keyFile: key.path };
});
beforeEach(() => {
  useHome({ known_hosts: listed(sshd) });
  vi.stubEnv('SSH_AUTH_SOCK', '');
  return () => vi.unstubAllEnvs();
});
afterAll(() => sshd.stop());

test('rows and cancels travel through the tunnel', async () => {
  const { run } = await openSession(connect(url, { ssh }));
  expect((await run("SELECT repeat('x', 100) FROM generate_series(1, 50000)")).rows).toHaveLength(50_000);
  expect((await failure(run('SELECT pg_sleep(600)', { signal: AbortSignal.timeout(30) }))).code).toBe('cancelled');
  expect(sshd.output()).toContain(`Accepted publickey for ${sshUser}`);
});

test('MongoDB is reached through it too, one server at a time', async () => {
  const { address } = parseConnectionString(mongo.url);
  function schema(changes) {
    const provider = new MongoProvider({ ...address, ssh, ...changes }, {});
    onTestFinished(() => provider.close());
    return provider.getSchema(signal);
  }
  expect((await schema({})).sampled).toBe(true);
  await expect(schema({ hosts: [`127.0.0.1:${await freePort()}`] })).rejects.toThrow('SSH server cannot reach');
  await expect(schema({ hosts: [...address.hosts, ...address.hosts] })).rejects.toThrow('one MongoDB server');
});

test('MongoDB’s certificate is checked against its own name, with or without the tunnel', async () => {
  const authority = await createAuthority();
  const tls = { ...authority.issue('localhost'), ca: authority.ca };
  const { cert, key: clientKey } = authority.issue('client');
  const identity = join(scratchDir(), 'client.pem');
  writeFileSync(identity, readFileSync(cert, 'utf8') + readFileSync(clientKey, 'utf8'));
  vi.unstubAllEnvs();
  const server = await startMongo({ tls, args: ['--tlsMode', 'requireTLS'] });
  onTestFinished(() => server.stop());
  useHome({ known_hosts: listed(sshd) });

  const options = { tls: 'true', tlsCAFile: authority.ca, tlsCertificateKeyFile: identity };
  function databases(host, through) {
    const provider = new MongoProvider(
      { engine: 'mongodb', hosts: [`${host}:${server.port}`], database: 'test', options, ssh: through },
      {},
    );
    return provider.listDatabases(signal).finally(() => provider.close());
  }
  for (const through of [undefined, ssh]) {
    expect(await databases('localhost', through)).toContain('admin');
    await expect(databases('127.0.0.1', through)).rejects.toThrow('does not match');
  }
  expect(server.log()).toContain('CN=client');
});

test('an unknown host is refused until its key is accepted', async () => {
  useHome({});
  const { unknownHost } = await failure(reach({}));
  expect(unknownHost).toMatchObject({ host: sshd.name, fingerprint: sshd.hostKeys[0].fingerprint });
  expect(await reach({ hostKey: unknownHost.accepted })).toBe('1');
});

test('a changed or revoked key is refused, with no offer to accept it', async () => {
  const changed = { code: 'forbidden', message: expect.stringContaining('has changed'), hint: expect.any(String) };
  useHome({ known_hosts: `${sshd.name} ${key.publicKey}` });
  expect(await failure(reach({}))).toEqual(changed);
  useHome({});
  expect(await failure(reach({ hostKey: `${sshd.name} ${key.fingerprint}` }))).toEqual(changed);
  useHome({ known_hosts: `${listed(sshd)}@revoked * ${sshd.hostKeys[0].publicKey}` });
  await expect(reach({})).rejects.toThrow('revoked');
});

test('reads a hashed known_hosts that lists the server’s second key', async () => {
  useHome({ known_hosts: listed(sshd, 1) });
  execFileSync(await openSsh('ssh-keygen'), ['-H', '-f', join(process.env.HOME, '.ssh/known_hosts')], {
    stdio: 'pipe',
  });
  expect(await reach({})).toBe('1');
});

test('an encrypted key asks for its passphrase, and a wrong key says so', async () => {
  for (const sshSecret of [undefined, 'wrong']) {
    expect(await failure(reach({ keyFile: locked.path }, { sshSecret }))).toMatchObject({
      code: 'password_required',
      secret: 'sshSecret',
    });
  }
  expect(await reach({ keyFile: locked.path }, { sshSecret: 'sesame' })).toBe('1');
  await expect(reach({ keyFile: (await createKey()).path })).rejects.toThrow('accepted no SSH key');
  await expect(reach({ keyFile: `${key.path}.pub` })).rejects.toThrow('public half');
});

test('signs in with the agent', async () => {
  await expect(reach({ auth: 'agent' })).rejects.toThrow('no SSH agent');
  const socket = join(scratchDir(), 'agent');
  const agent = await startDaemon(await openSsh('ssh-agent'), ['-D', '-a', socket], {
    isReady: () => existsSync(socket),
  });
  onTestFinished(() => agent.stop());
  vi.stubEnv('SSH_AUTH_SOCK', socket);
  execFileSync(await openSsh('ssh-add'), [key.path], { stdio: 'pipe' });
  expect(await reach({ auth: 'agent' })).toBe('1');
});

test('follows an included alias through a jump host, whose key is checked too', async () => {
  const jump = await startSshd([key]);
  onTestFinished(() => jump.stop());
  const shared = `Host *\n  User ${sshUser}\n  IdentityFile ${key.path}\n`;
  const hosts = `Host inner\n  HostName 127.0.0.1\n  Port ${sshd.port}\n  ProxyJump 127.0.0.1:${jump.port}\n`;
  useHome({ config: `Include *.hosts\n${shared}`, 'work.hosts': hosts, known_hosts: listed(sshd) });
  const alias = { host: 'inner', port: undefined, user: undefined, auth: 'agent' };
  const { unknownHost } = await failure(reach(alias));
  expect(unknownHost.host).toBe(jump.name);
  expect(await reach({ ...alias, hostKey: unknownHost.accepted })).toBe('1');
  expect(jump.output()).toContain('Accepted publickey');
});

test('says what stands in the way', async () => {
  const port = await freePort();
  await expect(reach({}, {}, { port })).rejects.toThrow(`SSH server cannot reach 127.0.0.1:${port}`);
  await expect(reach({ port })).rejects.toThrow(`Cannot connect to the SSH host 127.0.0.1:${port}`);
  useHome({ config: 'Host *\n  ProxyCommand false' });
  await expect(reach({})).rejects.toThrow('ProxyCommand');
  useHome({ config: 'Host *\n  ProxyJump 127.0.0.1' });
  await expect(reach({})).rejects.toThrow('circle');
});

// sshd takes passwords only from the system's own accounts, so this server is ssh2's. The soak tests use sshd.
test('signs in with a password, and again after the SSH connection is lost', async () => {
  const [clients, offered] = [[], []];
  const server = new ssh2.Server({ hostKeys: [readFileSync(key.path)] }, (client) => {
    clients.push(client.on('error', () => {}));
    client.on('authentication', (attempt) => {
      offered.push(attempt.password);
      if (attempt.password === 'hunter2') attempt.accept();
      else attempt.reject();
    });
    client.on('tcpip', (accept, _, { destPort }) => {
      const [channel, socket] = [accept(), dial(destPort, '127.0.0.1').on('error', () => {})];
      channel
        .on('close', () => socket.destroy())
        .pipe(socket)
        .pipe(channel);
    });
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const untrusted = { auth: 'password', port: server.address().port };
  const { unknownHost } = await failure(reach(untrusted, { sshSecret: 'hunter2' }));
  expect(offered).toEqual([]);

  const trusted = { ...untrusted, hostKey: unknownHost.accepted };
  for (const sshSecret of [undefined, 'wrong'])
    expect((await failure(reach(trusted, { sshSecret }))).secret).toBe('sshSecret');
  const provider = connect(url, { ssh: { ...ssh, ...trusted } }, { sshSecret: 'hunter2' });
  const { session } = await openSession(provider);
  clients.at(-1).end();
  await until(() => session.closed);
  expect(await (await openSession(provider)).value('SELECT 1')).toBe('1');
});
