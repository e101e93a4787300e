import type { AddressOf, Secrets } from '../connection.ts';
import { CandorError } from '../errors.ts';
import { parseMongoUrl } from './mongodb.ts';
import { parseJdbcUrl, parseKeywords, parsePostgresUrl } from './postgres.ts';
import { splitHost } from './url.ts';

export interface ParsedConnection {
  name: string;
  address: AddressOf<'postgres' | 'mongodb'>;
  secrets: Secrets;
}

const maxCharacters = 8192;
const scheme = /^(?:(postgres(?:ql)?|mongodb(?:\+srv)?):\/\/|(jdbc:postgresql):)/i;
const keywordList = /(?:^|\s)(?:host|hostaddr|port|dbname|user|password|service|sslmode)\s*=/;

function parse(text: string): Omit<ParsedConnection, 'name'> | undefined {
  const [prefix, urlScheme = '', jdbc] = scheme.exec(text) ?? [];
  if (prefix === undefined) {
    if (/^\w+\s*=/.test(text) && keywordList.test(text)) return parseKeywords(text);
    if (!/^(?:jdbc:|(?!file:)[a-z][a-z\d+]+:\/\/)/i.test(text)) return undefined;
    throw new CandorError('configuration', 'Candor does not know this kind of connection URL.', {
      hint: 'Use postgres://, jdbc:postgresql:, mongodb://, mongodb+srv://, or the path of a file.',
    });
  }
  const rest = text.slice(prefix.length);
  if (jdbc) return parseJdbcUrl(rest);
  return /^postgres/i.test(urlScheme) ? parsePostgresUrl(rest) : parseMongoUrl(rest, urlScheme.includes('+'));
}

/** Reads a server's connection string. Undefined for anything else, such as a path. */
export function parseConnectionString(text: string): ParsedConnection | undefined {
  if (text.length > maxCharacters) {
    throw new CandorError('limit_exceeded', `A connection string may have at most ${maxCharacters} characters.`);
  }
  const parsed = parse(text.trim());
  if (!parsed) return undefined;
  const { address } = parsed;
  const host = address.engine === 'postgres' ? address.host : splitHost(address.hosts[0] ?? '').host;
  return { name: `${address.database} on ${host}`, ...parsed };
}
