import type { Address, Connection, Secrets } from '#shared/connection.ts';
import { CandorError } from '#shared/errors.ts';
import type { Target } from '../calls/operation.ts';
import type { StoreDatabase } from './database.ts';
import type { SecretStore } from './secrets.ts';

/** Who a secret would be sent to. */
function recipient(address: Address): string {
  if ('path' in address) return address.path;
  const server = address.engine === 'postgres' ? [address.host, address.port] : [address.hosts, Boolean(address.srv)];
  return JSON.stringify([address.engine, server, address.user, address.ssh?.host, address.ssh?.port]);
}

export class Connections {
  readonly #db: StoreDatabase;
  readonly #secrets: SecretStore;

  constructor(db: StoreDatabase, secrets: SecretStore) {
    this.#db = db;
    this.#secrets = secrets;
  }

  list(): Connection[] {
    const definitions = this.#db.prepare<[], string>('SELECT definition FROM connections ORDER BY rowid').pluck().all();
    return definitions.map((definition) => JSON.parse(definition) as Connection);
  }

  find(id: string): Connection | undefined {
    const definition = this.#db
      .prepare<[string], string>('SELECT definition FROM connections WHERE id = ?')
      .pluck()
      .get(id);
    return definition === undefined ? undefined : (JSON.parse(definition) as Connection);
  }

  target(id: string): Target {
    const connection = this.find(id);
    if (!connection)
      throw new CandorError('invalid_argument', 'This connection has been removed.', { hint: 'Choose another one.' });
    return { ...connection, secrets: JSON.parse(this.#secrets.get(`connection:${id}`) ?? '{}') as Secrets };
  }

  /** An edited connection keeps its stored secrets only while they would go to the same server and user. */
  withSecrets(connection: Connection, secrets: Secrets): Target {
    const saved = this.find(connection.id);
    const kept =
      saved && recipient(saved.address) === recipient(connection.address) ? this.target(saved.id).secrets : {};
    const given = Object.entries(secrets).filter(([, secret]) => secret !== undefined);
    return { ...connection, secrets: { ...kept, ...Object.fromEntries(given) } };
  }

  save({ secrets, ...connection }: Target): Connection {
    this.#db.transaction(() => {
      this.#db
        .prepare('INSERT INTO connections VALUES (?, ?) ON CONFLICT DO UPDATE SET definition = excluded.definition')
        .run(connection.id, JSON.stringify(connection));
      this.#secrets.set(
        `connection:${connection.id}`,
        Object.keys(secrets).length > 0 ? JSON.stringify(secrets) : undefined,
      );
    })();
    return connection;
  }

  remove(id: string): void {
    this.#secrets.set(`connection:${id}`, undefined);
    this.#db.prepare('DELETE FROM connections WHERE id = ?').run(id);
  }
}
