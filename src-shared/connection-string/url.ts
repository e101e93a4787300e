import { CandorError } from '../errors.ts';

export interface UrlParts {
  user?: string;
  password?: string;
  /** Each is `host` or `host:port`, decoded. */
  hosts: string[];
  database?: string;
  parameters: [string, string][];
}

/** The message never quotes the string, any part of which may be a password. */
export function malformed(cause: string): CandorError {
  return new CandorError('configuration', `The connection string cannot be read: ${cause}.`, {
    hint: 'Percent-encode @, /, ? and % in a password, or fill in the fields one by one.',
  });
}

/** Decodes once. `+` stays, and so does a `%` that starts no valid escape. */
function decode(text: string): string {
  return text.replaceAll(/(?:%[\da-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes;
    }
  });
}

function splitOnce(text: string, separator: string): [string, string | undefined] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + 1)];
}

/** Pasted passwords are often unescaped, so the credentials end at the last `@` that is not in a parameter's value. */
function credentialsEnd(text: string): number {
  const query = /\?[\w.]+=/.exec(text);
  const beforeQuery = text.slice(0, query?.index);
  const at = beforeQuery.lastIndexOf('@');
  if (at >= 0 || !query) return at;
  const isHostList = /^(?:\[[^\]]*\]|[^:/[]|:\d+(?=[,/]|$))*(?:\/|$)/.test(beforeQuery);
  return isHostList ? -1 : text.lastIndexOf('@');
}

/** Splits what follows `scheme://`. `URL` cannot: it rejects host lists and ends a password at `#` or `/`. */
export function splitUrl(text: string): UrlParts {
  const at = credentialsEnd(text);
  const [user, password] = splitOnce(text.slice(0, Math.max(at, 0)), ':');
  const [location, query = ''] = splitOnce(text.slice(at + 1), '?');
  const [hosts, database] = splitOnce(location, '/');
  const parameters = query
    .split('&')
    .filter(Boolean)
    .map((pair): [string, string] => {
      const [key, value] = splitOnce(pair, '=');
      if (!key || value === undefined) throw malformed('a parameter after "?" is not written as name=value');
      return [decode(key), decode(value)];
    });
  return {
    user: user ? decode(user) : undefined,
    password: password ? decode(password) : undefined,
    hosts: hosts ? hosts.split(',').map(decode) : [],
    database: database ? decode(database) : undefined,
    parameters,
  };
}

export function parsePort(text: string): number {
  const port = /^\d{1,5}$/.test(text) ? Number(text) : 0;
  if (port < 1 || port > 65_535) throw malformed('the port is not a number from 1 to 65535');
  return port;
}

/** Reads `host`, `host:port` or `[IPv6]:port`. */
export function splitHost(text: string): { host: string; port?: number } {
  const bracketed = /^\[([^\]]+)\](?::(.*))?$/s.exec(text);
  const [host = '', port] = bracketed ? bracketed.slice(1) : splitOnce(text, ':');
  return port ? { host, port: parsePort(port) } : { host };
}
