import { ArrowLeftToLine, Copy, Info, Search } from 'lucide-react';
import { useState } from 'react';
import type { Connection } from '#shared/connection.ts';
import { type CheckWords, describeVerdict, lookNames } from '#shared/verdict-words.ts';
import type { Verdict } from '#shared/verdict.ts';
import { api } from '../api.ts';
import { applyToEditor } from '../editor/actions.ts';
import { Button, Code, copyText, ErrorNotice, IconButton, useTask } from '../ui/index.ts';
import { looks } from './looks.ts';
import styles from './statement-card.module.css';

const searchOutcomes = {
  found: (path: string, collection: string) => `${path} exists in ${collection}, outside the sample.`,
  absent: (path: string, collection: string) => `No document in ${collection} has ${path}.`,
  'timed-out': (path: string, collection: string) =>
    `The search of ${collection} ran out of time, so ${path} may still exist.`,
};

function PathSearch(search: { connectionId: string; collection: string; path: string }) {
  const [outcome, setOutcome] = useState<keyof typeof searchOutcomes>();
  const { pending, error, start } = useTask();
  const { path, collection } = search;
  if (outcome) return <output className={styles.outcome}>{searchOutcomes[outcome](path, collection)}</output>;
  return (
    <>
      <Button
        size="sm"
        icon={Search}
        className={styles.search}
        isPending={pending}
        onPress={() => start(() => api.editor.searchPath(search).then(setOutcome))}
      >
        <span className="truncate">
          Search {collection} for {path}
        </span>
      </Button>
      {error && <ErrorNotice error={error} />}
    </>
  );
}

function Check({ check, children }: { check: CheckWords; children?: React.ReactNode }) {
  const { icon: Icon, tone } = looks[check.look];
  return (
    <li data-tone={tone} data-look={check.look}>
      <Icon />
      <strong>{check.title}</strong>
      <span className={styles.look}>{lookNames[check.look]}</span>
      <div className={styles.detail}>
        <p>{check.detail}</p>
        {children}
      </div>
    </li>
  );
}

interface CardProps {
  statement: string;
  verdict: Verdict;
  connection: Connection;
  label: string;
  /** It came from the editor, so there is nothing to apply. */
  isOwn?: boolean;
}

export function StatementCard({ statement, verdict, connection, label, isOwn }: CardProps) {
  const { look, headline, checks, caveat } = describeVerdict(verdict);
  const { icon: Icon, tone } = looks[look];
  const unseen = verdict.fields.kind === 'checked' ? verdict.fields.unseen : [];
  const searches = new Map(
    unseen.flatMap(({ collection, path }) => (collection ? [[`${collection} ${path}`, { collection, path }]] : [])),
  );
  return (
    <section className={styles.card} aria-label={label}>
      <h4 data-tone={tone}>
        <Icon />
        {headline}
      </h4>
      <Code className={styles.statement} variant="bare" text={statement} language={connection.address.engine} />
      {!isOwn && (
        <div className={styles.actions}>
          <Button
            variant={look === 'objected' ? 'secondary' : 'primary'}
            size="sm"
            icon={ArrowLeftToLine}
            aria-label={`${headline}. Apply to editor, without running it`}
            onPress={() => applyToEditor(statement, connection.id)}
          >
            Apply to editor
          </Button>
          <IconButton icon={Copy} label="Copy the statement" onPress={() => copyText(statement)} />
        </div>
      )}
      <ul className={styles.checks} aria-label="Checks">
        {checks.map((check) => (
          <Check key={check.id} check={check}>
            {check.id === 'fields' &&
              [...searches].map(([key, search]) => <PathSearch key={key} connectionId={connection.id} {...search} />)}
          </Check>
        ))}
        {verdict.notes.map((note) => (
          <li key={note} data-tone="accent">
            <Info />
            <p>{note}</p>
          </li>
        ))}
      </ul>
      <p className={styles.caveat}>{caveat}</p>
    </section>
  );
}
