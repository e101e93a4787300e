import type { Address, AddressOf } from '#shared/connection.ts';
import type { Engine } from '#shared/engine.ts';

export type ServerAddress = AddressOf<'postgres' | 'mongodb'>;

export const blankAddresses: { [E in Engine]: AddressOf<E> } = {
  postgres: {
    engine: 'postgres',
    host: 'localhost',
    port: 5432,
    database: 'postgres',
    user: 'postgres',
    sslMode: 'prefer',
  },
  mongodb: { engine: 'mongodb', hosts: ['localhost:27017'], database: 'test' },
  sqlite: { engine: 'sqlite', path: '' },
  duckdb: { engine: 'duckdb', path: '' },
};

export function defaultName(address: Address): string {
  if ('path' in address) return address.path.split(/[/\\]/).at(-1) ?? '';
  return `${address.database} on ${address.engine === 'postgres' ? address.host : address.hosts[0]}`;
}

/** Drops the spaces that come with a pasted host name or path. */
export function tidy(address: Address): Address {
  if ('path' in address) return { ...address, path: address.path.trim() };
  const ssh = address.ssh && { ...address.ssh, host: address.ssh.host.trim() };
  if (address.engine === 'postgres') return { ...address, ssh, host: address.host.trim() };
  return { ...address, ssh, hosts: address.hosts.map((host) => host.trim()).filter(Boolean) };
}

const isPort = (port: number) => Number.isInteger(port) && port >= 1 && port <= 65_535;

/** The first thing that keeps a tidied address from being tried. */
export function problemOf(address: Address): string | undefined {
  if ('path' in address) return address.path ? undefined : 'Choose a file.';
  const { ssh } = address;
  const isPostgres = address.engine === 'postgres';
  if (isPostgres ? !address.host : address.hosts.length === 0) return 'Enter the host.';
  if (isPostgres && !isPort(address.port)) return 'The port is a number from 1 to 65535.';
  if (isPostgres && !address.user) return 'Enter the user.';
  if (!address.database) return 'Enter the database.';
  if (ssh && !ssh.host) return 'Enter the SSH host.';
  if (ssh?.port !== undefined && !isPort(ssh.port)) return 'The SSH port is a number from 1 to 65535.';
  return undefined;
}

/** Sets one option of a server's address, or with no value takes it out. */
export function withOption<A extends ServerAddress>(address: A, key: string, value: string | undefined): A {
  const { [key]: _old, ...others } = address.options ?? {};
  const options = value ? { ...others, [key]: value } : others;
  return { ...address, options: Object.keys(options).length > 0 ? options : undefined };
}
