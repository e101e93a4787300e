import { create } from 'zustand';
import type { Connection } from '#shared/connection.ts';
import type { SharingState } from '#shared/rpc/sharing.ts';

export const useSharing = create<SharingState>(() => ({ connectionIds: [] }));

export const setSharing = ({ connectionIds, url }: SharingState) => useSharing.setState({ connectionIds, url });

export async function openSharing(connection: Connection): Promise<void> {
  await (await import('./share-dialog.tsx')).showShareDialog(connection);
}
