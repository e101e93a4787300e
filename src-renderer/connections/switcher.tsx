import { ChevronDown } from 'lucide-react';
import { engineNames } from '#shared/engine.ts';
import { commandActions } from '../app/commands.ts';
import { Button, Menu, type MenuEntry } from '../ui/index.ts';
import { showConnection } from './actions.ts';
import styles from './connections.module.css';
import { ConnectionMark } from './mark.tsx';
import { useActiveConnection, useConnections } from './store.ts';

function entries(): MenuEntry[] {
  const { connections, activeId } = useConnections.getState();
  const saved = connections.map((connection) => ({
    title: connection.name,
    mark: <ConnectionMark connection={connection} />,
    detail: engineNames[connection.address.engine] + (connection.production ? ' · production' : ''),
    checked: connection.id === activeId,
    run: () => showConnection(connection.id),
  }));
  return [...saved, 'separator', ...commandActions('connection.new', 'file.open')];
}

export function ConnectionSwitcher() {
  const connection = useActiveConnection();
  return (
    <Menu label="Connections" items={entries}>
      <Button variant="ghost" className={styles.switcher} aria-label={`Connection: ${connection?.name ?? 'none'}`}>
        {connection && <ConnectionMark connection={connection} />}
        <span className="truncate">{connection?.name ?? 'Connections'}</span>
        <ChevronDown />
      </Button>
    </Menu>
  );
}
