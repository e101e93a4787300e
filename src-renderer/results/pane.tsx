import { Table2 } from 'lucide-react';
import { Empty, Kbd, Loading, matchesShortcut, PaneHeader } from '../ui/index.ts';
import { Elapsed } from './elapsed.tsx';
import { Outcome, Notices } from './outcome.tsx';
import { changePane, paneControls, type PaneState, usePane } from './pane-state.ts';
import styles from './pane.module.css';
import { ResultView } from './result-view.tsx';
import { CancelButton, StatementPicker } from './run-controls.tsx';
import { StatementLog } from './statement-log.tsx';
import { type TabRun, useTabRun } from './store.ts';

/** What a run shows unless the person chooses: why it stopped, or else its last result. */
function defaultShown({ statements, total }: TabRun): number | 'log' {
  const last = statements.at(-1);
  if (!last || total === 1 || last.state === 'failed' || last.state === 'cancelled') return last?.index ?? 0;
  return statements.findLast(({ result }) => result)?.index ?? 'log';
}

function RunView({ run, pane }: { run: TabRun; pane: PaneState }) {
  const change = (next: PaneState) => changePane(run.tabId, run.id, next);
  const shown = pane.shown ?? defaultShown(run);
  const statement = shown === 'log' ? undefined : run.statements[shown];
  const picker = run.total > 1 && (
    <StatementPicker run={run} shown={shown} onShow={(next) => change({ shown: next })} />
  );
  const cancel = run.running && <CancelButton run={run} />;

  if (
    statement?.result &&
    statement.state !== 'failed' &&
    (statement.result.rowCount > 0 || statement.state === 'done')
  ) {
    const parts = { run, statement, result: statement.result, pane, change, picker, cancel };
    return <ResultView {...parts} />;
  }
  const waiting = run.running && (statement?.state ?? 'running') === 'running';
  return (
    <>
      <PaneHeader actions={cancel}>
        {picker || <span className={styles.title}>Result</span>}
        {run.running && (
          <span className={styles.count}>
            <Elapsed since={run.startedAt} />
          </span>
        )}
      </PaneHeader>
      {shown === 'log' ? (
        <StatementLog key={run.id} run={run} onShow={(index) => change({ shown: index })} />
      ) : waiting ? (
        <Loading label={run.cancelling ? 'Cancelling…' : 'Running…'} />
      ) : (
        <Outcome run={run} statement={statement} />
      )}
      <Notices run={run} />
    </>
  );
}

function searchOnShortcut(event: React.KeyboardEvent) {
  if (!matchesShortcut(event.nativeEvent, 'Mod+F')) return;
  event.preventDefault();
  paneControls.search.current?.select();
}

export function ResultsPane({ tabId }: { tabId: string }) {
  const run = useTabRun(tabId);
  const pane = usePane(tabId, run?.id);
  return (
    <section ref={paneControls.body} className={styles.pane} aria-label="Results" onKeyDown={searchOnShortcut}>
      {run ? (
        <RunView run={run} pane={pane} />
      ) : (
        <Empty icon={Table2} title="No results yet">
          <span className={styles.inline}>
            <Kbd shortcut="Mod+Enter" /> runs the statement at the cursor.
          </span>
        </Empty>
      )}
    </section>
  );
}
