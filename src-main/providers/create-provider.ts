import type { Address, Secrets } from '#shared/connection.ts';
import type { BaseDatabaseProvider } from './provider.ts';
import type { LaunchChild } from './worker-process.ts';

/** Each engine's driver is loaded when it is first needed. */
export async function createProvider(
  address: Address,
  secrets: Secrets,
  launch: LaunchChild,
): Promise<BaseDatabaseProvider> {
  switch (address.engine) {
    case 'postgres':
      return new (await import('./postgres/provider.ts')).PostgresProvider(address, secrets);
    case 'mongodb':
      return new (await import('./mongodb/provider.ts')).MongoProvider(address, secrets);
    case 'sqlite':
      return new (await import('./sqlite/provider.ts')).SqliteProvider(address, launch);
    case 'duckdb':
      return new (await import('./duckdb/provider.ts')).DuckDbProvider(address, launch);
  }
}
