import { Ban, CircleAlert, CircleCheck, Info, TextCursor, Undo2 } from 'lucide-react';
import type { ErrorInfo } from '#shared/errors.ts';
import type { StatementRun } from '#shared/statement-run.ts';
import { actionsFor, contributions } from '../app/feature.ts';
import { useConnection } from '../connections/store.ts';
import { activeEditor } from '../editor/actions.ts';
import { attempt, Badge, Button, Empty, formatCount, formatDuration, plural } from '../ui/index.ts';
import styles from './outcome.module.css';
import { type TabRun, useResults } from './store.ts';
import { describeOutcome, isCommit } from './words.ts';

const noticesShown = 200;
const excerptReach = 60;

/** The line of the fault, cut to what is near it. */
function Excerpt({ text, position }: { text: string; position: number }) {
  const before = /.*$/.exec(text.slice(Math.max(0, position - excerptReach), position))?.[0];
  const [, fault, after] = /^([\p{L}\p{N}_$.]+|.?)(.*)/u.exec(text.slice(position, position + excerptReach)) ?? [];
  return (
    <code className={styles.excerpt}>
      {before?.trimStart()}
      <mark>{fault || ' '}</mark>
      {after}
    </code>
  );
}

/** What else a failed or cancelled statement took with it. */
export function consequences({ text, total, statements }: TabRun, statement: StatementRun): string[] {
  const { index, error, endedTransaction } = statement;
  const inDoubt = error?.sessionLost && isCommit(text.slice(statement.start, statement.end));
  const skipped = total - statements.length;
  return [
    endedTransaction && !inDoubt && 'The open transaction was rolled back.',
    endedTransaction &&
      inDoubt &&
      'The transaction is over. Unless its commit had reached the server, it was rolled back.',
    error?.sessionLost &&
      'This tab’s temporary tables and settings are gone. Nothing is run again, and the next statement connects afresh.',
    index > 0 && `${plural(index, 'statement')} ran before this one.`,
    skipped > 0 && `${plural(skipped, 'later statement')} did not run.`,
  ].filter((line) => typeof line === 'string');
}

function Failure({ run, statement, error }: { run: TabRun; statement?: StatementRun; error: ErrorInfo }) {
  const { tabId, failure } = run;
  const connection = useConnection(run.connectionId);
  const transactionFailed = useResults(({ transactions }) => transactions[tabId] === 'failed');
  const text = statement ? run.text.slice(statement.start, statement.end) : run.text;
  const place = failure?.position ?? failure?.span?.start;
  const actions = [
    ...(connection ? actionsFor(contributions('failureActions'), { tabId, connection, statement: text, error }) : []),
    ...(place === undefined
      ? []
      : [{ title: 'Show in editor', icon: TextCursor, run: () => activeEditor()?.reveal(place) }]),
  ];
  const notes = statement ? consequences(run, statement) : [];
  if (transactionFailed) notes.push('The transaction has failed. Roll it back to go on.');
  return (
    <div className={styles.failure}>
      <CircleAlert />
      <div role="alert">
        <p className={styles.message}>
          {error.message} {error.engineCode && <Badge>{error.engineCode}</Badge>}
        </p>
        {error.position !== undefined && <Excerpt text={text} position={error.position} />}
        {error.hint && <p className={styles.note}>{error.hint}</p>}
        {notes.length > 0 && <p className={styles.note}>{notes.join(' ')}</p>}
        <div className={styles.actions}>
          {actions.map(({ title, icon, run: act }) => (
            <Button key={title} size="sm" icon={icon} onPress={() => attempt(act)}>
              {title}
            </Button>
          ))}
        </div>
      </div>
    </div>
  );
}

/** The engine answers the commit of a failed transaction by rolling it back. */
const commitRefused = ({ text }: TabRun, { completion, start, end }: StatementRun) =>
  completion?.command === 'ROLLBACK' && isCommit(text.slice(start, end));
const commitRefusal = 'The transaction had failed, so COMMIT rolled it back. None of its changes were kept.';

/** How a statement ended that has no rows to show. */
export function Outcome({ run, statement }: { run: TabRun; statement?: StatementRun }) {
  const error =
    statement?.state === 'failed' ? statement.error : statement?.completion ? undefined : run.failure?.error;
  if (error) return <Failure run={run} statement={statement} error={error} />;
  if (!statement) return null;
  const time = formatDuration(statement.elapsedMs);
  if (statement.state === 'cancelled') {
    return (
      <Empty icon={Ban} title={`Cancelled after ${time}`}>
        {[statement.error?.hint, ...consequences(run, statement)].filter(Boolean).join('\n')}
      </Empty>
    );
  }
  if (commitRefused(run, statement)) return <Empty icon={Undo2} title="Rolled back, not committed" />;
  const { command } = statement.completion ?? {};
  const title =
    command === 'COMMIT' ? 'Committed' : command === 'ROLLBACK' ? 'Rolled back' : describeOutcome(statement);
  return (
    <Empty icon={CircleCheck} title={title}>
      {command ? `${command} · ${time}` : time}
    </Empty>
  );
}

/** What the engine said beside the results, for the whole run. */
export function Notices({ run }: { run: TabRun }) {
  const notices = run.statements.flatMap((statement) => {
    const said = statement.completion?.notices ?? [];
    const all = commitRefused(run, statement) && said.length === 0 ? [commitRefusal] : said;
    return run.total > 1 ? all.map((notice) => `Statement ${formatCount(statement.index + 1)}: ${notice}`) : all;
  });
  if (notices.length === 0) return null;
  return (
    <div className={styles.notices} role="log" aria-label="Notices" tabIndex={0}>
      {notices.length > noticesShown && <p>{plural(notices.length - noticesShown, 'earlier notice')} left out</p>}
      {notices.slice(-noticesShown).map((notice, index) => (
        <p key={index}>
          <Info />
          {notice}
        </p>
      ))}
    </div>
  );
}
