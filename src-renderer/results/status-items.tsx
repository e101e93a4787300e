import { CircleAlert, CircleDot, Unplug } from 'lucide-react';
import { useEffect } from 'react';
import { useActiveTab } from '../tabs/store.ts';
import { attempt, Badge, Button, formatDuration } from '../ui/index.ts';
import { Elapsed } from './elapsed.tsx';
import styles from './status-items.module.css';
import { useResults, useTabRun } from './store.ts';
import { endTransaction, isUnfinished, watchTransactions } from './transactions.ts';
import { describeOutcome } from './words.ts';

const looks = {
  open: { tone: 'warning', icon: CircleDot, children: 'Transaction open' },
  failed: { tone: 'danger', icon: CircleAlert, children: 'Transaction failed' },
  lost: { tone: 'danger', icon: Unplug, children: 'Connection dropped: the transaction was rolled back' },
} as const;

export function TransactionStatus() {
  useEffect(watchTransactions, []);
  const tab = useActiveTab();
  const transaction = useResults(({ transactions }) => transactions[tab?.id ?? '']) ?? 'idle';
  const running = useResults(({ runs }) => runs[tab?.id ?? '']?.running);
  if (!tab || transaction === 'idle') return null;
  const ending = (statement: 'COMMIT' | 'ROLLBACK', label: string) => (
    <Button
      variant="ghost"
      size="sm"
      className={styles.button}
      isDisabled={running}
      onPress={() => attempt(() => endTransaction(tab, statement))}
    >
      {label}
    </Button>
  );
  return (
    <div className={styles.item} role="status" aria-label="Transaction">
      <Badge {...looks[transaction]} />
      {transaction === 'open' && ending('COMMIT', 'Commit')}
      {isUnfinished(transaction) && ending('ROLLBACK', 'Roll back')}
    </div>
  );
}

export function RunStatus() {
  const run = useTabRun(useActiveTab()?.id);
  const last = run?.statements.at(-1);
  if (!run || !last) return null;
  return (
    <div className={styles.item} role="group" aria-label="Last run">
      <span>{describeOutcome(last)}</span>
      <span aria-hidden>·</span>
      {run.running ? (
        <Elapsed since={run.startedAt} />
      ) : (
        <span>{formatDuration(run.statements.reduce((sum, { elapsedMs }) => sum + elapsedMs, 0))}</span>
      )}
    </div>
  );
}
