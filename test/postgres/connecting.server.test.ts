import { chmodSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { createAuthority } from '../support/certificates.ts';
import { createPostgresDatabase, freePort, scratchDir, startPostgres } from '../support/servers.ts';
import { connect, openSession, providerFor, signal } from './support.ts';

const password = 'p@ss word+%';
const hba = `
  local     all postgres                 scram-sha-256
  host      all postgres    127.0.0.1/32 scram-sha-256
  hostssl   all only_tls    127.0.0.1/32 trust
  hostnossl all only_plain  127.0.0.1/32 trust
  hostssl   all holder      127.0.0.1/32 cert`;

let sockets, server, authority, stranger, holder;
beforeAll(async () => {
  [authority, stranger] = [await createAuthority(), await createAuthority()];
  holder = authority.issue('holder', 'sesame');
  sockets = scratchDir();
  chmodSync(sockets, 0o777);
  const args = [`--unix_socket_directories=${sockets}`];
  server = await startPostgres({ args, password, hba, tls: { ...authority.issue('localhost'), ca: authority.ca } });
  const provider = providerFor(server.url);
  const { run } = await openSession(provider);
  for (const role of ['only_tls', 'only_plain', 'holder']) await run(`CREATE ROLE ${role} LOGIN`);
  await provider.close();
});
beforeEach(() => void vi.stubEnv('PGPASSWORD', ''));
afterAll(() => server.stop());

async function transport(settings, secrets?, url = server.url) {
  const { value } = await openSession(connect(url, settings, secrets));
  return (await value('SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()')) === 't' ? 'encrypted' : 'plain';
}

test.each([
  ['disable', 'postgres', 'plain'],
  ['allow', 'postgres', 'plain'],
  ['allow', 'only_tls', 'encrypted'],
  ['prefer', 'postgres', 'encrypted'],
  ['prefer', 'only_plain', 'plain'],
  ['require', 'postgres', 'encrypted'],
])('sslmode=%s as %s is %s', async (sslMode, user, expected) => {
  expect(await transport({ sslMode, user })).toBe(expected);
});

test('a mode that insists never falls back', async () => {
  await expect(transport({ sslMode: 'require', user: 'only_plain' })).rejects.toThrow('pg_hba.conf');
  await expect(transport({ sslMode: 'disable', user: 'only_tls' })).rejects.toThrow('pg_hba.conf');
  const { url } = await createPostgresDatabase();
  await expect(transport({ sslMode: 'require' }, {}, url)).rejects.toThrow('does not support SSL');
});

test('verify-ca checks the chain, and verify-full the name too', async () => {
  const sslRootCert = authority.ca;
  expect(await transport({ sslMode: 'verify-ca', sslRootCert })).toBe('encrypted');
  expect(await transport({ sslMode: 'verify-full', sslRootCert, host: 'localhost' })).toBe('encrypted');
  await expect(transport({ sslMode: 'verify-full', sslRootCert })).rejects.toThrow('does not match');
  await expect(transport({ sslMode: 'verify-full', host: 'localhost' })).rejects.toThrow('certificate');
  await expect(transport({ sslMode: 'verify-ca' })).rejects.toMatchObject({ code: 'configuration' });
  for (const sslMode of ['prefer', 'require', 'verify-ca']) {
    await expect(transport({ sslMode, sslRootCert: stranger.ca })).rejects.toThrow('certificate');
  }
});

test('a client certificate signs in, once its key is unlocked', async () => {
  const settings = { sslMode: 'require', user: 'holder', sslCert: holder.cert, sslKey: holder.key };
  expect(await transport(settings, { keyPassphrase: 'sesame' })).toBe('encrypted');
  for (const keyPassphrase of [undefined, 'wrong']) {
    await expect(transport(settings, { keyPassphrase })).rejects.toMatchObject({
      code: 'password_required',
      details: { secret: 'keyPassphrase' },
    });
  }
  await expect(transport({ sslMode: 'require', user: 'holder' })).rejects.toThrow('client certificate');
  await expect(transport({ ...settings, sslKey: `${holder.key}.absent` })).rejects.toThrow('client key cannot be read');
});

test('channel_binding=require is honoured, and an option that cannot be is refused', async () => {
  const options = { channel_binding: 'require' };
  expect(await transport({ options })).toBe('encrypted');
  await expect(transport({ options, sslMode: 'disable' })).rejects.toThrow('channel_binding');
  await expect(transport({ options, user: 'only_tls' })).rejects.toThrow('channel_binding');
  await expect(transport({ options: { sslcrl: 'revoked.pem' } })).rejects.toThrow('sslcrl');
});

test('a missing or wrong password is asked for', async () => {
  for (const given of [undefined, 'wrong']) {
    await expect(transport({}, { password: given })).rejects.toMatchObject({ code: 'password_required' });
  }
  vi.stubEnv('PGPASSWORD', password);
  expect(await transport({}, { password: undefined })).toBe('encrypted');
});

test.each(['TLS', 'a Unix socket'])('a statement over %s can be cancelled', async (way) => {
  const { run } = await openSession(connect(server.url, way === 'TLS' ? { sslMode: 'require' } : { host: sockets }));
  await expect(run('SELECT pg_sleep(600)', { signal: AbortSignal.timeout(30) })).rejects.toMatchObject({
    code: 'cancelled',
  });
});

test('says where it could not connect, and passes on the search path', async () => {
  const port = await freePort();
  await expect(transport({ port })).rejects.toMatchObject({
    code: 'unavailable',
    message: expect.stringContaining(`:${port}`),
  });
  const provider = connect(server.url, { options: { search_path: 'information_schema, public' } });
  expect((await provider.getSchema(signal)).searchPath).toEqual(['information_schema', 'public']);
});
