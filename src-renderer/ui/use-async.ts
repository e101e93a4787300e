import { type DependencyList, useEffect, useState } from 'react';
import type { ErrorInfo } from '#shared/errors.ts';
import { errorOf } from '../api.ts';

interface Loaded<Value> {
  value?: Value;
  error?: ErrorInfo;
  loading: boolean;
}

/** Loads again when `dependencies` change, keeping the last value meanwhile. An overtaken load is aborted. */
export function useAsync<Value>(load: (signal: AbortSignal) => Promise<Value>, dependencies: DependencyList) {
  const [state, setState] = useState<Loaded<Value>>({ loading: true });
  const [round, setRound] = useState(0);
  useEffect(() => {
    const controller = new AbortController();
    const settle = (next: Loaded<Value>) => controller.signal.aborted || setState(next);
    // oxlint-disable-next-line react/set-state-in-effect
    setState(({ value }) => ({ value, loading: true }));
    load(controller.signal).then(
      (value) => settle({ value, loading: false }),
      (error: unknown) => settle({ error: errorOf(error), loading: false }),
    );
    return () => controller.abort();
    // oxlint-disable-next-line react-hooks/exhaustive-deps
  }, [...dependencies, round]);
  return { ...state, reload: () => setRound((count) => count + 1) };
}

/** The state of work that a button starts. `start` never rejects: a failure lands in `error`. */
export function useTask() {
  const [state, setState] = useState<{ pending: boolean; error?: ErrorInfo }>({ pending: false });
  function start(work: () => Promise<unknown>): void {
    setState({ pending: true });
    work().then(
      () => setState({ pending: false }),
      (error: unknown) => setState({ pending: false, error: errorOf(error) }),
    );
  }
  return { ...state, start };
}
