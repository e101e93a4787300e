import { Share2 } from 'lucide-react';
import type { Feature } from '../app/feature.ts';
import { SharingStatus } from './status.tsx';
import { openSharing } from './store.ts';

export const feature: Feature = {
  connectionActions: [{ title: 'Share with agents…', icon: Share2, run: openSharing }],
  statusItems: [{ side: 'left', order: 80, View: SharingStatus }],
};
