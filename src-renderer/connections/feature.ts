import { ArrowLeftRight, FolderOpen, Pencil, Plug, RefreshCw, Store, Trash2, Unplug } from 'lucide-react';
import type { Connection } from '#shared/connection.ts';
import type { Command, Feature } from '../app/feature.ts';
import { choosePath, openPath } from '../app/files.ts';
import { disconnect, editConnection, openTarget, removeConnection } from './actions.ts';
import { ConnectionStatus } from './status.tsx';
import { activeConnection, refreshSchema } from './store.ts';
import { switchDatabase } from './switch-database.ts';

/** The part of a command that acts on the active connection. */
function onActive(run: (connection: Connection) => unknown, when = (_: Connection) => true) {
  const enabled = () => {
    const connection = activeConnection();
    return connection !== undefined && when(connection);
  };
  return { menu: 'Connection', enabled, run: () => run(activeConnection()!) } satisfies Partial<Command>;
}

async function openFile() {
  const path = await choosePath('Open a database, a data file or a script');
  if (path) await openPath(path);
}

const isServer = ({ address }: Connection) => 'database' in address;

export const feature: Feature = {
  statusItems: [{ side: 'left', order: 0, View: ConnectionStatus }],
  commands: [
    {
      id: 'connection.new',
      title: 'New connection…',
      icon: Plug,
      shortcut: 'Mod+Shift+N',
      menu: 'Connection',
      run: () => editConnection(),
    },
    { id: 'file.open', title: 'Open file…', icon: FolderOpen, shortcut: 'Mod+O', menu: 'File', run: openFile },
    {
      id: 'connection.sample',
      title: 'Open the sample shop',
      icon: Store,
      menu: 'Help',
      run: () => openTarget('sample'),
    },
    { id: 'connection.edit', title: 'Edit connection…', icon: Pencil, ...onActive(editConnection) },
    {
      id: 'connection.database',
      title: 'Switch database…',
      icon: ArrowLeftRight,
      ...onActive(switchDatabase, isServer),
    },
    {
      id: 'connection.refresh',
      title: 'Refresh schema',
      icon: RefreshCw,
      shortcut: 'Mod+Shift+R',
      ...onActive(({ id }) => refreshSchema(id)),
    },
    { id: 'connection.disconnect', title: 'Disconnect', icon: Unplug, ...onActive(disconnect) },
    { id: 'connection.remove', title: 'Remove connection…', icon: Trash2, ...onActive(removeConnection) },
  ],
};
