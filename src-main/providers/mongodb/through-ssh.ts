import { isIP } from 'node:net';
import { checkServerIdentity } from 'node:tls';
import type { MongoClientOptions } from 'mongodb';
import { splitHost } from '#shared/connection-string/url.ts';
import type { AddressOf, SshAddress } from '#shared/connection.ts';
import { CandorError } from '#shared/errors.ts';
import { Tunnel } from '../tunnel/tunnel.ts';

/** A tunnel reaches one server, so the driver must not go looking for the other members of its replica set. */
export function tunnelTo({ srv, hosts, options = {} }: AddressOf<'mongodb'>, ssh: SshAddress, secret?: string) {
  if (srv || hosts.length > 1) {
    throw new CandorError(
      'configuration',
      'An SSH tunnel reaches one MongoDB server, and this address names several.',
      {
        hint: 'Give the host and port of one member: the primary, if you want to write.',
      },
    );
  }
  const { host, port = 27_017 } = splitHost(hosts.join());
  const anyName = Object.entries(options).some((option) =>
    /^tls(Insecure|AllowInvalidHostnames),true$/i.test(option.join()),
  );
  const clientOptions: MongoClientOptions = {
    directConnection: true,
    ...(!isIP(host) && { servername: host }),
    ...(!anyName && { checkServerIdentity: (_, certificate) => checkServerIdentity(host, certificate) }),
  };
  return { tunnel: new Tunnel(ssh, secret, { host, port }), clientOptions };
}
