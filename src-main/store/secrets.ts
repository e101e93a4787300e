import type { StoreDatabase } from './database.ts';

/** Encryption under a key that the operating system keeps. */
export interface Keychain {
  encrypt(text: string): Buffer;
  decrypt(ciphertext: Buffer): string;
}

/** Secrets by key. Without a keychain they are never written, and last as long as the process. */
export class SecretStore {
  readonly #db: StoreDatabase;
  readonly #keychain?: Keychain;
  readonly #known = new Map<string, string>();

  constructor(db: StoreDatabase, keychain?: Keychain) {
    this.#db = db;
    this.#keychain = keychain;
  }

  get persistent(): boolean {
    return this.#keychain !== undefined;
  }

  get(key: string): string | undefined {
    if (this.#known.has(key) || !this.#keychain) return this.#known.get(key);
    const ciphertext = this.#db
      .prepare<[string], Buffer>('SELECT ciphertext FROM secrets WHERE key = ?')
      .pluck()
      .get(key);
    try {
      if (ciphertext) this.#known.set(key, this.#keychain.decrypt(ciphertext));
    } catch {
      // Encrypted under another keychain: the person is asked again.
    }
    return this.#known.get(key);
  }

  /** Undefined forgets the secret. */
  set(key: string, secret: string | undefined): void {
    if (secret === undefined) this.#known.delete(key);
    else this.#known.set(key, secret);
    if (secret === undefined || !this.#keychain) this.#db.prepare('DELETE FROM secrets WHERE key = ?').run(key);
    else this.#db.prepare('REPLACE INTO secrets VALUES (?, ?)').run(key, this.#keychain.encrypt(secret));
  }
}
