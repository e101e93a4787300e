import type { Address } from '#shared/connection.ts';

/** Where a connection leads, in one line. */
export function describeAddress(address: Address): string {
  if ('path' in address) return address.path;
  const hosts = address.engine === 'postgres' ? `${address.host}:${address.port}` : address.hosts.join(',');
  return `${address.user ? `${address.user}@` : ''}${hosts}/${address.database}${address.ssh ? ` via ${address.ssh.host}` : ''}`;
}
