import type { StoreDatabase } from './database.ts';

/** JSON values by key. */
export class Settings {
  readonly #db: StoreDatabase;

  constructor(db: StoreDatabase) {
    this.#db = db;
  }

  get(key: string): unknown {
    const value = this.#db.prepare<[string], string>('SELECT value FROM settings WHERE key = ?').pluck().get(key);
    return value === undefined ? undefined : JSON.parse(value);
  }

  /** Undefined removes the key. */
  set(key: string, value: unknown): void {
    if (value === undefined) this.#db.prepare('DELETE FROM settings WHERE key = ?').run(key);
    else this.#db.prepare('REPLACE INTO settings VALUES (?, ?)').run(key, JSON.stringify(value));
  }

  /** The settings whose keys start with `prefix`, keyed without it. */
  under(prefix: string): Record<string, unknown> {
    const rows = this.#db
      .prepare<[string], { key: string; value: string }>('SELECT key, value FROM settings WHERE instr(key, ?) = 1')
      .all(prefix);
    return Object.fromEntries(rows.map(({ key, value }) => [key.slice(prefix.length), JSON.parse(value)]));
  }
}
