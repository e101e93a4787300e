import { ScrollText } from 'lucide-react';
import type { Feature } from '../app/feature.ts';
import { openTab } from '../tabs/store.ts';
import { lazyView } from '../ui/index.ts';

export const feature: Feature = {
  tabViews: [
    {
      kind: 'audit',
      icon: ScrollText,
      View: lazyView(async () => (await import('./audit-view.tsx')).AuditView),
    },
  ],
  commands: [
    {
      id: 'audit.open',
      title: 'Open the audit trail',
      icon: ScrollText,
      menu: 'View',
      run: () => openTab({ id: 'audit', kind: 'audit', title: 'Audit' }),
    },
  ],
};
