import { openTab, updateTab } from '../tabs/store.ts';

/** `section` is the id of a feature's settings section. */
export function openSettings(section?: string): void {
  const id = openTab({ id: 'settings', kind: 'settings', title: 'Settings' });
  if (section) updateTab(id, { state: section });
}
