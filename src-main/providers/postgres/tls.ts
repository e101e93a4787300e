import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { checkServerIdentity, type ConnectionOptions, createSecureContext, getCACertificates } from 'node:tls';
import type { AddressOf, Secrets } from '#shared/connection.ts';
import { CandorError, describeError } from '#shared/errors.ts';
import { expandHome } from '../../util/expand-home.ts';

function readPem(what: string, path: string | undefined): Buffer | undefined {
  try {
    return path ? readFileSync(expandHome(path)) : undefined;
  } catch (error) {
    throw new CandorError('configuration', `The ${what} cannot be read: ${describeError(error).message}`);
  }
}

function secureContext({ sslMode, sslRootCert, sslCert, sslKey }: AddressOf<'postgres'>, passphrase?: string) {
  const trusted = () => (sslMode === 'verify-full' ? [...getCACertificates(), ...getCACertificates('system')] : []);
  const ca = readPem('root certificate', sslRootCert) ?? trusted();
  const [cert, key] = [readPem('client certificate', sslCert), readPem('client key', sslKey ?? sslCert)];
  try {
    return createSecureContext({ ca, cert, key, passphrase });
  } catch (error) {
    if (key?.includes('ENCRYPTED') && !/mismatch/.test(String(error))) {
      throw new CandorError('password_required', 'The client key needs its passphrase.', { secret: 'keyPassphrase' });
    }
    throw new CandorError('configuration', `The client certificate cannot be used: ${describeError(error).message}`, {
      hint: 'The certificate and its key must be a matching pair of PEM files.',
    });
  }
}

/** As in libpq, a root certificate makes every mode check the chain, and only `verify-full` checks the name. */
export function tlsOptions(address: AddressOf<'postgres'>, secrets: Secrets): ConnectionOptions {
  const { host, sslMode, sslRootCert } = address;
  if (sslMode === 'verify-ca' && !sslRootCert) {
    throw new CandorError('configuration', 'sslmode=verify-ca needs a root certificate.', {
      hint: 'Give the file as sslrootcert, or use verify-full to trust the public authorities.',
    });
  }
  return {
    secureContext: secureContext(address, secrets.keyPassphrase),
    rejectUnauthorized: sslMode === 'verify-full' || Boolean(sslRootCert),
    // Through a tunnel the socket's own host is the loopback address.
    checkServerIdentity: (_, cert) => (sslMode === 'verify-full' ? checkServerIdentity(host, cert) : undefined),
    ...(!isIP(host) && { servername: host }),
  };
}
