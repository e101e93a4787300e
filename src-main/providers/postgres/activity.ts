import type { ServerActivity } from '#shared/query-plan.ts';
import { select, selectObjects } from './queries.ts';
import type { Wire } from './wire.ts';

/** The start time is part of the id, so that cancelling cannot hit a later statement of the same backend. */
const id = `pg_catalog.concat(pid, '@', extract(epoch FROM query_start))`;

export function listActivity(wire: Wire, signal: AbortSignal): Promise<ServerActivity[]> {
  return selectObjects(
    wire,
    `SELECT ${id} AS id, coalesce(usename, '') AS user, coalesce(datname, '') AS database, query AS statement,
       CASE WHEN wait_event_type = 'Lock' THEN pg_catalog.concat('blocked by ', pg_catalog.array_to_string(pg_blocking_pids(pid), ', '))
            ELSE state END AS state,
       greatest(0, round(extract(epoch FROM clock_timestamp() - query_start) * 1000)) AS "elapsedMs"
     FROM pg_stat_activity
     WHERE backend_type = 'client backend' AND state <> 'idle' AND pid <> pg_backend_pid()
     ORDER BY query_start`,
    [],
    signal,
  );
}

export async function cancelActivity(wire: Wire, activity: string, signal: AbortSignal): Promise<boolean> {
  const query = `SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE ${id} = $1 AND state = 'active'`;
  const [signalled] = await select(wire, query, [activity], signal);
  return signalled?.[0] === 't';
}

export async function listDatabases(wire: Wire, signal: AbortSignal): Promise<string[]> {
  const query = `SELECT datname FROM pg_database
    WHERE datallowconn AND NOT datistemplate AND has_database_privilege(oid, 'CONNECT') ORDER BY 1`;
  return (await select<[string]>(wire, query, [], signal)).flat();
}
