import { statSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import type { z } from 'zod';
import { closestName } from '#shared/closest.ts';
import type { Address } from '#shared/connection.ts';
import { readTextFile } from '../util/read-text.ts';
import { type ConfigFile, configSchema, foreignBlocks, type ServerEntry } from './config-schema.ts';
import { ConfigSource, type Path } from './config-source.ts';
import { isLoopback } from './loopback.ts';
import type { Database, Policy, Server } from './policy.ts';

export interface GatewayConfig extends Omit<ConfigFile, 'servers' | 'permissions'> {
  policy: Policy;
  /** Top-level blocks of the file that have no effect here. */
  ignored: string[];
}

const typeWords: Record<string, string> = {
  string: 'text. Put it in quotes',
  array: 'a list',
  object: 'a block of keys',
  boolean: 'true or false',
  number: 'a whole number',
  int: 'a whole number',
};

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is missing. Add it to this block';
  if (issue.code === 'invalid_type') return `must be ${typeWords[issue.expected] ?? issue.expected}`;
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.join(', ')}`;
  if (issue.code === 'too_small') return `must be at least ${issue.minimum}`;
  if (issue.code === 'too_big') return `must be at most ${issue.maximum}`;
  if (issue.code !== 'unrecognized_keys') return undefined;
  const known = Object.keys((issue.inst as z.ZodObject).shape);
  const closest = closestName(issue.keys[0] ?? '', known, 0.6);
  return `is not a key of this block. ${closest ? `Write ${closest}` : `Its keys are ${known.join(', ')}`}`;
}

function validate(source: ConfigSource): ConfigFile {
  const parsed = configSchema.safeParse(source.read([], foreignBlocks), { error: wording });
  if (parsed.success) return parsed.data;
  // A mistyped key also leaves the right one missing, and is the better thing to report.
  const { issues } = parsed.error;
  const stray = issues.find((issue) => issue.code === 'unrecognized_keys');
  if (stray) throw source.error([...stray.path, ...stray.keys.slice(0, 1)], stray.message);
  throw source.error(issues[0]?.path ?? [], issues[0]?.message ?? 'is not valid');
}

function requireUnique<Key extends string>(source: ConfigSource, path: Path, entries: Record<Key, string>[], key: Key) {
  const repeated = entries.findIndex((entry, index) => entries.findIndex((other) => other[key] === entry[key]) < index);
  if (repeated >= 0) throw source.error([...path, repeated, key], 'repeats an earlier one. Make each different');
}

function checkGrants(source: ConfigSource, { servers, permissions }: ConfigFile): void {
  for (const [i, { grants }] of permissions.entries()) {
    for (const [j, grant] of grants.entries()) {
      const reached = servers.filter(({ name }) => grant.server === '*' || grant.server === name);
      const declared = { server: servers, database: reached.flatMap<{ name: string }>(({ databases }) => databases) };
      for (const key of ['server', 'database'] as const) {
        const names = declared[key].map(({ name }) => name);
        if (grant[key] === '*' || names.includes(grant[key])) continue;
        throw source.error(
          ['permissions', i, 'grants', j, key],
          `is not declared. Write one of ${[...names, '"*"'].join(', ')}`,
        );
      }
    }
  }
}

function existingFile(source: ConfigSource, path: Path, written: string): string {
  const file = source.locate(written);
  if (statSync(file, { throwIfNoEntry: false })?.isFile()) return file;
  throw source.error(path, `names no file: ${file}`, 'A relative path starts from the folder of the configuration.');
}

function withPort(host: string, port: number): string {
  if (isIPv6(host)) return `[${host}]:${port}`;
  return /:\d+$/.test(host) ? host : `${host}:${port}`;
}

function databasesOf(source: ConfigSource, entry: ServerEntry, path: Path, sample?: Address): Database[] {
  function database(index: number, address: Address, password?: string): Database {
    const { name = '', description } = entry.databases[index] ?? {};
    const id = JSON.stringify(['gateway', entry.name, name]);
    const target = { id, name: entry.name, address, readOnly: true, secrets: { password } };
    const reloadSecret = () => {
      try {
        if (password) target.secrets = { password: String(source.read([...path, 'databases', index, 'password'])) };
      } catch {
        // A file that is being replaced is read again at the next refusal.
      }
    };
    return { name, description, target, reloadSecret };
  }
  if (!('host' in entry)) {
    return entry.databases.map(({ path: file }, index) => {
      if (sample && entry.kind === 'sqlite' && file === 'sample') return database(index, sample);
      const found = existingFile(source, [...path, 'databases', index, 'path'], file);
      return database(index, { engine: entry.kind, path: found });
    });
  }
  const secure = entry.tls !== 'insecure';
  if (entry.tls_ca_file && !secure)
    throw source.error([...path, 'tls_ca_file'], 'has no effect with tls: insecure. Remove one');
  const ca = entry.tls_ca_file && existingFile(source, [...path, 'tls_ca_file'], entry.tls_ca_file);
  if (entry.kind === 'postgres') {
    const { host, port = 5432 } = entry;
    const sslMode = secure ? 'verify-full' : 'prefer';
    return entry.databases.map(({ name, role: user, password }, index) =>
      database(index, { engine: 'postgres', host, port, database: name, user, sslMode, sslRootCert: ca }, password),
    );
  }
  if (entry.kind !== 'mongo') return entry.databases.map(({ name, description }) => ({ name, description }));
  const hosts = [entry.host].flat().map((host) => withPort(host, entry.port ?? 27_017));
  const options = {
    tls: String(secure),
    ...(ca && { tlsCAFile: ca }),
    ...(entry.replica_set && { replicaSet: entry.replica_set }),
  };
  return entry.databases.map(({ name, role: user, password, auth_database: authSource = name }, index) =>
    database(
      index,
      { engine: 'mongodb', hosts, database: name, user, options: user ? { ...options, authSource } : options },
      password,
    ),
  );
}

/** Reads and checks the whole file, with its secrets, and connects to nothing. `openSample` is for `path: sample`. */
export async function loadConfig(file: string, openSample: () => Promise<Address>): Promise<GatewayConfig> {
  const source = new ConfigSource(file, await readTextFile(file));
  const config = validate(source);
  const { servers: entries, permissions, ...settings } = config;
  requireUnique(source, ['servers'], entries, 'name');
  requireUnique(source, ['service_accounts'], config.service_accounts, 'name');
  requireUnique(source, ['service_accounts'], config.service_accounts, 'token');
  checkGrants(source, config);
  if (!isLoopback(config.http.host) && !config.http.public_url) {
    throw source.error(
      ['http', 'host'],
      'is not loopback, so public_url is needed beside it',
      'Set it to the URL that clients use.',
    );
  }
  const issuer = config.oidc && new URL(config.oidc.issuer);
  if (issuer?.protocol === 'http:' && !isLoopback(issuer.hostname))
    throw source.error(['oidc', 'issuer'], 'must use https');

  const usesSample = entries.some(
    (entry) => entry.kind === 'sqlite' && entry.databases.some(({ path }) => path === 'sample'),
  );
  const sample = usesSample ? await openSample() : undefined;
  const servers = entries.map((entry, index): Server => {
    requireUnique(source, ['servers', index, 'databases'], entry.databases, 'name');
    const { name, kind, description } = entry;
    return { name, kind, description, databases: databasesOf(source, entry, ['servers', index], sample) };
  });
  const grants = permissions.flatMap(({ group, grants: given }) => given.map((grant) => ({ ...grant, group })));
  return { ...settings, policy: { servers, grants }, ignored: foreignBlocks.filter((key) => source.has(key)) };
}
