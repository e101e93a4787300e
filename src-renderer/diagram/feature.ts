import { Network } from 'lucide-react';
import type { Connection } from '#shared/connection.ts';
import type { Feature } from '../app/feature.ts';
import { activeConnection } from '../connections/store.ts';
import { openTab } from '../tabs/store.ts';
import { lazyView } from '../ui/index.ts';
import type { Scope } from './graph.ts';

function openDiagram({ id: connectionId, name }: Connection, scope: Scope = {}) {
  const id = `diagram:${connectionId}:${JSON.stringify(scope)}`;
  openTab({ id, kind: 'diagram', title: `Diagram of ${scope.table ?? name}`, connectionId, state: scope });
}

export const feature: Feature = {
  tabViews: [
    { kind: 'diagram', icon: Network, View: lazyView(async () => (await import('./diagram-tab.tsx')).DiagramTab) },
  ],
  connectionActions: [
    { title: 'Show the diagram', icon: Network, order: 30, run: (connection) => openDiagram(connection) },
  ],
  tableActions: [
    {
      title: 'Diagram of its neighbours',
      icon: Network,
      order: 60,
      when: ({ table }) => table.kind === 'table',
      run: ({ connection, table }) => openDiagram(connection, { schema: table.schema, table: table.name }),
    },
  ],
  commands: [
    {
      id: 'diagram.show',
      title: 'Show the diagram of the schema',
      icon: Network,
      menu: 'Connection',
      enabled: () => activeConnection() !== undefined,
      run() {
        const connection = activeConnection();
        if (connection) openDiagram(connection);
      },
    },
  ],
};
