import { Lock, TriangleAlert } from 'lucide-react';
import type { Connection } from '#shared/connection.ts';
import { engineNames } from '#shared/engine.ts';
import { Badge } from '../ui/index.ts';
import styles from './connections.module.css';
import { describeAddress } from './describe.ts';
import { ConnectionMark } from './mark.tsx';
import { type SchemaState, useActiveConnection, useConnections } from './store.ts';

/** Nothing here claims that the server is up now: an inventory shows only that it once was. */
function describe({ address }: Connection, { inventory, error, disconnected }: SchemaState = {}): string {
  if (inventory) return `${engineNames[address.engine]} ${/\d+(\.\d+)*/.exec(inventory.serverVersion)?.[0] ?? ''}`;
  if (error) return 'Schema not read';
  return disconnected ? 'Disconnected' : 'Connecting…';
}

export function ConnectionStatus() {
  const connection = useActiveConnection();
  const schema = useConnections(({ schemas }) => schemas[connection?.id ?? '']);
  if (!connection) return <span>No connection</span>;
  return (
    <>
      <span className={styles.status} title={describeAddress(connection.address)}>
        <ConnectionMark connection={connection} />
        <span className="truncate">{connection.name}</span>
        <small>{describe(connection, schema)}</small>
      </span>
      {connection.production && (
        <Badge tone="danger" icon={TriangleAlert}>
          Production
        </Badge>
      )}
      {connection.readOnly && <Badge icon={Lock}>Read-only</Badge>}
    </>
  );
}
