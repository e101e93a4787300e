import { Network } from 'lucide-react';
import type { Feature } from '../app/feature.ts';
import { activeConnection } from '../connections/store.ts';
import { lazyView } from '../ui/index.ts';
import { openDiagram } from './open.ts';

export const feature: Feature = {
  tabViews: [
    { kind: 'diagram', icon: Network, View: lazyView(async () => (await import('./diagram-tab.tsx')).DiagramTab) },
  ],
  connectionActions: [
    { title: 'Show the diagram', icon: Network, order: 30, run: (connection) => openDiagram(connection.id) },
  ],
  tableActions: [
    {
      title: 'Diagram of its neighbours',
      icon: Network,
      order: 60,
      when: ({ table }) => table.kind === 'table',
      run: ({ connection, table }) => openDiagram(connection.id, { schema: table.schema, table: table.name }),
    },
  ],
  commands: [
    {
      id: 'diagram.show',
      title: 'Show the diagram',
      icon: Network,
      menu: 'Connection',
      enabled: () => activeConnection() !== undefined,
      run() {
        const connection = activeConnection();
        if (connection) openDiagram(connection.id);
      },
    },
  ],
};
