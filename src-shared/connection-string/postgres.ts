import type { AddressOf, Secrets } from '../connection.ts';
import { CandorError } from '../errors.ts';
import { malformed, parsePort, splitHost, splitUrl } from './url.ts';

type Parameters = Map<string, string>;

const sslModes = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;

const jdbcNames = new Map([
  ['ApplicationName', 'application_name'],
  ['connectTimeout', 'connect_timeout'],
  ['channelBinding', 'channel_binding'],
  ['currentSchema', 'search_path'],
]);

function fromParameters(parameters: Parameters): { address: AddressOf<'postgres'>; secrets: Secrets } {
  const take = (key: string) => {
    const value = parameters.get(key);
    parameters.delete(key);
    return value || undefined;
  };
  if (parameters.has('service') || parameters.has('hostaddr')) {
    throw new CandorError('configuration', 'Candor does not read "service" or "hostaddr" in a connection string.', {
      hint: 'Give host, port, dbname and user instead.',
    });
  }
  const host = take('host') ?? 'localhost';
  if (host.includes(',')) {
    throw new CandorError('configuration', 'The connection string lists several PostgreSQL hosts.', {
      hint: 'Keep the one host to connect to.',
    });
  }
  const user = take('user') ?? 'postgres';
  const rootCert = take('sslrootcert');
  const wantsTls = ['true', '1'].includes(take('ssl') ?? '') || rootCert === 'system';
  const modeName = take('sslmode') ?? (wantsTls ? 'verify-full' : 'prefer');
  const sslMode = sslModes.find((mode) => mode === modeName);
  if (!sslMode) throw malformed(`sslmode is not one of ${sslModes.join(', ')}`);
  const [sslCert, sslKey, password, keyPassphrase] = ['sslcert', 'sslkey', 'password', 'sslpassword'].map(take);
  const [port, database] = [parsePort(take('port') ?? '5432'), take('dbname') ?? user];
  return {
    address: {
      engine: 'postgres',
      host,
      port,
      database,
      user,
      sslMode,
      ...(rootCert && rootCert !== 'system' && { sslRootCert: rootCert }),
      ...(sslCert && { sslCert }),
      ...(sslKey && { sslKey }),
      ...(parameters.size > 0 && { options: Object.fromEntries(parameters) }),
    },
    secrets: { ...(password && { password }), ...(keyPassphrase && { keyPassphrase }) },
  };
}

function urlParameters(text: string): Parameters {
  const { user = '', password = '', hosts, database = '', parameters } = splitUrl(text);
  const locations = hosts.map(splitHost);
  const host = locations.map((location) => location.host).join(',');
  const fields = { host, port: String(locations[0]?.port ?? ''), user, password, dbname: database };
  return new Map([...Object.entries(fields), ...parameters]);
}

/** What follows `postgres://`. */
export function parsePostgresUrl(text: string) {
  return fromParameters(urlParameters(text));
}

/** What follows `jdbc:postgresql:`, which is `//host/database` or a bare database name. */
export function parseJdbcUrl(text: string) {
  const parameters = urlParameters(text.startsWith('//') ? text.slice(2) : `/${text}`);
  return fromParameters(new Map([...parameters].map(([key, value]) => [jdbcNames.get(key) ?? key, value])));
}

/** libpq's `host=… dbname=…`, with its single quotes and backslashes. */
export function parseKeywords(text: string) {
  const parameters: Parameters = new Map();
  const pair = /(\w+)\s*=\s*(?:'((?:\\.|[^'\\])*)'|(?!')((?:\\.|[^\s\\])*))(?:\s+|$)/sy;
  while (pair.lastIndex < text.length) {
    const [, key, quoted, bare = ''] = pair.exec(text) ?? [];
    if (!key) throw malformed('it is not a list of name=value, with single quotes round values that hold spaces');
    parameters.set(key, (quoted ?? bare).replaceAll(/\\(.)/gs, '$1'));
  }
  return fromParameters(parameters);
}
