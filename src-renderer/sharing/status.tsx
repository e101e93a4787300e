import { Share2 } from 'lucide-react';
import { useEffect } from 'react';
import { api } from '../api.ts';
import { useConnections } from '../connections/store.ts';
import { attempt, Button } from '../ui/index.ts';
import styles from './sharing.module.css';
import { openSharing, setSharing, useSharing } from './store.ts';

/** Names each shared connection, whichever is active, so that none is shared unnoticed. */
export function SharingStatus() {
  const connections = useConnections((state) => state.connections);
  const { connectionIds } = useSharing();
  // Editing or removing a connection can end its sharing.
  useEffect(() => attempt(async () => setSharing(await api.sharing.resume())), [connections]);
  return connections
    .filter(({ id }) => connectionIds.includes(id))
    .map((connection) => (
      <Button
        key={connection.id}
        className={styles.status}
        variant="ghost"
        size="sm"
        icon={Share2}
        onPress={() => attempt(() => openSharing(connection))}
      >
        Sharing {connection.name}
      </Button>
    ));
}
