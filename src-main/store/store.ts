import { EmbeddedAuditTrail } from './audit.ts';
import { Connections } from './connections.ts';
import { openDatabase } from './database.ts';
import { Library } from './library.ts';
import { Runs } from './runs.ts';
import { type Keychain, SecretStore } from './secrets.ts';
import { Settings } from './settings.ts';
import { Tabs } from './tabs.ts';

export type Store = ReturnType<typeof openStore>;

/** Candor's own SQLite file. The window, the command line and the gateway may have it open at once. */
export function openStore(home: string, keychain?: Keychain) {
  const { db, problem } = openDatabase(home);
  const secrets = new SecretStore(db, keychain);
  return {
    db,
    /** Present when a damaged store was set aside. */
    problem,
    secrets,
    audit: new EmbeddedAuditTrail(db),
    connections: new Connections(db, secrets),
    library: new Library(db),
    runs: new Runs(db),
    settings: new Settings(db),
    tabs: new Tabs(db),
  };
}
