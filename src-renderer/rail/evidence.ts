import { openTab } from '../tabs/store.ts';
import type { Run } from './run.ts';

/** The tab keeps only this address. The rows stay with their run, and go when it does. */
export type EvidenceAddress = Record<'conversationId' | 'runId' | 'id', string>;

export function openEvidence(connectionId: string, { started }: Run, id: string): void {
  if (!started) return;
  const { conversationId, runId } = started;
  const state: EvidenceAddress = { conversationId, runId, id };
  openTab({ id: `evidence:${runId}:${id}`, kind: 'evidence', title: `Result ${id}`, connectionId, state });
}
