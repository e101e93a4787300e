import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { CandorError, describeError, type ErrorInfo } from '#shared/errors.ts';
import { freeBytes } from '../util/free-bytes.ts';
import { migrations } from './migrations.ts';

export type StoreDatabase = Database.Database;

function migrate(db: StoreDatabase, path: string): void {
  const format = () => Number(db.pragma('user_version', { simple: true }));
  if (format() > migrations.length) {
    throw new CandorError('configuration', `${path} was written by a newer version of Candor.`, {
      hint: 'Upgrade Candor, or set CANDOR_HOME to another folder.',
    });
  }
  db.pragma('journal_mode = WAL');
  db.pragma('synchronous = NORMAL');
  if (format() === migrations.length) return;
  // The format is read again under the write lock, because another process may be starting too.
  db.transaction(() => {
    for (const script of migrations.slice(format())) db.exec(script);
    db.pragma(`user_version = ${migrations.length}`);
  }).immediate();
}

/** Reads what every start needs, and the end of each table and index. The rest is left out, so that starting stays quick. */
function verify(db: StoreDatabase): void {
  for (const table of ['connections', 'secrets', 'settings', 'tabs']) db.prepare(`SELECT * FROM ${table}`).all();
  db.exec("SELECT process_id FROM audit_calls WHERE outcome = 'running'");
  const ends = db.prepare<[], string>(
    `SELECT format('SELECT max(%s) FROM %s', coalesce((SELECT name FROM pragma_index_info(tree.name)), 'rowid'), tbl_name)
     FROM sqlite_schema AS tree WHERE rootpage > 0 AND name <> 'audit_calls_running'`,
  );
  db.exec(ends.pluck().all().join(';'));
}

function open(path: string): StoreDatabase {
  // SQLite gives its side files the permissions of the main one. An existing file is left unopened here, because
  // closing any handle on it would drop this process's locks.
  if (!existsSync(path)) writeFileSync(path, '', { flag: 'a', mode: 0o600 });
  const db = new Database(path, { timeout: 10_000 });
  try {
    migrate(db, path);
    verify(db);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

const isDamage = (error: unknown) =>
  error instanceof Database.SqliteError && /^SQLITE_(CORRUPT|NOTADB)/.test(error.code);

/** The engines run in other processes, so an error from SQLite in this one is never about the person's database. */
export function describeStoreError(error: unknown): ErrorInfo | undefined {
  if (!(error instanceof Database.SqliteError)) return undefined;
  return {
    code: 'configuration',
    message: `Candor's own store cannot be used: ${error.message}.`,
    hint: isDamage(error)
      ? 'Your databases are not affected. To start with an empty store, quit and move candor.db out of the data folder.'
      : 'Check the data folder and the free space on its disk.',
  };
}

function setAside(path: string): ErrorInfo {
  const aside = `${path}.damaged-${new Date().toISOString().replaceAll(':', '-')}`;
  for (const suffix of ['-wal', '-shm', '']) if (existsSync(path + suffix)) renameSync(path + suffix, aside + suffix);
  return {
    code: 'configuration',
    message: "Candor's own store was damaged, so it started with an empty one.",
    hint: `The damaged file is kept as ${aside}. Your databases were not touched.`,
  };
}

export function openDatabase(home: string): { db: StoreDatabase; problem?: ErrorInfo } {
  const path = join(home, 'candor.db');
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    return { db: open(path) };
  } catch (error) {
    if (error instanceof CandorError) throw error;
    if (!isDamage(error)) {
      // SQLite calls it an I/O error when there is no room for its side files.
      const isFull = existsSync(home) && freeBytes(home) < 1024 * 1024;
      const cause = isFull ? 'the disk is full.' : describeError(error).message;
      throw new CandorError('configuration', `${path} cannot be opened: ${cause}`, {
        hint: 'Check the folder and the free disk space, or set CANDOR_HOME to another folder.',
      });
    }
    const problem = setAside(path);
    return { db: open(path), problem };
  }
}
