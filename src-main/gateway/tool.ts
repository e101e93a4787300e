import type { z } from 'zod';
import type { AuditRow } from '#shared/audit.ts';
import type { Call, Caller, Door } from '../calls/operation.ts';
import type { Action, Constraints, Policy } from './policy.ts';

export interface HistoryQuery {
  userSub: string;
  serverName: string;
  databaseName: string;
  since?: string;
  limit: number;
}

export type HistoryEntry = Pick<
  AuditRow,
  'request_id' | 'sql' | 'reason' | 'occurred_at' | 'elapsed_ms' | 'row_count' | 'outcome'
>;
/** The gateway calls that carried a statement, newest first. */
export type History = (query: HistoryQuery) => Promise<HistoryEntry[]>;

export interface ToolContext {
  caller: Caller;
  policy: Policy;
  door: Door;
  history: History;
  /** Audits work that reaches no database. The door audits the rest. */
  recorded(work: () => string | Promise<string>): Promise<string>;
  /** The call for the door, on the target that the arguments name. A refusal is audited, then thrown. */
  authorize(action: Action, options?: { takesReason: boolean }): Promise<Authorized>;
}

export interface Authorized {
  call: Omit<Call<unknown>, 'input'>;
  constraints: Constraints;
}

export interface Tool<Input = unknown> {
  description: string;
  input: z.ZodType<Input>;
  /** Gives JSON text, so that no value passes through a JavaScript number. */
  run(input: Input, context: ToolContext): Promise<string>;
}

export const defineTool = <Input>(tool: Tool<Input>): Tool => tool;
