import { Copy, RefreshCw } from 'lucide-react';
import { useState } from 'react';
import type { Connection } from '#shared/connection.ts';
import { api } from '../api.ts';
import { Button, Code, copyText, Dialog, ErrorNotice, Notice, showDialog, Switch, useTask } from '../ui/index.ts';
import styles from './sharing.module.css';
import { setSharing, useSharing } from './store.ts';

function snippetOf({ name }: Connection, url: string, token: string): string {
  const key = `candor-${name.toLowerCase().replaceAll(/[^a-z\d]+/g, '-')}`.replace(/-+$/, '');
  return JSON.stringify(
    { mcpServers: { [key]: { type: 'http', url, headers: { Authorization: `Bearer ${token}` } } } },
    null,
    2,
  );
}

function ShareDialog({ connection, onClose }: { connection: Connection; onClose: () => void }) {
  const { connectionIds, url } = useSharing();
  const [token, setToken] = useState<string>();
  const task = useTask();
  const input = { connectionId: connection.id };
  const shared = url !== undefined && connectionIds.includes(connection.id);
  // Only the clipboard gets the whole token, so that it is not on a shared screen.
  const snippet = shared && snippetOf(connection, url, `${token?.slice(0, 16) ?? ''}…`);

  async function share() {
    const state = await api.sharing.share(input);
    setToken(state.token);
    setSharing(state);
  }
  const stop = async () => setSharing(await api.sharing.stop(input));

  return (
    <Dialog
      title="Share with agents"
      description={`Lets an MCP client on this machine read ${connection.name} while Candor is open. It cannot write, and each of its calls appears in the audit trail.`}
      width={560}
      onClose={onClose}
      notice={task.error && <ErrorNotice error={task.error} />}
      footer={
        <>
          {shared && (
            <Button
              className={styles.aside}
              icon={RefreshCw}
              isDisabled={task.pending}
              onPress={() => task.start(share)}
            >
              Replace token
            </Button>
          )}
          <Button onPress={onClose}>Done</Button>
          {shared && token && (
            <Button
              variant="primary"
              icon={Copy}
              onPress={() => copyText(snippetOf(connection, url, token), 'Configuration copied')}
            >
              Copy configuration
            </Button>
          )}
        </>
      }
    >
      <Switch checked={shared} onChange={(on) => task.start(on ? share : stop)}>
        Share this connection, read-only
      </Switch>
      {snippet ? (
        <>
          <Code text={snippet} language="json" />
          <p className={styles.note}>
            {token
              ? "Copy this into your client's MCP settings now, because Candor does not keep the token."
              : 'Candor does not keep the token. Replacing it locks out the clients that hold the old one.'}
          </p>
        </>
      ) : (
        <Notice tone={connection.production ? 'warning' : 'neutral'}>
          {connection.production && 'This is a production connection. '}
          An agent can read every row that this connection can
          {connection.withheld?.length ? ', except its withheld columns' : ''}, and may send them to its model.
        </Notice>
      )}
    </Dialog>
  );
}

export const showShareDialog = (connection: Connection) =>
  showDialog((close) => <ShareDialog connection={connection} onClose={close} />);
