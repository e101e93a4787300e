import { eventIterator, oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { RunEvent, TabTransaction } from '../statement-run.ts';
import type { Verdict } from '../verdict.ts';

export const runRequestSchema = z.strictObject({
  tabId: z.string(),
  connectionId: z.string(),
  /** One statement or a script. It runs in the tab's session and stops at the first error. */
  text: z.string(),
  /** Values by placeholder as written, such as `$1` or `:name`. The engine binds them. */
  parameters: z.record(z.string(), z.string().nullable()).optional(),
  /** Reads a long result to its end without pausing. */
  readAll: z.boolean().optional(),
  /** The token of a `confirmation-required` event. */
  confirmation: z.string().optional(),
});
export type RunRequest = z.infer<typeof runRequestSchema>;

export const editor = {
  /** Replaces the tab's results, unless it ends in `confirmation-required`. */
  run: oc.input(runRequestSchema).output(eventIterator(type<RunEvent>())),
  /** Stops the tab's statement in the engine. The run's events say how it ended. */
  cancel: oc.input(z.strictObject({ tabId: z.string() })).output(type<void>()),
  /** The tabs whose transaction is not idle. */
  transactions: oc.output(type<Record<string, TabTransaction>>()),
  /** Checks one statement against the schema last read. `typing` marks a check that nobody asked for. */
  check: oc
    .input(z.strictObject({ connectionId: z.string(), statement: z.string(), typing: z.boolean().optional() }))
    .output(type<Verdict>()),
  /** Looks through a whole MongoDB collection for a path that its sample lacks. */
  searchPath: oc
    .input(z.strictObject({ connectionId: z.string(), collection: z.string(), path: z.string() }))
    .output(type<'found' | 'absent' | 'timed-out'>()),
};
