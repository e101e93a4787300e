import type { Connection } from '#shared/connection.ts';
import { api } from '../api.ts';
import { activateTab, activeTab, closeTabs, mayEndSession, openQuery, useTabs } from '../tabs/store.ts';
import { confirm, toast } from '../ui/index.ts';
import { putConnection, refreshSchema, setActiveConnection, setSchema, useConnections } from './store.ts';

const tabsOn = (id: string) => useTabs.getState().tabs.filter(({ connectionId }) => connectionId === id);

/** Goes to a tab of the connection, or opens one. A tab never changes its connection unasked. */
export function showConnection(id: string, firstQuery?: string): void {
  setActiveConnection(id);
  if (activeTab()?.connectionId === id) return;
  const tab = tabsOn(id).at(-1);
  if (tab) activateTab(tab.id);
  else openQuery({ connectionId: id, text: firstQuery });
}

/** Shows a connection that the person has just opened or saved, read afresh. */
export function adoptConnection(connection: Connection): void {
  putConnection(connection);
  void refreshSchema(connection.id);
  showConnection(connection.id);
}

/** A file's path, a URL or `sample`. */
export async function openTarget(target: string): Promise<void> {
  adoptConnection(await api.connections.open({ target }));
}

export async function editConnection(connection?: Connection): Promise<void> {
  const { showConnectionDialog } = await import('./form/connection-dialog.tsx');
  await showConnectionDialog(connection);
}

/** Whether the sessions of all its tabs may end. */
export async function mayDisconnect(id: string): Promise<boolean> {
  for (const tab of tabsOn(id)) {
    if (!(await mayEndSession(tab))) return false;
  }
  return true;
}

export async function disconnect({ id, name, address }: Connection): Promise<void> {
  if (!(await mayDisconnect(id))) return;
  setSchema(id, { disconnected: true });
  await api.connections.disconnect({ connectionId: id });
  toast('path' in address ? `Released ${name}` : `Disconnected from ${name}`);
}

export async function removeConnection({ id, name }: Connection): Promise<void> {
  const description =
    'Candor forgets the connection and its secrets, and closes its tabs. The database is not touched.';
  if (!(await confirm({ title: `Remove ${name}?`, description, action: 'Remove', danger: true }))) return;
  if (!(await closeTabs(tabsOn(id)))) return;
  await api.connections.remove({ connectionId: id });
  useConnections.setState(({ connections, schemas: { [id]: _removed, ...schemas }, activeId }) => {
    const others = connections.filter((connection) => connection.id !== id);
    return { connections: others, schemas, activeId: activeId === id ? others[0]?.id : activeId };
  });
}
