import { ArrowLeft, ArrowRight, PanelLeft, PanelRight, Pencil, Undo2, X } from 'lucide-react';
import type { Feature } from '../app/feature.ts';
import { togglePane } from '../app/store.ts';
import { activeTab, closeTab, reopenTab, stepTab } from './store.ts';
import { renameTab } from './tab-menu.ts';

const enabled = () => activeTab() !== undefined;

export const feature: Feature = {
  commands: [
    {
      id: 'tab.close',
      title: 'Close tab',
      icon: X,
      shortcut: 'Mod+W',
      menu: 'File',
      enabled,
      run: () => closeTab(activeTab()!.id),
    },
    {
      id: 'tab.reopen',
      title: 'Reopen closed tab',
      icon: Undo2,
      shortcut: 'Mod+Shift+T',
      menu: 'File',
      run: reopenTab,
    },
    { id: 'tab.rename', title: 'Rename tab…', icon: Pencil, enabled, run: () => renameTab(activeTab()!) },
    {
      id: 'tab.next',
      title: 'Next tab',
      icon: ArrowRight,
      shortcut: 'Ctrl+Tab',
      menu: 'View',
      enabled,
      run: () => stepTab(1),
    },
    {
      id: 'tab.previous',
      title: 'Previous tab',
      icon: ArrowLeft,
      shortcut: 'Ctrl+Shift+Tab',
      menu: 'View',
      enabled,
      run: () => stepTab(-1),
    },
    {
      id: 'pane.sidebar',
      title: 'Show or hide the sidebar',
      icon: PanelLeft,
      shortcut: 'Mod+B',
      menu: 'View',
      run: () => togglePane('sidebar'),
    },
    {
      id: 'pane.rail',
      title: 'Show or hide the rail',
      icon: PanelRight,
      shortcut: 'Mod+Shift+B',
      menu: 'View',
      run: () => togglePane('rail'),
    },
  ],
};
