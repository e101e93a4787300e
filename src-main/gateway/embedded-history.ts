import type { Store } from '../store/store.ts';
import type { History } from './tool.ts';

export function embeddedHistory({ audit }: Store): History {
  return async (query) => {
    const rows = await audit.search({ ...query, mode: 'gateway', withStatement: true });
    return rows.map(({ request_id, sql, reason, occurred_at, elapsed_ms, row_count, outcome }) => {
      return { request_id, sql, reason, occurred_at, elapsed_ms, row_count, outcome };
    });
  };
}
