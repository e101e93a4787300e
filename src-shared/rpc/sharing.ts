import { oc, type } from '@orpc/contract';
import { z } from 'zod';

export interface SharingState {
  connectionIds: string[];
  /** Present while anything is shared. */
  url?: string;
}

const byId = z.strictObject({ connectionId: z.string() });

export const sharing = {
  /** Also starts serving what was shared when Candor last quit. */
  resume: oc.output(type<SharingState>()),
  /** Shares a connection under a new token, which revokes any earlier one. Only the token's digest is kept. */
  share: oc.input(byId).output(type<SharingState & { token: string }>()),
  stop: oc.input(byId).output(type<SharingState>()),
};
