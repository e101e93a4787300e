import { create } from 'zustand';
import type { ErrorInfo } from '#shared/errors.ts';
import type { Cell, TransactionState } from '#shared/result.ts';
import type { GridCell, RunEvent, StatementRun, TabTransaction } from '#shared/statement-run.ts';
import type { Span } from '#shared/verdict.ts';
import { api, errorOf } from '../api.ts';
import { askPassword, refreshSchema } from '../connections/store.ts';
import { attempt, toast } from '../ui/index.ts';
import { askBeforeLoss } from './ask-before-loss.tsx';

export interface TabRequest {
  tabId: string;
  connectionId: string;
  text: string;
  /** Where `text` starts in the editor. Absent if it did not come from there. */
  offset?: number;
  parameters?: Record<string, Cell>;
  /** Reads a long result to its end without pausing. */
  readAll?: boolean;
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
type Finished = Extract<RunEvent, { type: 'finished' }>;
type Progress = Extract<RunEvent, { type: 'progress' }>;

interface ResultsState {
  runs: Record<string, TabRun | undefined>;
  transactions: Record<string, TabTransaction | undefined>;
}

export const useResults = create<ResultsState>(() => ({ runs: {}, transactions: {} }));

export const useTabRun = (tabId?: string) => useResults(({ runs }) => runs[tabId ?? '']);
export const transactionOf = (tabId?: string) => useResults.getState().transactions[tabId ?? ''] ?? 'idle';

/** A quick statement goes straight from the old result to the new one, with no loading state drawn between. */
const loadingAfterMs = 120;
const stillRunning = 'A statement is still running in this tab. Cancel it, or open another tab.';

/** The latest run of each tab, which may not be on screen yet. */
const latest = new Map<string, TabRun>();
let lastRunId = 0;

export const isRunning = (tabId?: string): boolean => latest.get(tabId ?? '')?.running ?? false;

function publish(run: TabRun, transaction?: TransactionState): void {
  if (latest.get(run.tabId) !== run) return;
  useResults.setState(({ runs, transactions }) => ({
    runs: { ...runs, [run.tabId]: { ...run } },
    transactions: transaction ? { ...transactions, [run.tabId]: transaction } : transactions,
  }));
}

function failureOf({ offset }: TabRun, error: ErrorInfo, { start, end }: Span): TabRun['failure'] {
  if (offset === undefined) return { error };
  const position = error.position === undefined ? undefined : offset + start + error.position;
  return { error, span: { start: offset + start, end: offset + end }, position };
}

function absorb(run: TabRun, { total, statements, firstRows }: Progress): TabRun {
  run.total = total;
  run.firstRows = firstRows ?? run.firstRows;
  run.statements = [...run.statements];
  for (const changed of statements) run.statements[changed.index] = changed;
  const last = run.statements.at(-1);
  if (!run.running) run.startedAt = performance.now() - (last?.elapsedMs ?? 0);
  run.running = !last || last.state === 'running' || (last.state === 'done' && run.statements.length < total);
  if (last?.state === 'failed' && last.error) run.failure = failureOf(run, last.error, last);
  return run;
}

/** Tabs whose open transaction has changed the schema, which other sessions see only once it ends. */
const uncommittedSchemas = new Set<string>();

function noteSchema({ tabId, connectionId }: TabRun, { schemaChanged, transaction }: Finished): void {
  if (schemaChanged) uncommittedSchemas.add(tabId);
  if (transaction === 'idle' && uncommittedSchemas.delete(tabId)) void refreshSchema(connectionId);
}

/** Follows a run to its end. If it did not start, gives the reason and leaves the former result in place. */
async function follow(run: TabRun, confirmation?: string): Promise<Confirmation | 'busy' | undefined> {
  const { tabId, connectionId, text, parameters, readAll } = run;
  const loading = setTimeout(() => publish(run), loadingAfterMs);
  try {
    for await (const event of await api.editor.run({ tabId, connectionId, text, parameters, readAll, confirmation })) {
      clearTimeout(loading);
      if (event.type === 'confirmation-required') return event;
      if (event.type === 'finished') noteSchema(run, event);
      else publish(absorb(run, event), event.transaction);
    }
  } catch (thrown) {
    const error = errorOf(thrown);
    if (error.code === 'conflict') return 'busy';
    run.failure = error.position === undefined ? { error } : failureOf(run, error, { start: 0, end: text.length });
    publish(Object.assign(run, { running: false }));
  } finally {
    clearTimeout(loading);
  }
  return undefined;
}

function restore(tabId: string, previous: TabRun | undefined): void {
  if (!previous) return forgetRun(tabId);
  latest.set(tabId, previous);
  publish(previous);
}

/** Runs a statement or a script in a tab's session, asking for a confirmation or a password where one is needed. */
export async function runInTab(request: TabRequest, confirmation?: string): Promise<void> {
  const { tabId, connectionId } = request;
  if (isRunning(tabId)) return toast(stillRunning);
  const previous = latest.get(tabId);
  const run: TabRun = {
    ...request,
    id: ++lastRunId,
    running: true,
    cancelling: false,
    startedAt: performance.now(),
    total: 0,
    statements: [],
  };
  latest.set(tabId, run);
  const obstacle = await follow(run, confirmation);
  if (latest.get(tabId) !== run) return;

  if (obstacle) {
    restore(tabId, previous);
    if (obstacle === 'busy') return toast(stillRunning);
    const { askGate } = await import('./gate.tsx');
    if (await askGate(connectionId, obstacle)) await runInTab(request, obstacle.token);
  } else if (run.failure?.error.code === 'password_required' && run.statements.length <= 1) {
    if (await askPassword(connectionId, run.failure.error)) await runInTab(request);
  }
}

/** Stops the tab's statement without a question. */
export async function stopTab(tabId: string): Promise<void> {
  const stopped = api.editor.cancel({ tabId });
  const run = latest.get(tabId);
  if (run?.running) publish(Object.assign(run, { cancelling: true }));
  await stopped;
}

/** No engine lets a transaction go on after one of its statements is cancelled, so that is asked first. */
export async function cancelTab(tabId: string): Promise<void> {
  const run = latest.get(tabId);
  if (run?.running && transactionOf(tabId) === 'open') {
    const agreed = await askBeforeLoss({
      title: 'Cancel and lose the transaction?',
      description: 'Cancelling this statement also undoes everything else in the open transaction.',
      keep: 'Keep running',
      choices: ['Stop and lose it'],
    });
    if (!agreed || latest.get(tabId) !== run || !run.running) return;
  }
  await stopTab(tabId);
}

export function resumeResult(resultId: string, all: boolean): void {
  attempt(() => api.results.resume({ resultId, all }));
}

export function forgetRun(tabId: string): void {
  latest.delete(tabId);
  useResults.setState(({ runs: { [tabId]: _, ...runs } }) => ({ runs }));
}
