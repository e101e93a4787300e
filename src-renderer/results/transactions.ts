import type { Tab } from '#shared/rpc/tabs.ts';
import type { TabTransaction } from '#shared/statement-run.ts';
import { api } from '../api.ts';
import { attempt } from '../ui/index.ts';
import { askBeforeLoss } from './ask-before-loss.tsx';
import { isRunning, runInTab, stopTab, transactionOf, useResults } from './store.ts';

const watchEveryMs = 1000;

export const isUnfinished = (transaction?: TabTransaction): boolean =>
  transaction === 'open' || transaction === 'failed';
const anyUnfinished = () => Object.values(useResults.getState().transactions).some(isUnfinished);

/** It runs like a typed statement, so it is audited and the pane says how it ended. */
export async function endTransaction({ id, connectionId }: Tab, ending: 'COMMIT' | 'ROLLBACK'): Promise<void> {
  if (connectionId) await runInTab({ tabId: id, connectionId, text: ending });
}

/** Takes the states that the main process holds, unless a run has reported newer ones meanwhile. */
async function readTransactions(): Promise<void> {
  const before = useResults.getState().transactions;
  const transactions = await api.editor.transactions();
  if (useResults.getState().transactions === before) useResults.setState({ transactions });
}

/** Notices a connection that drops under an open transaction, and has the window ask before it closes over one. */
export function watchTransactions(): () => void {
  const beforeUnload = (event: Event) => anyUnfinished() && event.preventDefault();
  const timer = setInterval(() => anyUnfinished() && attempt(readTransactions), watchEveryMs);
  window.addEventListener('beforeunload', beforeUnload);
  return () => {
    clearInterval(timer);
    window.removeEventListener('beforeunload', beforeUnload);
  };
}

/** A tab's session may end once its work is settled. A commit that fails keeps the tab, to show why. */
export async function mayEndSession(tab: Tab): Promise<boolean> {
  const unfinished = isUnfinished(transactionOf(tab.id));
  if (isRunning(tab.id)) {
    const stop = await askBeforeLoss({
      title: `${tab.title} is still running`,
      description: `Its statement will be cancelled${unfinished ? ', and its open transaction lost' : ''}.`,
      keep: 'Keep running',
      choices: ['Stop it'],
    });
    if (stop) await stopTab(tab.id);
    return stop !== undefined;
  }
  if (!unfinished) return true;
  const mayCommit = transactionOf(tab.id) === 'open';
  const choice = await askBeforeLoss({
    title: `${tab.title} has ${mayCommit ? 'an open' : 'a failed'} transaction`,
    description: mayCommit ? 'Its changes are lost unless you commit them.' : 'Its changes cannot be committed.',
    keep: 'Keep it open',
    choices: mayCommit ? ['Roll back', 'Commit'] : ['Roll back'],
  });
  if (!choice) return false;
  await endTransaction(tab, choice === 'Commit' ? 'COMMIT' : 'ROLLBACK');
  return choice === 'Roll back' || useResults.getState().runs[tab.id]?.statements[0]?.state === 'done';
}
