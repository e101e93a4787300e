import { Bookmark, BookmarkPlus, History } from 'lucide-react';
import type { SavedQuery } from '#shared/rpc/tabs.ts';
import type { Feature } from '../app/feature.ts';
import { activeEditor } from '../editor/actions.ts';
import { activeTab, openTab } from '../tabs/store.ts';
import { lazyView } from '../ui/index.ts';

const save = async (query: Partial<SavedQuery> & { text: string }) =>
  (await import('./save-dialog.tsx')).saveQuery(query);

export const feature: Feature = {
  tabViews: [
    { kind: 'history', icon: History, View: lazyView(async () => (await import('./history-tab.tsx')).HistoryTab) },
    { kind: 'saved', icon: Bookmark, View: lazyView(async () => (await import('./saved-tab.tsx')).SavedTab) },
  ],
  commands: [
    {
      id: 'library.history',
      title: 'Search the history',
      icon: History,
      shortcut: 'Mod+Shift+H',
      menu: 'View',
      run: () => openTab({ id: 'history', kind: 'history', title: 'History' }),
    },
    {
      id: 'library.saved',
      title: 'Show saved queries',
      icon: Bookmark,
      menu: 'View',
      run: () => openTab({ id: 'saved', kind: 'saved', title: 'Saved queries' }),
    },
    {
      id: 'library.save',
      title: 'Save this tab as a query…',
      icon: BookmarkPlus,
      shortcut: 'Mod+S',
      menu: 'Query',
      enabled: () => activeEditor() !== undefined,
      run: () =>
        save({ name: activeTab()?.title, connectionId: activeTab()?.connectionId, text: activeEditor()?.text() ?? '' }),
    },
  ],
  statementActions: [
    {
      title: 'Add to saved queries…',
      icon: BookmarkPlus,
      order: 70,
      run: ({ connection, text }) => save({ connectionId: connection.id, text }),
    },
  ],
};
