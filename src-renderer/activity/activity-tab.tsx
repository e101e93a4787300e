import { Activity, Unplug } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { Connection } from '#shared/connection.ts';
import type { ServerActivity } from '#shared/query-plan.ts';
import type { Tab } from '#shared/rpc/tabs.ts';
import { api } from '../api.ts';
import { refreshSchema, useConnection, useConnections, withPassword } from '../connections/store.ts';
import {
  attempt,
  Button,
  Code,
  confirm,
  Empty,
  ErrorState,
  Loading,
  PaneHeader,
  plural,
  Switch,
  toast,
  useAsync,
} from '../ui/index.ts';
import { ActivityRow } from './activity-row.tsx';
import styles from './activity.module.css';

const REFRESH_MS = 2000;

async function cancel({ id: connectionId, address }: Connection, { id, user, statement }: ServerActivity) {
  const agreed = await confirm({
    title: 'Stop this statement?',
    description: `Whoever is running it${user && ` as ${user}`} gets an error.`,
    body: <Code text={statement} language={address.engine} />,
    action: 'Stop the statement',
    danger: true,
  });
  if (!agreed) return;
  const signalled = await api.insight.cancelActivity({ connectionId, id });
  toast(signalled ? 'The server was asked to stop the statement' : 'That statement had already ended');
}

function ActivityList({ connection }: { connection: Connection }) {
  const { id: connectionId, readOnly } = connection;
  const [live, setLive] = useState(true);
  const { value, error, loading, reload } = useAsync(
    (signal) => withPassword(connectionId, () => api.insight.activity({ connectionId }, { signal })),
    [connectionId],
  );
  useEffect(() => {
    if (!live || loading || error) return undefined;
    // Each refresh is an audited call, so a hidden window makes none.
    const timer = setInterval(() => document.hidden || reload(), REFRESH_MS);
    return () => clearInterval(timer);
  });

  if (error) {
    return (
      <ErrorState
        title="The server’s activity could not be read"
        error={error}
        actions={<Button onPress={reload}>Try again</Button>}
      />
    );
  }
  if (!value) return <Loading />;
  const stop = readOnly
    ? undefined
    : (activity: ServerActivity) => attempt(() => cancel(connection, activity).then(reload));
  return (
    <section className="fill" aria-label="Server activity">
      <PaneHeader
        actions={
          <Switch checked={live} onChange={setLive}>
            Live
          </Switch>
        }
      >
        <span className={styles.summary}>
          {plural(value.length, 'statement')} on this server
          {readOnly && '. A read-only connection cannot stop them.'}
        </span>
      </PaneHeader>
      {value.length === 0 ? (
        <Empty icon={Activity} title="Nothing is running">
          Statements appear here while they run. A role without monitoring rights sees only its own.
        </Empty>
      ) : (
        <ul className={styles.list}>
          {value
            .toSorted((a, b) => b.elapsedMs - a.elapsedMs)
            .map((activity) => (
              <ActivityRow key={activity.id} activity={activity} engine={connection.address.engine} onStop={stop} />
            ))}
        </ul>
      )}
    </section>
  );
}

export function ActivityTab({ tab: { connectionId = '' } }: { tab: Tab }) {
  const connection = useConnection(connectionId);
  const disconnected = useConnections(({ schemas }) => schemas[connectionId]?.disconnected);
  if (!connection) return <Empty icon={Unplug} title="This connection was removed" />;
  if (!disconnected) return <ActivityList key={connectionId} connection={connection} />;
  const connect = <Button onPress={() => void refreshSchema(connectionId)}>Connect</Button>;
  return <Empty icon={Unplug} title={`${connection.name} is disconnected`} actions={connect} />;
}
