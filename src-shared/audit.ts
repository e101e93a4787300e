import type { ErrorCode } from './errors.ts';

/** `running` until the call ends; `abandoned` if its process ended first. */
export type AuditOutcome = 'success' | 'running' | 'abandoned' | ErrorCode;

/** Recorded before the driver is touched. */
export interface AuditIntent {
  request_id: string;
  occurred_at: string;
  user_sub: string;
  user_email: string | null;
  groups: string[];
  mode: string;
  /** The operation's id, or the MCP tool's name. */
  tool: string;
  server_name: string | null;
  database_name: string | null;
  db_type: string | null;
  sql: string | null;
  reason: string | null;
  agent_client: string | null;
  ip: string | null;
}

/** Recorded before the caller is answered. */
export interface AuditEnding {
  outcome: AuditOutcome;
  elapsed_ms: number | null;
  row_count: number | null;
  truncated: boolean | null;
  error_message: string | null;
}

/** A row of `audit_calls`. */
export interface AuditRow extends AuditIntent, AuditEnding {
  id: number;
}

/** The `tool` of a check made while the person types. The Audit view hides these unless asked. */
export const typingCheckTool = 'editor.check';
