import { Database, Ellipsis, RefreshCw, Unplug } from 'lucide-react';
import type { Connection } from '#shared/connection.ts';
import { commandActions } from '../app/commands.ts';
import { actionsFor, contributions } from '../app/feature.ts';
import { editConnection } from '../connections/actions.ts';
import { refreshSchema, type SchemaState, useActiveConnection, useConnections } from '../connections/store.ts';
import { ConnectionSwitcher } from '../connections/switcher.tsx';
import {
  attempt,
  Button,
  Empty,
  ErrorState,
  IconButton,
  Loading,
  Menu,
  type MenuEntry,
  PaneHeader,
} from '../ui/index.ts';
import { Browser } from './browser.tsx';
import styles from './sidebar.module.css';

function connectionMenu(connection: Connection): MenuEntry[] {
  return [
    ...actionsFor(contributions('connectionActions'), connection),
    'separator',
    ...commandActions('connection.database', 'connection.edit', 'connection.disconnect').filter(
      ({ disabled }) => !disabled,
    ),
    'separator',
    ...commandActions('connection.remove').map((action) => ({ ...action, danger: true })),
  ];
}

function Schema({ connection, schema = {} }: { connection: Connection; schema?: SchemaState }) {
  const { inventory, error, disconnected } = schema;
  const read = () => void refreshSchema(connection.id);
  if (inventory) return <Browser key={connection.id} connection={connection} inventory={inventory} />;
  if (disconnected) {
    return (
      <Empty icon={Unplug} title="Disconnected" actions={<Button onPress={read}>Connect</Button>}>
        {'path' in connection.address ? 'Candor has let go of the file.' : 'Candor holds no session on the server.'}
      </Empty>
    );
  }
  if (!error) return <Loading label="Reading the schema…" />;
  const actions = (
    <>
      <Button onPress={read}>Try again</Button>
      <Button onPress={() => attempt(() => editConnection(connection))}>Edit…</Button>
    </>
  );
  return <ErrorState title="The schema could not be read" error={error} actions={actions} />;
}

/** The views that belong to no connection. */
function Places() {
  const places = commandActions('library.history', 'library.saved', 'audit.open', 'settings.open');
  return (
    <div className={styles.places}>
      {places.map(
        ({ title, icon, shortcut, run }) =>
          icon && <IconButton key={title} icon={icon} label={title} shortcut={shortcut} onPress={() => attempt(run)} />,
      )}
    </div>
  );
}

export function Sidebar() {
  const connection = useActiveConnection();
  const schema = useConnections(({ schemas }) => schemas[connection?.id ?? '']);
  const actions = connection && (
    <>
      <IconButton
        icon={RefreshCw}
        label="Refresh schema"
        shortcut="Mod+Shift+R"
        isPending={schema?.loading}
        onPress={() => void refreshSchema(connection.id)}
      />
      <Menu label="Connection actions" items={() => connectionMenu(connection)}>
        <IconButton icon={Ellipsis} label="Connection actions" />
      </Menu>
    </>
  );
  return (
    <nav className={styles.sidebar} aria-label="Connections and schema">
      <PaneHeader actions={actions}>
        <ConnectionSwitcher />
      </PaneHeader>
      {connection ? (
        <Schema connection={connection} schema={schema} />
      ) : (
        <Empty
          icon={Database}
          title="No connection yet"
          actions={<Button onPress={() => attempt(editConnection)}>New connection…</Button>}
        >
          Its tables will be listed here.
        </Empty>
      )}
      <Places />
    </nav>
  );
}
