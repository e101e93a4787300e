import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'better-sqlite3';
import { writeCatalogue, type Insert } from './catalogue.ts';
import { seededRandom } from './random.ts';
import { writeSales } from './sales.ts';
import { indexesAndViews, tables } from './schema.ts';

function inserter(db: Database.Database): Insert {
  const statements: Record<string, Database.Statement> = {};
  return (table, ...values) => {
    statements[table] ??= db.prepare(`INSERT INTO ${table} VALUES (${values.map(() => '?').join(', ')})`);
    statements[table].run(...values);
  };
}

function buildShop(): Buffer {
  const db = new Database(':memory:');
  try {
    // An order is written after its lines, once its total is known.
    db.pragma('foreign_keys = OFF');
    db.transaction(() => {
      db.exec(tables);
      const insert = inserter(db);
      const random = seededRandom(20230101);
      writeSales(insert, random, writeCatalogue(insert, random));
      db.exec(indexesAndViews);
    })();
    return db.serialize();
  } finally {
    db.close();
  }
}

/** Writes the invented shop database, the same every time. The file appears whole or not at all. */
export function createSample(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${randomUUID()}`;
  try {
    writeFileSync(draft, buildShop(), { flush: true, mode: 0o600 });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
