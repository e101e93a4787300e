import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { loadConfig } from '#main/gateway/config.ts';
import { constraintsFor } from '#main/gateway/policy.ts';
import { configFile } from './support.ts';

vi.stubEnv('ORDERS_PASSWORD', 'hunter2');

const yaml = `servers:
  - name: documents
    kind: mongo
    host: mongo.example.test
    port: 27018
    tls: required
    databases:
      - name: orders
        role: reader
        password: \${ENV:ORDERS_PASSWORD}
permissions:
  - group: analysts
    grants:
      - server: documents
        database: orders
        action: query_read
        constraints:
          row_limit: 1000
`;

const load = (text) => loadConfig(configFile(text));
const targetIn = ({ policy }) => policy.servers[0].databases[0].target;

test('auth_database defaults to the name, and TLS to verified', async () => {
  expect(targetIn(await load(yaml.replace('    tls: required\n', '')))).toMatchObject({
    address: { hosts: ['mongo.example.test:27018'], user: 'reader', options: { authSource: 'orders', tls: 'true' } },
    secrets: { password: 'hunter2' },
  });
  expect(targetIn(await load(yaml.replace('kind: mongo', 'kind: postgres'))).address.sslMode).toBe('verify-full');
});

test('a file saved on Windows reads the same', async () => {
  expect(targetIn(await load(`\uFEFF${yaml.replaceAll('\n', '\r\n')}`))).toEqual(targetIn(await load(yaml)));
});

test('a secret file is found beside the configuration, and can be read again', async () => {
  const file = configFile(yaml.replace('ENV:ORDERS_PASSWORD', 'FILE:secret'));
  writeFileSync(join(dirname(file), 'secret'), 'first ${ENV:HOME}\n');
  const config = await loadConfig(file);
  expect(targetIn(config).secrets.password).toBe('first ${ENV:HOME}');
  writeFileSync(join(dirname(file), 'secret'), 'second\r\n');
  config.policy.servers[0].databases[0].reloadSecret();
  expect(targetIn(config).secrets.password).toBe('second');
});

test("another gateway's blocks are named as having no effect", async () => {
  expect((await load(`${yaml}logging:\n  level: \${LEVEL}\n`)).ignored).toEqual(['logging']);
});

const reference = '${ENV:ORDERS_PASSWORD}';
test.each([
  ['role: reader', 'role: reader\n        auth_database: "  "', /line 10: auth_database is blank/],
  ['role: reader', 'role: reader\n        auth_database: ""', /line 10: auth_database is blank/],
  ['query_read', 'query_write', /line 16: action .*read-only. Use query_read/],
  ['row_limit', 'rowlimit', /line 18: rowlimit .*Write row_limit/],
  ['row_limit: 1000', 'row_limit: 0', /line 18: row_limit must be at least 1/],
  ['kind: mongo', 'kind: mongodb', /line 3: kind must be postgres, mongo/],
  ['    host: mongo.example.test\n', '', /line 2: host /],
  ['tls: required', 'tls: off', /line 6: tls must be one of required/],
  ['tls: required', 'tls_ca_file: none.pem', /line 6: tls_ca_file names no file/],
  ['server: documents', 'server: document', /line 14: server is not declared. Write one of documents/],
  [reference, '${ENV:NOT_SET_ANYWHERE}', /line 10: password needs NOT_SET_ANYWHERE, which is not set/],
  [reference, '${hunter2}', /line 10: password holds a reference/],
  [reference, 'vault:hunter2', /line 10: password names a secret manager/],
  [reference, '123456', /line 10: password must be text/],
  [reference, '@hunter2', /line 10: This is not valid YAML/],
  [reference, '!hunter2', /line 10: This is not valid YAML/],
  [reference, '*hunter2', /line 10: This is not valid YAML/],
  ['permissions:', '      - { name: orders }\npermissions:', /line 11: name repeats/],
  [
    'permissions:',
    'service_accounts: [{ name: a, group: b, token: hunter2 }]\npermissions:',
    /line 11: token must be dbmcp_svc_/,
  ],
  ['permissions:', 'http: { host: 0.0.0.0 }\npermissions:', /line 11: host .*public_url/],
  [
    'permissions:',
    'oidc: { issuer: "http://id.example.test", audience: a }\npermissions:',
    /line 11: issuer must use https/,
  ],
  ['permissions:', 'permision:', /line 11: permision .*Write permissions/],
  [yaml, '', /line 1: The file must be a block of keys/],
])('%j changed to %j is refused, by line and without the secret', async (before, after, message) => {
  const error = await load(yaml.replace(before, () => after)).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'configuration', message: expect.stringMatching(message) });
  expect(`${error.message} ${error.details.hint}`).not.toContain('hunter2');
});

const place = { server: 's', database: 'd' };
const merged = (grants, action = 'query_read') => constraintsFor({ grants }, ['g'], { ...place, action });
const grant = (changes = {}) => ({ group: 'g', ...place, action: 'query_read', ...changes });

test.each([
  [{}, 'schema_read', true],
  [{}, 'history_read', false],
  [{ action: 'schema_read' }, 'query_read', false],
  [{ action: 'history_read' }, 'schema_read', false],
  [{ server: '*', database: '*' }, 'query_read', true],
  [{ group: 'other' }, 'query_read', false],
  [{ database: 'other' }, 'query_read', false],
  [{ server: 'other', database: '*' }, 'query_read', false],
])('a grant with %j covers %s: %s', (changes, action, covered) =>
  expect(merged([grant(changes)], action) !== undefined).toBe(covered),
);

test('the strictest constraint wins, and an omitted one loosens nothing', async () => {
  const constraints = fc.record(
    { row_limit: fc.nat(), statement_timeout_ms: fc.nat(), require_reason: fc.boolean() },
    { requiredKeys: [] },
  );
  const property = fc.property(fc.array(constraints, { minLength: 1 }), (all) => {
    expect(merged(all.map((each) => grant({ constraints: each })))).toEqual({
      rowLimit: Math.min(...all.flatMap((each) => each.row_limit ?? [])),
      timeoutMs: Math.min(...all.flatMap((each) => each.statement_timeout_ms ?? [])),
      requireReason: all.some((each) => each.require_reason),
    });
  });
  await fc.assert(property, { seed: 1 });
});
