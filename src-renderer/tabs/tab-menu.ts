import type { Tab } from '#shared/rpc/tabs.ts';
import { commandActions } from '../app/commands.ts';
import { askText, type MenuEntry } from '../ui/index.ts';
import { closeTab, closeTabs, updateTab, useTabs } from './store.ts';

export async function renameTab(tab: Tab): Promise<void> {
  const title = await askText({ title: 'Rename tab', label: 'Name', action: 'Rename', initial: tab.title });
  if (title) updateTab(tab.id, { title });
}

export function tabMenu(tab: Tab): MenuEntry[] {
  const others = useTabs.getState().tabs.filter(({ id }) => id !== tab.id);
  const later = others.filter(({ position }) => position > tab.position);
  return [
    { title: 'Rename…', run: () => renameTab(tab) },
    'separator',
    { title: 'Close', run: () => closeTab(tab.id) },
    { title: 'Close others', disabled: others.length === 0, run: () => closeTabs(others) },
    { title: 'Close to the right', disabled: later.length === 0, run: () => closeTabs(later) },
    'separator',
    ...commandActions('tab.reopen').map((action) => ({ ...action, icon: undefined })),
  ];
}
