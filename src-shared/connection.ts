import { z } from 'zod';

const port = z.int().min(1).max(65_535);
const options = z.record(z.string(), z.string());

const ssh = z.strictObject({
  /** A host name, or an alias from the SSH configuration. */
  host: z.string().min(1),
  port: port.optional(),
  user: z.string().optional(),
  auth: z.enum(['agent', 'key', 'password']),
  keyFile: z.string().optional(),
  /** Keys that the person accepted for hosts that `known_hosts` does not list: `host SHA256:…`, joined by commas. */
  hostKey: z.string().optional(),
});

const postgres = z.strictObject({
  engine: z.literal('postgres'),
  /** A host name, an address or a socket folder. */
  host: z.string().min(1),
  port,
  database: z.string().min(1),
  user: z.string().min(1),
  sslMode: z.enum(['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full']),
  sslRootCert: z.string().optional(),
  sslCert: z.string().optional(),
  sslKey: z.string().optional(),
  /** Other libpq parameters, such as `options` and `application_name`. */
  options: options.optional(),
  ssh: ssh.optional(),
});

const mongodb = z.strictObject({
  engine: z.literal('mongodb'),
  srv: z.boolean().optional(),
  /** Each is `host` or `host:port`. */
  hosts: z.array(z.string().min(1)).min(1),
  database: z.string().min(1),
  user: z.string().optional(),
  /** Connection string options, such as `authSource`, `tls` and `tlsCAFile`. */
  options: options.optional(),
  ssh: ssh.optional(),
});

const sqlite = z.strictObject({ engine: z.literal('sqlite'), path: z.string().min(1) });

/** `path` is a database, or a CSV, JSON or Parquet file to query in place. */
const duckdb = z.strictObject({ engine: z.literal('duckdb'), path: z.string().min(1) });

/** Where a database is. It never holds a secret. */
export const addressSchema = z.discriminatedUnion('engine', [postgres, mongodb, sqlite, duckdb]);

export const secretsSchema = z.strictObject({
  password: z.string().optional(),
  /** The SSH password, or the passphrase of the SSH key. */
  sshSecret: z.string().optional(),
  /** The passphrase of the client certificate's key. */
  keyPassphrase: z.string().optional(),
});

export const columnRefSchema = z.strictObject({ schema: z.string(), table: z.string(), column: z.string() });

export const connectionSchema = z.strictObject({
  id: z.string().min(1),
  name: z.string().trim().min(1),
  address: addressSchema,
  color: z.enum(['gray', 'blue', 'green', 'yellow', 'orange', 'red', 'purple']).optional(),
  production: z.boolean().optional(),
  /** Every statement goes through the read-only profile. */
  readOnly: z.boolean().optional(),
  /** Columns whose values no model may read. */
  withheld: z.array(columnRefSchema).optional(),
});

export type Address = z.infer<typeof addressSchema>;
export type AddressOf<E extends Address['engine']> = Extract<Address, { engine: E }>;
export type SshAddress = z.infer<typeof ssh>;
export type Secrets = z.infer<typeof secretsSchema>;
export type ColumnRef = z.infer<typeof columnRefSchema>;
export type Connection = z.infer<typeof connectionSchema>;
