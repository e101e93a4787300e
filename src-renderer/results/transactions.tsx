import type { Tab } from '#shared/rpc/tabs.ts';
import type { TabTransaction } from '#shared/statement-run.ts';
import { api } from '../api.ts';
import { attempt, Button, confirm, Dialog, showDialog } from '../ui/index.ts';
import { isRunning, runInTab, stopTab, transactionOf, useResults } from './store.ts';

const watchEveryMs = 1000;

type Ending = 'COMMIT' | 'ROLLBACK';

export const isUnfinished = (transaction?: TabTransaction): boolean =>
  transaction === 'open' || transaction === 'failed';
const anyUnfinished = () => Object.values(useResults.getState().transactions).some(isUnfinished);

/** It runs like a typed statement, so it is audited and the pane says how it ended. */
export async function endTransaction({ id, connectionId }: Tab, ending: Ending): Promise<void> {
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

function askEnding(tab: Tab): Promise<Ending | undefined> {
  const mayCommit = transactionOf(tab.id) === 'open';
  return showDialog<Ending>((close) => (
    <Dialog
      role="alertdialog"
      title={`${tab.title} has ${mayCommit ? 'an open' : 'a failed'} transaction`}
      description={mayCommit ? 'Its changes are lost unless you commit them.' : 'It has to be rolled back first.'}
      onClose={() => close()}
      footer={
        <>
          <Button autoFocus onPress={() => close()}>
            Keep it open
          </Button>
          <Button variant="danger" onPress={() => close('ROLLBACK')}>
            Roll back
          </Button>
          {mayCommit && (
            <Button variant="primary" onPress={() => close('COMMIT')}>
              Commit
            </Button>
          )}
        </>
      }
    />
  ));
}

/** A tab's session may end once its work is settled. A commit that fails keeps the tab, to show why. */
export async function mayEndSession(tab: Tab): Promise<boolean> {
  const unfinished = isUnfinished(transactionOf(tab.id));
  if (isRunning(tab.id)) {
    const agreed = await confirm({
      title: `${tab.title} is still running`,
      description: `Its statement will be cancelled${unfinished ? ', and its open transaction lost' : ''}.`,
      action: 'Stop it',
      danger: true,
    });
    if (agreed) await stopTab(tab.id);
    return agreed;
  }
  if (!unfinished) return true;
  const ending = await askEnding(tab);
  if (!ending) return false;
  await endTransaction(tab, ending);
  return ending === 'ROLLBACK' || !useResults.getState().runs[tab.id]?.failure;
}
