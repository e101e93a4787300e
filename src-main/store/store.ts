import { EmbeddedAuditTrail } from './audit.ts';
import { Connections } from './connections.ts';
import { openDatabase } from './database.ts';
import { Library } from './library.ts';
import { Runs } from './runs.ts';
import { type Keychain, SecretStore } from './secrets.ts';
import { Settings } from './settings.ts';
import { Tabs } from './tabs.ts';

export type Store = ReturnType<typeof openStore>;

/** The setting that keeps `problem` until a window has shown it, since a command or a gateway may come upon it first. */
export const untoldProblem = 'untold-problem';

/** Candor's own SQLite file. The window, the command line and the gateway may have it open at once. */
export function openStore(home: string, keychain?: Keychain) {
  const { db, problem } = openDatabase(home);
  const secrets = new SecretStore(db, keychain);
  const settings = new Settings(db);
  if (problem) settings.set(untoldProblem, problem);
  return {
    db,
    /** Present when this process set a damaged store aside. */
    problem,
    secrets,
    audit: new EmbeddedAuditTrail(db),
    connections: new Connections(db, secrets),
    library: new Library(db),
    runs: new Runs(db),
    settings,
    tabs: new Tabs(db),
  };
}
