import { activeTab, openQuery } from '../tabs/store.ts';
import { changePane, type GivenRows } from './pane-state.ts';
import { useResults } from './store.ts';

/** Shows rows in the results pane until they are closed or the tab runs something. The tab's own result is kept. */
export function showRows({ connectionId, ...given }: GivenRows & { connectionId: string }): void {
  const tab = activeTab();
  const tabId = tab?.kind === 'query' ? tab.id : openQuery({ connectionId });
  changePane(tabId, useResults.getState().runs[tabId]?.id, { given });
}
