import type { Connection } from '#shared/connection.ts';
import { api } from '../api.ts';
import { withPassword } from '../connections/store.ts';
import { ErrorState, Loading, useAsync } from '../ui/index.ts';
import styles from './rail.module.css';
import { StatementCard } from './statement-card.tsx';

/** The checks on a statement of the person's own. No model takes part. */
export function OwnCheck({ connection, check }: { connection: Connection; check: { statement: string } }) {
  const connectionId = connection.id;
  const { value, error } = useAsync(
    async (signal) => ({
      ...check,
      verdict: await withPassword(connectionId, () => api.editor.check({ connectionId, ...check }, { signal })),
    }),
    [connectionId, check],
  );
  if (error) return <ErrorState title="The checks did not run" error={error} />;
  if (value?.statement !== check.statement) return <Loading label="Checking…" />;
  return (
    <div className={styles.scroller}>
      <div className={styles.stack}>
        <StatementCard {...value} connection={connection} label="Checked statement" isOwn />
        <p className={styles.quiet}>Nothing was run, and no model took part.</p>
      </div>
    </div>
  );
}
