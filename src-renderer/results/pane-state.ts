import { create } from 'zustand';
import type { Arrangement } from '#shared/arrangement.ts';
import type { GridHandle } from '../grid/props.ts';
import type { ShownResult } from './shown-result.ts';

/** What the person has chosen in a tab's pane. All but `view` holds for one run. */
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

const forRun = (pane: PaneState | undefined, runId?: number): PaneState =>
  pane && pane.runId === runId ? pane : { view: pane?.view };

export function usePane(tabId: string, runId: number | undefined): PaneState {
  return forRun(
    usePanes((panes) => panes[tabId]),
    runId,
  );
}

export function changePane(tabId: string, runId: number, change: PaneState): void {
  usePanes.setState((panes) => ({ [tabId]: { ...forRun(panes[tabId], runId), ...change, runId } }));
}

/** The result last shown in each tab. */
export const keptResults = new Map<string, ShownResult>();

export function forgetPane(tabId: string): void {
  keptResults.delete(tabId);
  usePanes.setState({ [tabId]: undefined });
}

/** The controls of the pane on screen, for commands. */
export const paneControls = {
  grid: { current: null as GridHandle | null },
  search: { current: null as HTMLInputElement | null },
  body: { current: null as HTMLElement | null },
};

export const rowsOnScreen = () => paneControls.body.current?.querySelector<HTMLElement>('[role=grid], [role=tree]');
