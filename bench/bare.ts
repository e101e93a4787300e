import { DuckDBInstance } from '@duckdb/node-api';
import Database from 'better-sqlite3';
import { MongoClient } from 'mongodb';
import { onPostgres } from './data.ts';

/** Connects and reads a whole table with the driver alone, in its default way. */
export const bareRead = {
  postgres: (url, table) => onPostgres(url, `SELECT * FROM ${table}`),
  sqlite(path, table) {
    const db = new Database(path, { readonly: true });
    db.prepare(`SELECT * FROM ${table}`).raw().all();
    db.close();
  },
  async duckdb(path, table) {
    const instance = await DuckDBInstance.create(path, { access_mode: 'READ_ONLY' });
    const connection = await instance.connect();
    (await connection.runAndReadAll(`SELECT * FROM ${table}`)).getRows();
    connection.closeSync();
    instance.closeSync();
  },
  async mongodb(url, table) {
    await using client = new MongoClient(url);
    await client.db().collection(table).find().toArray();
  },
};

export const wholeTable = (engine, table) =>
  engine === 'mongodb'
    ? JSON.stringify({ collection: table, operation: 'aggregate', pipeline: [] })
    : `SELECT * FROM ${table}`;

/** Runs text in a tab through the window's calls, reads every row, and gives the last result. */
export async function runInTab(api, connectionId, text) {
  let last;
  for await (const event of await api.editor.run({ tabId: 'bench', connectionId, text })) {
    if (event.type === 'confirmation-required') throw new Error('The gate asked.');
    last = event.statements?.at(-1) ?? last;
    if (last?.error) throw new Error(last.error.message);
    if (last?.state === 'paused') await api.results.resume({ resultId: last.result.id, all: true });
  }
  return last.result;
}
