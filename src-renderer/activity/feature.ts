import { Activity } from 'lucide-react';
import type { Connection } from '#shared/connection.ts';
import type { Feature } from '../app/feature.ts';
import { activeConnection } from '../connections/store.ts';
import { openTab } from '../tabs/store.ts';
import { lazyView } from '../ui/index.ts';

const onServer = (connection?: Connection) => connection !== undefined && !('path' in connection.address);

function show(connection: Connection | undefined): void {
  if (!connection) return;
  openTab({ id: `activity-${connection.id}`, kind: 'activity', title: 'Activity', connectionId: connection.id });
}

const action = { title: 'Show server activity', icon: Activity };

export const feature: Feature = {
  tabViews: [
    { kind: 'activity', icon: Activity, View: lazyView(async () => (await import('./activity-tab.tsx')).ActivityTab) },
  ],
  commands: [
    {
      ...action,
      id: 'activity.show',
      menu: 'Connection',
      enabled: () => onServer(activeConnection()),
      run: () => show(activeConnection()),
    },
  ],
  connectionActions: [{ ...action, when: onServer, run: show }],
};
