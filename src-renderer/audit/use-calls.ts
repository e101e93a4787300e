import { useEffect, useEffectEvent, useState } from 'react';
import type { AuditRow } from '#shared/audit.ts';
import type { ErrorInfo } from '#shared/errors.ts';
import type { AuditFilter } from '#shared/rpc/app.ts';
import { api, errorOf } from '../api.ts';

const pageSize = 200;
const refreshMs = 1000;

export type CallFilter = Omit<AuditFilter, 'beforeId' | 'limit'>;

interface Calls {
  /** The filter that these calls answer. */
  filter?: CallFilter;
  calls: AuditRow[];
  hasOlder?: boolean;
  error?: ErrorInfo;
}

const sameCalls = (a: AuditRow[], b: AuditRow[]) =>
  a.length === b.length && a.every(({ id, outcome }, i) => id === b[i]?.id && outcome === b[i].outcome);

/** The newest calls that match. The trail is polled while `live`, since other processes write to it too. */
export function useCalls(filter: CallFilter, live: boolean) {
  const [state, setState] = useState<Calls>({ calls: [] });
  const isCurrent = useEffectEvent(() => state.filter === filter);

  useEffect(() => {
    const controller = new AbortController();
    let timer: number | undefined;
    async function refresh() {
      const next = await api.app.audit({ ...filter, limit: pageSize }, { signal: controller.signal }).then(
        (calls): Calls => ({ filter, calls, hasOlder: calls.length === pageSize }),
        (error: unknown): Calls => ({ filter, calls: [], error: errorOf(error) }),
      );
      if (controller.signal.aborted) return;
      setState((old) =>
        old.filter === filter && !old.error && !next.error && sameCalls(old.calls, next.calls) ? old : next,
      );
      if (live) timer = window.setTimeout(() => void refresh(), refreshMs);
    }
    if (live || !isCurrent()) void refresh();
    return () => {
      controller.abort();
      clearTimeout(timer);
    };
  }, [filter, live]);

  async function loadOlder(): Promise<void> {
    const older = await api.app.audit({ ...state.filter, beforeId: state.calls.at(-1)?.id, limit: pageSize });
    setState((old) =>
      old === state ? { ...old, calls: [...old.calls, ...older], hasOlder: older.length === pageSize } : old,
    );
  }

  return { ...state, loadOlder };
}
