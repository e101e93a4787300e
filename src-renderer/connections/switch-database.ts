import { Database } from 'lucide-react';
import type { Connection } from '#shared/connection.ts';
import { api } from '../api.ts';
import { pick } from '../palette/picker.tsx';
import { adoptConnection } from './actions.ts';
import { withPassword } from './store.ts';

export async function switchDatabase({ id: connectionId, address }: Connection): Promise<void> {
  const databases = await withPassword(connectionId, () => api.connections.databases({ connectionId }));
  const choices = databases.map((database) => ({
    title: database,
    icon: Database,
    detail: 'database' in address && address.database === database ? 'current' : undefined,
    run: async () => adoptConnection(await api.connections.switchDatabase({ connectionId, database })),
  }));
  await pick('Switch to a database', [{ title: 'Databases', choices }]);
}
