import type { Target } from '../calls/operation.ts';

export type ServerKind = 'postgres' | 'mongo' | 'sqlite' | 'duckdb' | 'mysql' | 'mssql';
export type Action = 'query_read' | 'schema_read' | 'history_read';

export interface Database {
  name: string;
  description?: string;
  /** Absent for a kind of server that has no adapter. */
  target?: Target;
  /** Reads the password again, after the server has refused it. */
  reloadSecret?(): void;
}

export interface Server {
  name: string;
  kind: ServerKind;
  description?: string;
  databases: Database[];
}

export interface Grant {
  group: string;
  /** A name, or `*`. */
  server: string;
  database: string;
  action: Action;
  constraints?: { row_limit?: number; statement_timeout_ms?: number; require_reason?: boolean };
}

export interface Policy {
  servers: Server[];
  grants: Grant[];
}

export interface Constraints {
  rowLimit: number;
  timeoutMs: number;
  requireReason: boolean;
}

const covers = (granted: Action, asked: Action) =>
  granted === asked || (granted === 'query_read' && asked === 'schema_read');

/** The strictest of the grants that cover an action, or any action if none is named. No grant means no. */
export function constraintsFor(
  { grants }: Policy,
  groups: string[],
  asked: { server: string; database: string; action?: Action },
): Constraints | undefined {
  let merged: Constraints | undefined;
  for (const { group, server, database, action, constraints = {} } of grants) {
    if (!groups.includes(group) || !covers(action, asked.action ?? action)) continue;
    if ((server !== '*' && server !== asked.server) || (database !== '*' && database !== asked.database)) continue;
    merged ??= { rowLimit: Infinity, timeoutMs: Infinity, requireReason: false };
    merged.rowLimit = Math.min(merged.rowLimit, constraints.row_limit ?? Infinity);
    merged.timeoutMs = Math.min(merged.timeoutMs, constraints.statement_timeout_ms ?? Infinity);
    merged.requireReason ||= constraints.require_reason === true;
  }
  return merged;
}
