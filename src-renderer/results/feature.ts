import { ArrowDownToLine, Check, CircleStop, ScanText, Search, Table2, Undo2 } from 'lucide-react';
import type { Tab } from '#shared/rpc/tabs.ts';
import type { Feature } from '../app/feature.ts';
import { activeTab } from '../tabs/store.ts';
import { lazyView } from '../ui/index.ts';
import { forgetPane, paneControls, rowsOnScreen } from './pane-state.ts';
import { RunStatus, TransactionStatus } from './status-items.tsx';
import { cancelTab, forgetRun, isRunning, transactionOf, useResults } from './store.ts';
import { endTransaction, isUnfinished, mayEndSession } from './transactions.ts';

function inActiveTab(act: (tab: Tab) => unknown) {
  return () => {
    const tab = activeTab();
    return tab && act(tab);
  };
}

export const feature: Feature = {
  resultsPane: lazyView(async () => (await import('./pane.tsx')).ResultsPane),
  statusItems: [
    { side: 'left', order: 60, View: TransactionStatus },
    { side: 'right', order: 10, View: RunStatus },
  ],
  commands: [
    {
      id: 'query.cancel',
      title: 'Cancel the running statement',
      icon: CircleStop,
      shortcut: 'Mod+.',
      menu: 'Query',
      enabled: () => isRunning(activeTab()?.id),
      run: inActiveTab(({ id }) => cancelTab(id)),
    },
    {
      id: 'transaction.commit',
      title: 'Commit the transaction',
      icon: Check,
      menu: 'Query',
      enabled: () => transactionOf(activeTab()?.id) === 'open',
      run: inActiveTab((tab) => endTransaction(tab, 'COMMIT')),
    },
    {
      id: 'transaction.rollback',
      title: 'Roll back the transaction',
      icon: Undo2,
      menu: 'Query',
      enabled: () => isUnfinished(transactionOf(activeTab()?.id)),
      run: inActiveTab((tab) => endTransaction(tab, 'ROLLBACK')),
    },
    {
      id: 'results.focus',
      title: 'Go to the result',
      icon: Table2,
      shortcut: 'Mod+J',
      menu: 'View',
      enabled: () => Boolean(rowsOnScreen()),
      run: () => rowsOnScreen()?.focus(),
    },
    {
      id: 'results.search',
      title: 'Search the result',
      icon: Search,
      enabled: () => paneControls.search.current !== null,
      run: () => paneControls.search.current?.focus(),
    },
    {
      id: 'results.row',
      title: 'Go to a row of the result…',
      icon: ArrowDownToLine,
      enabled: () => paneControls.grid.current !== null,
      run: () => paneControls.grid.current?.askForRow(),
    },
    {
      id: 'results.inspect',
      title: 'Inspect the cell',
      icon: ScanText,
      enabled: () => paneControls.grid.current !== null,
      run: () => paneControls.grid.current?.toggleInspector(),
    },
  ],
  mayCloseTab: mayEndSession,
  onTabClosed({ id }) {
    forgetRun(id);
    forgetPane(id);
    useResults.setState(({ transactions: { [id]: _, ...transactions } }) => ({ transactions }));
  },
};
