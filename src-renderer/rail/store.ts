import { create } from 'zustand';
import type { AgentEvent, AgentMode } from '#shared/agent-events.ts';
import type { ErrorInfo } from '#shared/errors.ts';
import type { AgentSettings } from '#shared/rpc/agent.ts';
import { api, errorOf } from '../api.ts';
import { showPane } from '../app/store.ts';
import { activeConnection, setActiveConnection } from '../connections/store.ts';
import { toast } from '../ui/index.ts';
import { advance, awaitsConsent, newRun, type Question, replay, type Run } from './run.ts';

/** What the rail shows for one connection. */
export interface Thread {
  conversationId?: string;
  runs: Run[];
  /** Present while the last run is going. `since` is by `performance.now()`. */
  live?: { since: number; controller: AbortController };
  /** Shown in place of the conversation: the stored ones, or the check of a statement of the person's own. */
  aside?: 'conversations' | { statement: string };
  mode: AgentMode;
  /** The question being typed. */
  text: string;
}

interface RailState {
  settings?: AgentSettings;
  settingsError?: ErrorInfo;
  threads: Record<string, Thread>;
  /** The composer is to take the focus once it is on screen. */
  wantsFocus?: boolean;
}

const emptyThread: Thread = { runs: [], mode: 'plan', text: '' };

export const useRail = create<RailState>(() => ({ threads: {} }));
export const useThread = (connectionId: string) => useRail(({ threads }) => threads[connectionId] ?? emptyThread);
export const threadOf = (connectionId: string) => useRail.getState().threads[connectionId] ?? emptyThread;
export const hasModel = () => useRail.getState().settings?.model !== undefined;

export function updateThread(connectionId: string, changes: Partial<Thread>): void {
  useRail.setState(({ threads }) => ({
    threads: { ...threads, [connectionId]: { ...threadOf(connectionId), ...changes } },
  }));
}

export const putSettings = (settings: AgentSettings) => useRail.setState({ settings, settingsError: undefined });

export function loadSettings(): void {
  api.agent.settings().then(putSettings, (error: unknown) => useRail.setState({ settingsError: errorOf(error) }));
}

function reveal(connectionId: string) {
  setActiveConnection(connectionId);
  showPane('rail');
}

export function focusComposer(): void {
  showPane('rail');
  updateThread(activeConnection()?.id ?? '', { aside: undefined });
  useRail.setState({ wantsFocus: true });
}

export function checkStatement(connectionId: string, statement: string): void {
  reveal(connectionId);
  updateThread(connectionId, { aside: { statement } });
}

/** Adds a run to the conversation on screen. It never rejects: a failure is the run's ending. */
export async function ask(connectionId: string, asked: Question): Promise<void> {
  const { runs: shown, conversationId, live: going } = threadOf(connectionId);
  if (going) return;
  const runs = shown.filter((earlier) => !awaitsConsent(earlier));
  const controller = new AbortController();
  let run = newRun(asked);
  const live = { since: performance.now(), controller };
  updateThread(connectionId, { runs: [...runs, run], live, mode: asked.mode, aside: undefined });

  function take(event: AgentEvent) {
    run = advance(run, event);
    updateThread(connectionId, {
      runs: [...runs, run],
      conversationId: run.started?.conversationId ?? conversationId,
      live: run.ending ? undefined : live,
    });
  }

  const { signal } = controller;
  let error: ErrorInfo | undefined;
  try {
    for await (const event of await api.agent.run({ ...asked, connectionId, conversationId }, { signal })) take(event);
  } catch (thrown) {
    error = errorOf(thrown);
  }
  if (run.ending) return;
  if (signal.aborted) take({ type: 'run-finished', reason: 'stopped', answered: false });
  else take({ type: 'run-finished', reason: error ? 'failed' : 'interrupted', answered: false, error });
}

export async function askAgain(connectionId: string, mode: AgentMode): Promise<void> {
  const last = threadOf(connectionId).runs.at(-1);
  if (last) await ask(connectionId, { ...last.asked, mode });
}

export function newConversation(connectionId: string): void {
  updateThread(connectionId, { runs: [], conversationId: undefined, aside: undefined });
}

/** A one-click start, in a conversation of its own. */
export async function start(connectionId: string, asked: Question): Promise<void> {
  reveal(connectionId);
  if (threadOf(connectionId).live) return toast('A run is going on this connection. Stop it first.');
  newConversation(connectionId);
  await ask(connectionId, asked);
}

export async function stop(connectionId: string): Promise<void> {
  const { runs, live } = threadOf(connectionId);
  const runId = runs.at(-1)?.started?.runId;
  if (runId) await api.agent.stop({ runId });
  else live?.controller.abort();
}

export async function openConversation(connectionId: string, id: string): Promise<void> {
  const runs = replay(await api.agent.conversation({ id }));
  if (threadOf(connectionId).live) return;
  updateThread(connectionId, { runs, conversationId: id, aside: undefined, mode: runs.at(-1)?.asked.mode ?? 'plan' });
}
