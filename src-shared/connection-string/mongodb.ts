import type { AddressOf, Secrets } from '../connection.ts';
import { CandorError } from '../errors.ts';
import { malformed, splitHost, splitUrl } from './url.ts';

/** Options whose values are secrets, which an address may not hold. */
const secretOption = /^proxyPassword$|AWS_SESSION_TOKEN/i;

/** What follows `mongodb://` or `mongodb+srv://`. */
export function parseMongoUrl(text: string, srv: boolean): { address: AddressOf<'mongodb'>; secrets: Secrets } {
  const { user, password, hosts, database, parameters } = splitUrl(text);
  const locations = hosts.map(splitHost);
  if (locations.length === 0 || locations.some(({ host }) => !host)) throw malformed('a host is missing');
  if (srv && (locations.length > 1 || locations[0]?.port)) throw malformed('mongodb+srv takes one host and no port');

  const options = new Map<string, string>();
  let keyPassphrase: string | undefined;
  for (const [key, value] of parameters) {
    if (secretOption.test(key) || secretOption.test(value)) {
      throw new CandorError('configuration', 'Candor cannot keep a proxy password or an AWS session token.', {
        hint: 'Remove it from the connection string.',
      });
    }
    if (key.toLowerCase() === 'tlscertificatekeyfilepassword') keyPassphrase = value;
    else if (options.has(key) && options.get(key) !== value) throw malformed('an option is given twice');
    else options.set(key, value);
  }
  // With no database in the URL, drivers authenticate against `admin` and open `test`.
  const namesAuthSource = [...options.keys()].some((key) => /^auth(?:source|mechanism)$/i.test(key));
  if (user && !database && !srv && !namesAuthSource) options.set('authSource', 'admin');

  return {
    address: {
      engine: 'mongodb',
      ...(srv && { srv }),
      hosts,
      database: database ?? 'test',
      ...(user && { user }),
      ...(options.size > 0 && { options: Object.fromEntries(options) }),
    },
    secrets: { ...(password && { password }), ...(keyPassphrase && { keyPassphrase }) },
  };
}
