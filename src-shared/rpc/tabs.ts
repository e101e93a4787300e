import { oc, type } from '@orpc/contract';
import { z } from 'zod';

export const tabSchema = z.strictObject({
  id: z.string().min(1),
  /** `query`, or the id of another view. */
  kind: z.string(),
  title: z.string(),
  connectionId: z.string().optional(),
  position: z.number(),
  /** Whatever the view needs to open again. A query's text is kept apart and loaded on demand. */
  state: z.json().optional(),
});
export type Tab = z.infer<typeof tabSchema>;

export interface HistoryEntry {
  id: number;
  connectionId: string;
  statement: string;
  ranAt: string;
  elapsedMs: number;
  rowCount: number | null;
  failed: boolean;
}

export const savedQuerySchema = z.strictObject({
  id: z.string().min(1),
  name: z.string().trim().min(1),
  connectionId: z.string().optional(),
  text: z.string(),
});
export type SavedQuery = z.infer<typeof savedQuerySchema>;

const byId = z.strictObject({ id: z.string() });

export const tabs = {
  save: oc.input(tabSchema).output(type<void>()),
  text: oc.input(byId).output(type<string>()),
  saveText: oc.input(byId.extend({ text: z.string() })).output(type<void>()),
  /** Ends the tab's session, rolling back its transaction, and drops its results. */
  close: oc.input(byId).output(type<void>()),
  /** The tab closed last, open again. */
  reopen: oc.output(type<Tab | undefined>()),
};

export const library = {
  /** Newest first. */
  history: oc
    .input(z.strictObject({ text: z.string(), beforeId: z.int().optional(), limit: z.int().min(1).max(1000) }))
    .output(type<HistoryEntry[]>()),
  savedQueries: oc.output(type<SavedQuery[]>()),
  saveQuery: oc.input(savedQuerySchema).output(type<void>()),
  removeQuery: oc.input(byId).output(type<void>()),
};
