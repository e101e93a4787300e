import { create } from 'zustand';
import type { ErrorInfo } from '#shared/errors.ts';
import type { QueryPlan } from '#shared/query-plan.ts';
import { api, errorOf } from '../api.ts';
import type { StatementTarget } from '../app/feature.ts';
import { withPassword } from '../connections/store.ts';
import { openTab, tabById, updateTab } from '../tabs/store.ts';

interface PlanState {
  plan?: QueryPlan;
  error?: ErrorInfo;
  pending?: { analyze: boolean; controller: AbortController };
}

/** By tab. A restored tab has no entry, and asks the database for nothing until the person does. */
export const usePlans = create<Record<string, PlanState | undefined>>(() => ({}));

export function stopPlan(tabId: string): void {
  const { plan, pending } = usePlans.getState()[tabId] ?? {};
  pending?.controller.abort();
  usePlans.setState({ [tabId]: { plan } });
}

export function forgetPlan(tabId: string): void {
  usePlans.getState()[tabId]?.pending?.controller.abort();
  usePlans.setState(({ [tabId]: _forgotten, ...others }) => others, true);
}

/** A plan tab's state is its statement. `analyze` executes it. */
export async function loadPlan(tabId: string, analyze: boolean): Promise<void> {
  const { connectionId = '', state: statement } = tabById(tabId) ?? {};
  if (typeof statement !== 'string') return;
  stopPlan(tabId);
  const controller = new AbortController();
  const { signal } = controller;
  const { plan: earlier } = usePlans.getState()[tabId] ?? {};
  usePlans.setState({ [tabId]: { plan: earlier, pending: { analyze, controller } } });
  const outcome = await withPassword(connectionId, () =>
    api.insight.explain({ connectionId, statement, analyze }, { signal }),
  ).then(
    (plan) => ({ plan }),
    (error: unknown) => ({ error: errorOf(error) }),
  );
  if (!signal.aborted) usePlans.setState({ [tabId]: outcome });
}

/** Each query tab has one plan tab, which shows the statement last asked about. */
export function openPlan({ tabId, connection, text }: StatementTarget): Promise<void> {
  const id = `plan:${tabId}`;
  const view = { title: `Plan of ${tabById(tabId)?.title}`, connectionId: connection.id, state: text };
  forgetPlan(id);
  updateTab(id, view);
  openTab({ id, kind: 'plan', ...view });
  return loadPlan(id, false);
}
