import type { Engine } from '#shared/engine.ts';
import { createDatabase } from '../support/core.ts';

export const engines = ['sqlite', 'duckdb', 'postgres', 'mongodb'] as const;

export const envelope = (operation: string, parts = {}) =>
  JSON.stringify({ collection: 'ledger', operation, ...parts });

/** A table or collection with one entry, `first`. */
export const ledgerScript = (engine: Engine) =>
  engine === 'mongodb' ? entry(engine, 'first') : `CREATE TABLE ledger (mark text); ${entry(engine, 'first')}`;

export const createLedger = (engine: Engine) => createDatabase(engine, ledgerScript(engine));

export const entry = (engine: Engine, mark: string) =>
  engine === 'mongodb' ? envelope('insertOne', { document: { mark } }) : `INSERT INTO ledger VALUES ('${mark}')`;

export const readLedger = (engine: Engine) =>
  engine === 'mongodb' ? envelope('aggregate', { pipeline: [{ $project: { _id: 0 } }] }) : 'SELECT mark FROM ledger';

/** Takes ten minutes or more. */
export const endless = (engine: Engine) =>
  ({
    sqlite: 'WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up) SELECT count(*) AS endless FROM up',
    duckdb: 'SELECT max(hash(range)) AS endless FROM range(1e15::bigint)',
    postgres: 'SELECT pg_sleep(600) AS endless',
    mongodb: envelope('findOne', { filter: { $where: 'sleep(600000) || "endless"' } }),
  })[engine];

/** About 110 bytes a row. */
export function manyRows(engine: Engine, count: number) {
  const pad = 'x'.repeat(100);
  if (engine === 'mongodb') {
    const numbers = { $project: { _id: 0, n: { $range: [0, count] } } };
    return envelope('aggregate', { pipeline: [{ $limit: 1 }, numbers, { $unwind: '$n' }, { $set: { pad } }] });
  }
  return engine === 'sqlite'
    ? `WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up LIMIT ${count}) SELECT n, '${pad}' AS pad FROM up`
    : `SELECT n, '${pad}' AS pad FROM generate_series(1, ${count}) AS up (n)`;
}

export const emptyLedger = (engine: Engine) =>
  engine === 'mongodb' ? envelope('deleteMany', { filter: {} }) : 'DELETE FROM ledger';
