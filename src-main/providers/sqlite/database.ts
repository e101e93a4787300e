import { statSync } from 'node:fs';
import Database from 'better-sqlite3';
import { CandorError, describeError } from '#shared/errors.ts';
import { translateError } from './errors.ts';

export type Db = Database.Database;

const lockWaitMs = 5000;

function connect(path: string, options: Database.Options): Db {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found?.isFile()) {
    throw new CandorError('unavailable', found ? `${path} is not a file.` : `There is no file at ${path}.`, {
      hint: 'Check the path. Candor never creates a database by opening it.',
    });
  }
  try {
    return new Database(path, { fileMustExist: true, timeout: lockWaitMs, ...options });
  } catch (error) {
    throw new CandorError('unavailable', `${path} cannot be opened: ${describeError(error).message}.`, {
      hint: 'Check the permissions of the file and its folder.',
    });
  }
}

/** Opening reads nothing, so the header is read to learn whether this is a database at all. */
function open(path: string, options: Database.Options): Db {
  const db = connect(path, options);
  try {
    db.pragma('schema_version');
    return db;
  } catch (error) {
    db.close();
    throw translateError(error, path);
  }
}

export const openForWriting = (path: string) => open(path, {});

/** Always a new connection: a kept one would hold a stale schema, and keep a WAL from being folded into its file. */
export function openReadOnly(path: string, timeout = lockWaitMs): Db & Disposable {
  let db: Db;
  try {
    db = open(path, { readonly: true, timeout });
  } catch (error) {
    // A writer that was ended left its journal, and only a connection that may write can roll that back.
    if (describeError(error).engineCode !== 'SQLITE_READONLY_ROLLBACK') throw error;
    open(path, { timeout }).close();
    db = open(path, { readonly: true, timeout });
  }
  db.pragma('query_only = ON');
  return Object.assign(db, { [Symbol.dispose]: () => void db.close() });
}

/** Reads the catalogue as of one moment. */
export function inspect<Result>(path: string, read: (db: Db) => Result): Result {
  using db = openReadOnly(path);
  try {
    return db.transaction(read)(db);
  } catch (error) {
    throw translateError(error, path);
  }
}
