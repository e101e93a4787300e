import { CirclePause, Scissors } from 'lucide-react';
import type { ResultHandle, StatementRun } from '#shared/statement-run.ts';
import { attempt, Button } from '../ui/index.ts';
import { consequences } from './outcome.tsx';
import { rowsOnScreen } from './pane-state.ts';
import styles from './pane.module.css';
import { resumeResult, runInTab, stopTab, type TabRun } from './store.ts';
import { countRows } from './words.ts';

interface ReachProps {
  run: TabRun;
  statement: StatementRun;
  result: ResultHandle;
  /** A sort or a filter is on. */
  arranged: boolean;
}

/** These buttons vanish when pressed, so they hand the focus to the rows. */
const inPlace = (act: () => unknown) => () => {
  rowsOnScreen()?.focus();
  attempt(act);
};

/** Says that a result is only its first rows, and offers the way to the rest. A cap is told among the notices. */
export function Reach({ run, statement, result, arranged }: ReachProps) {
  const { state, start, end } = statement;
  if (state !== 'paused' && state !== 'released' && state !== 'cancelled') return null;
  const rows = countRows(result);
  const reasons = {
    paused: [`Paused after the first ${rows}.`],
    released: [
      `Only the first ${rows}. The cursor was closed, to free its locks.`,
      ...(statement.error ? consequences(run, statement) : []),
    ],
    cancelled: [`Cancelled after the first ${rows}.`, ...consequences(run, statement)],
  };
  const { tabId, connectionId, parameters } = run;
  const offset = run.offset === undefined ? undefined : run.offset + start;
  const again = () =>
    runInTab({ tabId, connectionId, parameters, offset, text: run.text.slice(start, end), readAll: true });
  return (
    <div className={styles.reach} role="status">
      {state === 'paused' ? <CirclePause /> : <Scissors />}
      <p>
        {reasons[state].join(' ')} {arranged && 'The sort and filters cover only these.'}
      </p>
      {state === 'paused' && (
        <>
          <Button size="sm" variant="ghost" onPress={inPlace(() => stopTab(tabId))}>
            Stop here
          </Button>
          <Button size="sm" variant="ghost" onPress={inPlace(() => resumeResult(result.id, false))}>
            Read more
          </Button>
          <Button size="sm" onPress={inPlace(() => resumeResult(result.id, true))}>
            Read all
          </Button>
        </>
      )}
      {state === 'released' && (
        <Button size="sm" onPress={() => attempt(again)}>
          Run again and read all
        </Button>
      )}
    </div>
  );
}
