import { Quote, SquarePen } from 'lucide-react';
import type { Tab } from '#shared/rpc/tabs.ts';
import { api } from '../api.ts';
import { Grid, tableSource } from '../grid/index.ts';
import { openQuery } from '../tabs/store.ts';
import { Badge, Button, Code, Empty, ErrorState, Loading, PaneHeader, plural, useAsync } from '../ui/index.ts';
import styles from './evidence-tab.module.css';
import type { EvidenceAddress } from './evidence.ts';
import { evidenceOf, replay, type Run } from './run.ts';
import { threadOf } from './store.ts';

async function load({ connectionId = '', state }: Tab) {
  const { conversationId, runId, id } = state as EvidenceAddress;
  const isWanted = ({ started }: Run) => started?.runId === runId;
  const run =
    threadOf(connectionId).runs.find(isWanted) ??
    replay(await api.agent.conversation({ id: conversationId })).find(isWanted);
  const evidence = run && evidenceOf(run, id);
  return evidence && { ...evidence, question: run.asked.question, source: tableSource(evidence.table) };
}

/** A cited statement with the rows that the model read. Opening it runs nothing. */
export function EvidenceTab({ tab }: { tab: Tab }) {
  const { value, error, loading } = useAsync(() => load(tab), [tab.id]);
  if (error) return <ErrorState error={error} />;
  if (loading) return <Loading />;
  if (!value) {
    return (
      <Empty icon={Quote} title="This result is no longer stored">
        Its conversation was deleted or has expired. Ask the question again to read it afresh.
      </Empty>
    );
  }
  const { id, statement, table, question, source } = value;
  return (
    <div className="fill">
      <PaneHeader
        actions={
          <Button
            size="sm"
            icon={SquarePen}
            onPress={() => openQuery({ connectionId: tab.connectionId, text: statement })}
          >
            Open in editor
          </Button>
        }
      >
        <Badge tone="accent">{id}</Badge>
        <span className="truncate">{question}</span>
      </PaneHeader>
      <div className={styles.statement} role="group" aria-label="Cited statement" tabIndex={0}>
        <Code variant="bare" text={statement} />
      </div>
      <p className={styles.note}>
        {plural(table.rows.length, 'row')}, as read during the run
        {table.truncated && <Badge tone="warning">Cut: more rows existed</Badge>}
      </p>
      <div className={styles.rows}>
        <Grid source={source} label={`Rows of ${id}`} />
      </div>
    </div>
  );
}
