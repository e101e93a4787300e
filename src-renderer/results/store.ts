import { create } from 'zustand';
import type { ErrorInfo } from '#shared/errors.ts';
import type { Cell, TransactionState } from '#shared/result.ts';
import type { GridCell, RunEvent, StatementRun } from '#shared/statement-run.ts';
import type { Span } from '#shared/verdict.ts';
import { api, errorOf } from '../api.ts';

export interface TabRequest {
  tabId: string;
  connectionId: string;
  text: string;
  /** Where `text` starts in the editor. Absent if it did not come from there. */
  offset?: number;
  parameters?: Record<string, Cell>;
}

export interface TabRun extends TabRequest {
  /** Differs for every run. */
  id: number;
  /** The engine is at work. False while a result is paused. */
  running: boolean;
  cancelling: boolean;
  /** By `performance.now()`. */
  startedAt: number;
  total: number;
  statements: StatementRun[];
  firstRows?: { resultId: string; rows: GridCell[][] };
  /** Why the run stopped. `span` is the failed statement and `position` the fault, both as offsets in the editor. */
  failure?: { error: ErrorInfo; span?: Span; position?: number };
}

export type Confirmation = Extract<RunEvent, { type: 'confirmation-required' }>;

interface ResultsState {
  runs: Record<string, TabRun | undefined>;
  transactions: Record<string, TransactionState | undefined>;
  gate?: { request: TabRequest; confirmation: Confirmation };
}

export const useResults = create<ResultsState>(() => ({ runs: {}, transactions: {} }));

export function useTabRun(tabId: string): TabRun | undefined {
  return useResults((state) => state.runs[tabId]);
}

let lastRunId = 0;

export async function runInTab(request: TabRequest): Promise<void> {
  const { tabId, connectionId, text, parameters } = request;
  const run: TabRun = {
    ...request,
    id: ++lastRunId,
    running: true,
    cancelling: false,
    startedAt: performance.now(),
    total: 0,
    statements: [],
  };
  const publish = () => useResults.setState(({ runs }) => ({ runs: { ...runs, [tabId]: { ...run } } }));
  try {
    for await (const event of await api.editor.run({ tabId, connectionId, text, parameters })) {
      if (event.type === 'progress') for (const changed of event.statements) run.statements[changed.index] = changed;
      publish();
    }
  } catch (error) {
    run.failure = { error: errorOf(error) };
  }
  run.running = false;
  publish();
}

export async function cancelTab(tabId: string): Promise<void> {
  await api.editor.cancel({ tabId });
}
