import { connectionById } from '../connections/store.ts';
import { openTab, updateTab } from '../tabs/store.ts';
import type { Scope } from './graph.ts';

/** Each connection has one diagram tab, whose state is its scope. */
export function openDiagram(connectionId: string, scope: Scope = {}): void {
  const id = `diagram:${connectionId}`;
  const view = { title: `Diagram of ${scope.table ?? connectionById(connectionId)?.name}`, state: scope };
  updateTab(id, view);
  openTab({ id, kind: 'diagram', connectionId, ...view });
}
