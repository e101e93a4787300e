import { Lock, TriangleAlert } from 'lucide-react';
import { engineNames } from '#shared/engine.ts';
import { Badge } from '../ui/index.ts';
import styles from './connections.module.css';
import { describeAddress } from './describe.ts';
import { type SchemaState, useActiveConnection, useConnections } from './store.ts';

function stateOf({ inventory, error, disconnected }: SchemaState = {}) {
  if (inventory) return { tone: 'success' };
  if (error) return { tone: 'danger', words: 'Not connected' };
  return { tone: 'neutral', words: disconnected ? 'Disconnected' : 'Connecting…' };
}

export function ConnectionStatus() {
  const connection = useActiveConnection();
  const schema = useConnections(({ schemas }) => schemas[connection?.id ?? '']);
  if (!connection) return <span>No connection</span>;
  const { tone, words } = stateOf(schema);
  const version = /\d+(\.\d+)*/.exec(schema?.inventory?.serverVersion ?? '')?.[0] ?? '';
  return (
    <>
      <span className={styles.status} title={describeAddress(connection.address)}>
        <i data-tone={tone} />
        <span className="truncate">{connection.name}</span>
        <small>{words ?? `${engineNames[connection.address.engine]} ${version}`}</small>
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
