import { setImmediate } from 'node:timers/promises';
import type { StoreDatabase } from './database.ts';

const slice = 20_000;

/** A LIKE pattern, for `ESCAPE '\'`, that finds `text` anywhere. */
export const containing = (text: string) => `%${text.replaceAll(/[\\%_]/g, String.raw`\$&`)}%`;

export interface Search {
  table: 'audit_calls' | 'history';
  columns: string;
  /** Joined by AND. Their parameters are named, and come from `values`. */
  conditions: string[];
  values: Record<string, unknown>;
  beforeId?: number;
  limit: number;
}

/** Scans a log backwards a slice at a time, so that a search of millions of rows never holds up other work. */
export async function searchNewestFirst<Found>(db: StoreDatabase, search: Search): Promise<Found[]> {
  const { table, columns, conditions, values, limit } = search;
  const range = db
    .prepare<[], { low: number | null; high: number | null }>(
      `SELECT (SELECT min(id) FROM ${table}) AS low, (SELECT max(id) FROM ${table}) AS high`,
    )
    .get();
  const where = ['id < @before AND id >= @from', ...conditions].join(' AND ');
  const select = db.prepare<unknown[], Found>(
    `SELECT ${columns} FROM ${table} WHERE ${where} ORDER BY id DESC LIMIT @limit`,
  );
  const found: Found[] = [];
  let before = Math.min(search.beforeId ?? Infinity, (range?.high ?? 0) + 1);
  for (; before > (range?.low ?? Infinity); before -= slice) {
    found.push(...select.all({ ...values, before, from: before - slice, limit: limit - found.length }));
    if (found.length === limit) break;
    await setImmediate();
  }
  return found;
}
