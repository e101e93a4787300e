import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { cachePath } from '../../bin/lib/cache.js';
import { locate, scratchDir } from './servers.ts';

/** A private certificate authority. `ca` is the path of its certificate. */
export async function createAuthority() {
  const openssl = await locate('openssl', 'openssl', cachePath('openssl'));
  const folder = scratchDir();
  function create(file: string, name: string, args: string[]) {
    const [cert, key] = [join(folder, `${file}.crt`), join(folder, `${file}.key`)];
    const request = ['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-subj', `/CN=${name}`];
    execFileSync(openssl, [...request, '-out', cert, '-keyout', key, ...args], { stdio: 'pipe' });
    return { cert, key };
  }
  const root = create('root', `Test authority ${folder.slice(-6)}`, ['-nodes']);
  return {
    ca: root.cert,
    /** A certificate for a host name, or for a user. */
    issue(name: string, passphrase?: string) {
      const extensions = ['-addext', `subjectAltName=DNS:${name}`, '-addext', 'basicConstraints=CA:FALSE'];
      const secrecy = passphrase ? ['-passout', `pass:${passphrase}`] : ['-nodes'];
      return create(name, name, ['-CA', root.cert, '-CAkey', root.key, ...extensions, ...secrecy]);
    },
  };
}
