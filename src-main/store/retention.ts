import { setImmediate } from 'node:timers/promises';
import { type Retention, retentionSchema } from '#shared/rpc/app.ts';
import type { Store } from './store.ts';

const defaults: Retention = { auditDays: 365, historyDays: 365, runDays: 90 };
const dayMs = 24 * 60 * 60 * 1000;

export function retentionOf({ settings }: Store): Retention {
  return retentionSchema.safeParse(settings.get('retention')).data ?? defaults;
}

/** Deletes what has outlived its retention, oldest first and a little at a time. */
export async function prune(store: Store, now = Date.now()): Promise<void> {
  const { auditDays, historyDays, runDays } = retentionOf(store);
  const logs = [
    ['audit_calls', 'occurred_at', auditDays],
    ['history', 'ran_at', historyDays],
    ['runs', 'started_at', runDays],
  ] as const;
  for (const [table, time, days] of logs) {
    const cutoff = new Date(Math.max(0, now - days * dayMs)).toISOString();
    const sql = `DELETE FROM ${table} WHERE rowid IN (SELECT rowid FROM ${table} ORDER BY rowid LIMIT 2000) AND ${time} < ?`;
    while (store.db.open && store.db.prepare(sql).run(cutoff).changes > 0) await setImmediate();
  }
}
