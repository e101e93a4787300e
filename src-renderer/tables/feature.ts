import { ArrowLeft, Check, Columns3, Plus, RefreshCw, Table2, Trash2, Undo2 } from 'lucide-react';
import type { Tab } from '#shared/rpc/tabs.ts';
import { api } from '../api.ts';
import type { Command, Feature } from '../app/feature.ts';
import { refreshSchema } from '../connections/store.ts';
import { activeTab } from '../tabs/store.ts';
import { attempt, confirm, lazyView, plural, toast } from '../ui/index.ts';
import { goBack, openTable } from './place.ts';
import { changeTable, forgetTable, stage, tableControls, type TableState, tableState, undoStaging } from './store.ts';

/** A command that acts on the table in the active tab. */
function onTable(
  run: (tab: Tab) => unknown,
  when: (state: TableState) => boolean = () => true,
): Pick<Command, 'enabled' | 'run'> {
  return {
    enabled: () => activeTab()?.kind === 'table' && when(tableState(activeTab()?.id)),
    run() {
      const tab = activeTab();
      return tab && run(tab);
    },
  };
}

const hasStaged = ({ staged }: TableState) => staged.size > 0;
const isTyping = () => document.activeElement?.matches('input, textarea') ?? false;

/** The rows are read again whenever the structure has been. */
async function refresh({ id, connectionId = '' }: Tab): Promise<void> {
  await refreshSchema(connectionId);
  changeTable(id, { live: true });
}

async function review(tab: Tab): Promise<void> {
  await (await import('./review.tsx')).reviewChanges(tab);
}

function discard({ id }: Tab): void {
  toast(`Discarded ${plural(tableState(id).staged.size, 'change')}`);
  stage(id, (staged) => staged.clear());
}

export const feature: Feature = {
  tabViews: [{ kind: 'table', icon: Table2, View: lazyView(async () => (await import('./table-view.tsx')).TableView) }],
  tableActions: [
    {
      title: 'Open',
      icon: Table2,
      order: 0,
      run: ({ connection, table }) => openTable(connection.id, table, { page: 'data' }),
    },
    {
      title: 'Structure',
      icon: Columns3,
      order: 10,
      run: ({ connection, table }) => openTable(connection.id, table, { page: 'structure' }),
    },
  ],
  commands: [
    {
      id: 'table.apply',
      title: 'Review the staged changes…',
      icon: Check,
      shortcut: 'Mod+S',
      ...onTable(review, hasStaged),
    },
    { id: 'table.discard', title: 'Discard the staged changes', icon: Trash2, ...onTable(discard, hasStaged) },
    {
      id: 'table.undo',
      title: 'Undo the last staged change',
      icon: Undo2,
      shortcut: 'Mod+Z',
      ...onTable(
        ({ id }) => undoStaging(id),
        ({ undo }) => undo.length > 0 && !isTyping(),
      ),
    },
    {
      id: 'table.add',
      title: 'Add a row',
      icon: Plus,
      shortcut: 'Mod+N',
      ...onTable(
        () => tableControls.addRow?.(),
        () => tableControls.addRow !== undefined,
      ),
    },
    { id: 'table.refresh', title: 'Refresh the table', icon: RefreshCw, shortcut: 'Mod+R', ...onTable(refresh) },
    {
      id: 'table.back',
      title: 'Back along the foreign key',
      icon: ArrowLeft,
      shortcut: 'Mod+[',
      ...onTable(goBack, ({ trail }) => trail.length > 0),
    },
  ],
  mayCloseTab({ id, title }) {
    const { size } = tableState(id).staged;
    const question = {
      title: `Discard ${plural(size, 'staged change')} to ${title}?`,
      description: 'Nothing has been written to the database.',
    };
    return size === 0 || confirm({ ...question, action: 'Discard', danger: true });
  },
  onTabClosed({ id, kind }) {
    if (kind !== 'table') return;
    forgetTable(id);
    attempt(() => api.tables.release({ tabId: id }));
  },
};
