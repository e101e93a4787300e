import { create } from 'zustand';
import type { Startup } from '#shared/rpc/app.ts';
import type { Tab } from '#shared/rpc/tabs.ts';
import { api } from '../api.ts';
import { attempt } from '../ui/index.ts';

export type Json = Exclude<Tab['state'], undefined>;

export const useApp = create<Pick<Startup, 'host' | 'version' | 'keychain' | 'preferences'>>(() => ({
  host: 'electron',
  version: '',
  keychain: false,
  preferences: {},
}));

/** A stored preference of another type than `fallback` is passed over. */
function orFallback<Value extends Json>(stored: unknown, fallback: Value): Value {
  return typeof stored === typeof fallback ? (stored as Value) : fallback;
}

export function preference<Value extends Json>(key: string, fallback: Value): Value {
  return orFallback(useApp.getState().preferences[key], fallback);
}

export function usePreference<Value extends Json>(key: string, fallback: Value): Value {
  const stored = useApp(({ preferences }) => preferences[key]);
  return orFallback(stored, fallback);
}

export function setPreference(key: string, value: Json): void {
  if (useApp.getState().preferences[key] === value) return;
  useApp.setState(({ preferences }) => ({ preferences: { ...preferences, [key]: value } }));
  attempt(() => api.app.setPreference({ key, value }));
}

export type Pane = 'sidebar' | 'rail';

export const showPane = (pane: Pane): void => setPreference(`${pane}.hidden`, false);
export const togglePane = (pane: Pane): void => setPreference(`${pane}.hidden`, !preference(`${pane}.hidden`, false));
export const usePaneShown = (pane: Pane): boolean => !usePreference(`${pane}.hidden`, false);
