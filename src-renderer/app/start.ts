import type { Startup } from '#shared/rpc/app.ts';
import { api } from '../api.ts';
import { showConnection } from '../connections/actions.ts';
import {
  activeConnection,
  connectionById,
  refreshSchema,
  setActiveConnection,
  useConnections,
} from '../connections/store.ts';
import { EditorPane } from '../editor/query-view.tsx';
import { activateTab, activeTab, tabById, useTabs } from '../tabs/store.ts';
import { prefetchText } from '../tabs/texts.ts';
import { attempt, readToken, toastError } from '../ui/index.ts';
import { applyTheme, type ThemeChoice } from '../ui/theme.ts';
import { runMenuCommand } from './commands.ts';
import { contributions } from './feature.ts';
import { openPath } from './files.ts';
import { preference, useApp } from './store.ts';

function restore({ host, version, keychain, preferences, connections, tabs, open }: Startup) {
  useApp.setState({ host, version, keychain, preferences });
  useConnections.setState({ connections });
  useTabs.setState({ tabs });
  const connection = connectionById(preference('connection', '')) ?? connections[0];
  if (connection) setActiveConnection(connection.id);
  const tab = tabById(preference('tab', '')) ?? tabs[0];
  if (tab) activateTab(tab.id);
  if (open) showConnection(open.connectionId, open.firstQuery);

  const [shownTab, shownConnection] = [activeTab(), activeConnection()];
  if (shownTab?.kind === 'query') prefetchText(shownTab.id);
  if (shownConnection) void refreshSchema(shownConnection.id);
}

async function followHost() {
  const items = contributions('commands').flatMap(({ id, title, menu, shortcut }) =>
    menu ? [{ id, title, menu, shortcut }] : [],
  );
  attempt(() => api.app.setMenu(items));
  for await (const event of await api.app.events()) {
    if (event.type === 'command') runMenuCommand(event.id);
    else attempt(() => openPath(event.target));
  }
}

/** Fills the stores for the first paint. Nothing here waits for a database or for the editor's code. */
export async function start(): Promise<void> {
  const starting = api.app.start();
  for (const font of ['--font-ui', '--font-mono']) void document.fonts.load(`1em ${readToken(font)}`, 'a');
  const followTheme = () => applyTheme(preference<ThemeChoice>('theme', 'system'));
  followTheme();
  useApp.subscribe(followTheme);

  const startup = await starting;
  restore(startup);
  // Running the editor's code takes long enough to hold up a paint, so it waits for the first.
  requestAnimationFrame(() => setTimeout(attempt, 0, EditorPane.preload));
  for (const problem of startup.problems) toastError(problem);
  const { script } = startup;
  if (script) attempt(() => openPath(script));
  attempt(followHost);
}
