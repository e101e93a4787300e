import { create } from 'zustand';
import type { Arrangement } from '#shared/arrangement.ts';
import type { GridHandle } from '../grid/props.ts';

/** What the person has chosen in a tab's pane. It holds for one run. */
export interface PaneState {
  runId?: number;
  /** A statement by its index, or the list of them all. */
  shown?: number | 'log';
  /** `table`, `tree` or the id of another feature's view. */
  view?: string;
  /** By result. */
  arrangements?: Record<string, Arrangement | undefined>;
}

const usePanes = create<Record<string, PaneState | undefined>>(() => ({}));
const untouched: PaneState = {};

export function usePane(tabId: string, runId: number | undefined): PaneState {
  return usePanes((panes) => (panes[tabId]?.runId === runId ? panes[tabId] : undefined) ?? untouched);
}

export function changePane(tabId: string, runId: number | undefined, change: PaneState): void {
  usePanes.setState(({ [tabId]: pane }) => ({ [tabId]: { ...(pane?.runId === runId && pane), ...change, runId } }));
}

export const forgetPane = (tabId: string): void => usePanes.setState({ [tabId]: undefined });

/** The controls of the pane on screen, for commands. */
export const paneControls = {
  grid: { current: null as GridHandle | null },
  search: { current: null as HTMLInputElement | null },
  body: { current: null as HTMLElement | null },
};
