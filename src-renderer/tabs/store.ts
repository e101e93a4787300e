import { create } from 'zustand';
import type { Tab } from '#shared/rpc/tabs.ts';
import { api } from '../api.ts';
import { contributions } from '../app/feature.ts';
import { type Json, setPreference } from '../app/store.ts';
import { activeConnection, connectionById, setActiveConnection } from '../connections/store.ts';
import { attempt, toast } from '../ui/index.ts';
import { saveTexts, setInitialText } from './texts.ts';

interface TabsState {
  /** In the order of the strip. */
  tabs: Tab[];
  activeId?: string;
}

export const useTabs = create<TabsState>(() => ({ tabs: [] }));

export const tabById = (id?: string) => useTabs.getState().tabs.find((tab) => tab.id === id);
export const activeTab = () => tabById(useTabs.getState().activeId);
export const useActiveTab = () => useTabs(({ tabs, activeId }) => tabs.find((tab) => tab.id === activeId));

export function activateTab(id: string): void {
  useTabs.setState({ activeId: id });
  setPreference('tab', id);
  const connection = connectionById(tabById(id)?.connectionId);
  if (connection) setActiveConnection(connection.id);
}

function put(tab: Tab) {
  useTabs.setState(({ tabs }) => ({
    tabs: [...tabs.filter(({ id }) => id !== tab.id), tab].toSorted((a, b) => a.position - b.position),
  }));
}

interface NewTab {
  kind: string;
  title: string;
  /** If a tab of this id is open, it is shown in place of a new one. */
  id?: string;
  connectionId?: string;
  /** Stored, so that the view opens again after a restart. */
  state?: Json;
  /** A query's text. */
  text?: string;
}

/** Returns the tab's id. */
export function openTab({ id = crypto.randomUUID(), text, ...rest }: NewTab): string {
  if (!tabById(id)) {
    const tab = { ...rest, id, position: (useTabs.getState().tabs.at(-1)?.position ?? 0) + 1 };
    if (text !== undefined) setInitialText(id, text);
    put(tab);
    attempt(async () => {
      await api.tabs.save(tab);
      if (text) await api.tabs.saveText({ id, text });
    });
  }
  activateTab(id);
  return id;
}

function nextQueryTitle(): string {
  const numbers = useTabs.getState().tabs.map(({ title }) => Number(/^Query (\d+)$/.exec(title)?.[1] ?? 0));
  return `Query ${Math.max(0, ...numbers) + 1}`;
}

/** Opens an editor tab, by default empty and on the active connection. It runs nothing. */
export function openQuery(query: Partial<Pick<NewTab, 'title' | 'connectionId' | 'text'>> = {}): string {
  const { title = nextQueryTitle(), connectionId = activeConnection()?.id, text = '' } = query;
  return openTab({ kind: 'query', title, connectionId, text });
}

export function updateTab(id: string, changes: Partial<Omit<Tab, 'id' | 'kind'>>): void {
  const old = tabById(id);
  if (!old) return;
  const tab = { ...old, ...changes };
  put(tab);
  attempt(() => api.tabs.save(tab));
}

/** Whether every feature lets the tab's session end. */
export async function mayEndSession(tab: Tab): Promise<boolean> {
  for (const mayClose of contributions('mayCloseTab')) {
    if (!(await mayClose(tab))) return false;
  }
  return true;
}

/** False if the person chose to keep the tab. */
export async function closeTab(id: string): Promise<boolean> {
  const tab = tabById(id);
  if (!tab) return true;
  if (!(await mayEndSession(tab))) return false;
  await saveTexts();
  const { tabs, activeId } = useTabs.getState();
  const index = tabs.findIndex((other) => other.id === id);
  const neighbour = tabs[index + 1] ?? tabs[index - 1];
  useTabs.setState({ tabs: tabs.filter((other) => other.id !== id) });
  if (activeId === id && neighbour) activateTab(neighbour.id);
  for (const onClosed of contributions('onTabClosed')) onClosed(tab);
  await api.tabs.close({ id });
  return true;
}

export async function reopenTab(): Promise<void> {
  const tab = await api.tabs.reopen();
  if (!tab) return toast('There is no closed tab to reopen');
  put(tab);
  activateTab(tab.id);
}

export const tabViewOf = ({ kind }: Tab) => contributions('tabViews').find((view) => view.kind === kind);

/** Closes them in turn, and stops at one that the person chooses to keep. */
export async function closeTabs(tabs: Tab[]): Promise<boolean> {
  for (const { id } of tabs) {
    if (!(await closeTab(id))) return false;
  }
  return true;
}

/** Activates the tab `step` places along the strip, going round at its ends. */
export function stepTab(step: number): void {
  const { tabs, activeId } = useTabs.getState();
  const next = tabs.at((tabs.findIndex(({ id }) => id === activeId) + step) % tabs.length);
  if (next) activateTab(next.id);
}

/** Puts a tab in the place of another, which moves aside. */
export function moveTab(id: string, targetId: string): void {
  const { tabs } = useTabs.getState();
  const [from = -1, to = -1] = [id, targetId].map((wanted) => tabs.findIndex((tab) => tab.id === wanted));
  const target = tabs[to];
  if (!target || from === -1 || from === to) return;
  const direction = Math.sign(to - from);
  const beyond = tabs[to + direction]?.position ?? target.position + 2 * direction;
  updateTab(id, { position: (target.position + beyond) / 2 });
}
