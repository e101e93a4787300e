import { once } from 'node:events';
import { ClientCredentialsProvider, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { decodeJwt, exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import Provider from 'oidc-provider';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createDatabase } from '../support/core.ts';
import { freePort } from '../support/run.ts';
import { analysts, plainClient, sdkClient, startGateway } from './support.ts';

const audience = 'https://gateway.example.test/mcp';
const groups = { ada: ['analysts'], bob: ['visitors'] };
let issuer, key, provider, server, gateway;

async function accessToken(client: string, resource = audience) {
  const body = new URLSearchParams({
    grant_type: 'client_credentials',
    client_id: client,
    client_secret: 'secret',
    resource,
  });
  return (await (await fetch(`${issuer}/token`, { method: 'POST', body })).json()).access_token;
}

const statusWith = async (token) => (await plainClient(gateway.url, token).send('list_servers')).status;
const signed = (claims, signer = key) =>
  new SignJWT(claims).setProtectedHeader({ alg: 'RS256', kid: 'one' }).sign(signer);

beforeAll(async () => {
  issuer = `http://127.0.0.1:${await freePort()}`;
  key = (await generateKeyPair('RS256', { extractable: true })).privateKey;
  provider = new Provider(issuer, {
    jwks: { keys: [{ ...(await exportJWK(key)), kid: 'one' }] },
    clients: Object.keys(groups).map((client_id) => ({
      client_id,
      client_secret: 'secret',
      grant_types: ['client_credentials'],
      redirect_uris: [],
      response_types: [],
    })),
    features: {
      devInteractions: { enabled: false },
      clientCredentials: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: (_, resource) => ({
          scope: '',
          audience: resource === gateway.url ? audience : resource,
          accessTokenFormat: 'jwt',
        }),
      },
    },
    ttl: { ClientCredentials: 600 },
    extraTokenClaims: (_, { clientId }) => ({ email: `${clientId}@example.test`, access: { teams: groups[clientId] } }),
  });
  const { location } = await createDatabase('sqlite', 'CREATE TABLE t (n)');
  gateway = await startGateway({
    servers: [{ name: 'files', kind: 'sqlite', databases: [{ name: 'shop', path: location }] }],
    oidc: { issuer, audience, groups_claim: 'access.teams' },
    ...analysts({}),
  });
  // The gateway has started before its provider, and must say so without blaming the token.
  expect(await statusWith(await signed({ iss: issuer }))).toBe(503);
  server = provider.listen(Number(new URL(issuer).port), '127.0.0.1');
  await once(server, 'listening');
});

afterAll(async () => {
  await gateway.stop();
  server.close();
});

const read = { server: 'files', database: 'shop', sql: 'SELECT 1' };

test('the official client finds the provider from a 401, gets a token and is audited as its subject', async () => {
  const authProvider = new ClientCredentialsProvider({
    clientId: 'ada',
    clientSecret: 'secret',
    expectedIssuer: issuer,
  });
  await using agent = await sdkClient(new StreamableHTTPClientTransport(new URL(gateway.url), { authProvider }));
  expect((await agent.call('run_query', read)).rows).toEqual([['1']]);
  expect(gateway.audit().at(-1)).toMatchObject({
    user_sub: 'ada',
    user_email: 'ada@example.test',
    groups: '["analysts"]',
  });
});

test('a valid token with no granted group is forbidden, and service tokens still work', async () => {
  expect((await plainClient(gateway.url, await accessToken('bob')).call('run_query', read)).code).toBe('forbidden');
  expect((await gateway.call('run_query', read)).rows).toEqual([['1']]);
});

test('any other token is turned away', async () => {
  const claims = decodeJwt(await accessToken('ada'));
  expect(await statusWith(await signed(claims))).toBe(200);
  const tokens = {
    'another audience': await accessToken('ada', 'https://other.example.test/'),
    'another issuer': await signed({ ...claims, iss: 'https://other.example.test' }),
    expired: await signed({ ...claims, exp: claims.iat - 60 }),
    'no expiry': await signed({ ...claims, exp: undefined }),
    "a service account's name": await signed({ ...claims, sub: 'service:reports' }),
    'another key': await signed(claims, (await generateKeyPair('RS256')).privateKey),
    'a shared secret': await new SignJWT(claims).setProtectedHeader({ alg: 'HS256' }).sign(new Uint8Array(32)),
    unsigned: new UnsecuredJWT(claims).encode(),
    opaque: 'abc',
  };
  for (const [name, token] of Object.entries(tokens)) expect([name, await statusWith(token)]).toEqual([name, 401]);
});
