import type { Connection } from '#shared/connection.ts';
import { type Engine, engineNames } from '#shared/engine.ts';
import type { Tab } from '#shared/rpc/tabs.ts';
import { findParameters } from '#shared/sql/parameters.ts';
import type { StatementSpan } from '#shared/verdict.ts';
import { editConnection } from '../connections/actions.ts';
import { connectionById, refreshSchema, useConnections } from '../connections/store.ts';
import { pick } from '../palette/picker.tsx';
import { runInTab } from '../results/store.ts';
import { activateTab, mayEndSession, updateTab } from '../tabs/store.ts';
import { confirm, toast } from '../ui/index.ts';
import { activeEditor } from './actions.ts';
import { noteRun } from './checks/session.ts';

/** Lets the person choose the connection that a tab runs on. */
export async function chooseConnection(tab: Tab): Promise<void> {
  const { connections } = useConnections.getState();
  if (connections.length === 0) return editConnection();
  async function move({ id }: Connection) {
    if (id === tab.connectionId || !(await mayEndSession(tab))) return;
    updateTab(tab.id, { connectionId: id });
    activateTab(tab.id);
  }
  const choices = connections.map((connection) => ({
    title: connection.name,
    detail: engineNames[connection.address.engine] + (connection.production ? ' · production' : ''),
    run: () => move(connection),
  }));
  return pick('Choose a connection for this tab', [{ title: 'Connections', choices }]);
}

/** Stored tabs and history have `***` where a secret was, which must not become the secret. */
async function mayRunMasked(text: string, engine: Engine): Promise<boolean> {
  if (!text.includes('***')) return true;
  const { withoutSecrets } = await import('#shared/statements.ts');
  if (!withoutSecrets(text.replaceAll('***', 'x'), engine).includes('***')) return true;
  return confirm({
    title: 'Run with *** in place of a secret?',
    description:
      'Candor never stores a password or token, so a saved statement has *** there. Type the real one first.',
    action: 'Run as it is',
    danger: true,
  });
}

/** Runs a part of a tab's text, asking first for its parameters. */
export async function runSpan(tab: Tab, span: StatementSpan | undefined): Promise<void> {
  activeEditor()?.focus();
  const connection = connectionById(tab.connectionId);
  if (!connection) return chooseConnection(tab);
  if (!span?.text.trim()) return toast('There is no statement to run');

  const { id: connectionId, address } = connection;
  if (!(await mayRunMasked(span.text, address.engine))) return;
  const request = { tabId: tab.id, connectionId, text: span.text, offset: span.start };
  const names = address.engine === 'mongodb' ? [] : findParameters(span.text, address.engine);
  const parameters =
    names.length > 0 ? await (await import('./parameters-dialog.tsx')).askParameters(tab.id, names) : undefined;
  if (names.length > 0 && !parameters) return;
  const schema = useConnections.getState().schemas[connectionId];
  if (schema?.disconnected || schema?.error) void refreshSchema(connectionId);
  noteRun(tab.id, span.text);
  return runInTab({ ...request, parameters });
}
