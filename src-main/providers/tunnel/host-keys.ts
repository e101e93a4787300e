import { createHash, createHmac } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { glob } from 'ssh-config';
import { CandorError } from '#shared/errors.ts';
import type { Hop } from './route.ts';

const fingerprintOf = (key: Buffer) => `SHA256:${createHash('sha256').update(key).digest('base64').replace(/=+$/, '')}`;

function lists(hosts: string, name: string): boolean {
  const [, salt, hash] = /^\|1\|(.+)\|(.+)$/.exec(hosts) ?? [];
  if (!salt) return glob(hosts.toLowerCase().split(','), name);
  return createHmac('sha1', Buffer.from(salt, 'base64')).update(name).digest('base64') === hash;
}

/** What known_hosts, and the keys that the person accepted, say about one server. */
export class HostKeys {
  /** The types of its known keys. A server has several keys, so it is asked for one of these first. */
  readonly types: string[] = [];
  readonly #name: string;
  readonly #accepted: string[];
  readonly #trusted: string[] = [];
  readonly #revoked: string[] = [];

  constructor({ keyName, knownHostsFiles }: Hop, accepted = '') {
    this.#name = keyName;
    this.#accepted = accepted
      .split(',')
      .map((entry) => entry.trim())
      .filter(Boolean);
    for (const entry of this.#accepted) {
      const [fingerprint = '', name = keyName] = entry.split(/\s+/).reverse();
      if (name === keyName) this.#trusted.push(fingerprint);
    }
    for (const file of knownHostsFiles.filter((path) => existsSync(path))) {
      for (const [, marker, hosts = '', type = '', key = ''] of readFileSync(file, 'utf8').matchAll(
        /^[ \t]*(?:(@\S+)[ \t]+)?([^#@\s]\S*)[ \t]+(\S+)[ \t]+(\S+)/gm,
      )) {
        if (marker === '@cert-authority' || !lists(hosts, keyName)) continue;
        (marker ? this.#revoked : this.#trusted).push(fingerprintOf(Buffer.from(key, 'base64')));
        if (!marker) this.types.push(type);
      }
    }
  }

  /** Why this key is not trusted, if it is not. Only a host with no known key can be accepted. */
  objection(key: Buffer): CandorError | undefined {
    const [host, fingerprint] = [this.#name, fingerprintOf(key)];
    if (this.#revoked.includes(fingerprint)) {
      return new CandorError('forbidden', `The key of the SSH host ${host} is marked as revoked: ${fingerprint}.`);
    }
    if (this.#trusted.includes(fingerprint)) return undefined;
    if (this.#trusted.length > 0) {
      return new CandorError('forbidden', `The key of the SSH host ${host} has changed, and is now ${fingerprint}.`, {
        hint: 'Someone may be intercepting the connection. If the change is expected, remove the old key from known_hosts or from this connection.',
      });
    }
    return new CandorError('configuration', `The SSH host ${host} is not known. Its key is ${fingerprint}.`, {
      hint: 'Edit the connection and press Test to trust it, or connect once with ssh.',
      unknownHost: { host, fingerprint, accepted: [...this.#accepted, `${host} ${fingerprint}`].join(',') },
    });
  }
}
