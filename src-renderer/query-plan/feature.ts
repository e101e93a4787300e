import { ListTree } from 'lucide-react';
import type { Feature } from '../app/feature.ts';
import { currentStatement } from '../editor/actions.ts';
import { lazyView } from '../ui/index.ts';
import { forgetPlan, openPlan } from './store.ts';

export const feature: Feature = {
  tabViews: [{ kind: 'plan', icon: ListTree, View: lazyView(async () => (await import('./plan-tab.tsx')).PlanTab) }],
  statementActions: [{ title: 'Show the plan', icon: ListTree, order: 40, run: openPlan }],
  commands: [
    {
      id: 'plan.show',
      title: 'Show the plan',
      icon: ListTree,
      shortcut: 'Mod+E',
      menu: 'Query',
      enabled: () => currentStatement() !== undefined,
      run() {
        const target = currentStatement();
        return target && openPlan(target);
      },
    },
  ],
  onTabClosed: ({ id }) => forgetPlan(id),
};
