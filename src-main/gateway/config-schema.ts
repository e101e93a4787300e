import { z } from 'zod';

const name = z.string().regex(/^[^\s*](?:.*\S)?$/, 'must be a name, with no space at either end');
const text = z.string().regex(/\S/, 'is blank. Give it a value, or leave it out');
const count = z.int().min(1);
const port = z.int().min(0).max(65_535);
const httpUrl = z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// URL' });
const described = { name, description: z.string().optional() };

const login = z.strictObject({ ...described, role: text.optional(), password: z.string().optional() });
const remote = {
  ...described,
  host: text,
  port: port.min(1).optional(),
  tls: z.enum(['required', 'verify_full', 'insecure']).default('required'),
  tls_ca_file: text.optional(),
};

const server = z.discriminatedUnion(
  'kind',
  [
    z.strictObject({ ...remote, kind: z.literal('postgres'), databases: z.array(login.extend({ role: text })) }),
    z.strictObject({
      ...remote,
      kind: z.literal('mongo'),
      host: z.union([text, z.array(text).min(1)], 'must be a host, or a list of hosts'),
      replica_set: text.optional(),
      databases: z.array(login.extend({ auth_database: text.optional() })),
    }),
    z.strictObject({
      ...described,
      kind: z.enum(['sqlite', 'duckdb']),
      databases: z.array(z.strictObject({ ...described, path: text })),
    }),
    z.strictObject({ ...remote, kind: z.enum(['mysql', 'mssql']), databases: z.array(login) }),
  ],
  'must be postgres, mongo, sqlite or duckdb',
);

const grant = z.strictObject({
  server: text,
  database: text,
  action: z.enum(['query_read', 'schema_read', 'history_read'], {
    error: ({ input }) =>
      input === 'query_write' ? 'cannot be query_write, because the gateway is read-only. Use query_read' : undefined,
  }),
  constraints: z
    .strictObject({ row_limit: count, statement_timeout_ms: count, require_reason: z.boolean() })
    .partial()
    .optional(),
});

const token = z
  .string()
  .regex(
    /^dbmcp_svc_[\da-f]{64}$/,
    'must be dbmcp_svc_ and 64 hexadecimal digits. "candor gateway --new-token" makes one',
  );

export const configSchema = z.strictObject({
  servers: z.array(server).min(1, 'is empty. Declare at least one server'),
  permissions: z.array(z.strictObject({ group: text, grants: z.array(grant) })).default([]),
  service_accounts: z.array(z.strictObject({ name, group: text, token })).default([]),
  oidc: z.strictObject({ issuer: httpUrl, audience: text, groups_claim: text.default('groups') }).optional(),
  http: z
    .strictObject({ host: text.default('127.0.0.1'), port: port.default(8787), public_url: httpUrl.optional() })
    .prefault({}),
  limits: z
    .strictObject({
      calls_per_identity: count.default(16),
      calls: count.default(512),
      calls_per_second: count.optional(),
    })
    .prefault({}),
  audit: z.strictObject({ url: z.string().regex(/^postgres(?:ql)?:\/\//, 'must be a postgres:// URL') }).optional(),
});

/** Blocks that other gateways read from the same file. */
export const foreignBlocks = ['gateway', 'auth', 'logging', 'admin', 'permissions_store'];

export type ConfigFile = z.infer<typeof configSchema>;
export type ServerEntry = z.infer<typeof server>;
