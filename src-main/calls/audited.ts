import { randomUUID } from 'node:crypto';
import type { AuditEnding, AuditIntent } from '#shared/audit.ts';
import type { Engine } from '#shared/engine.ts';
import { CandorError, describeError } from '#shared/errors.ts';
import { limits } from '#shared/limits.ts';
import { withoutSecrets } from '#shared/statements.ts';
import type { Caller } from './operation.ts';

export interface AuditTrail {
  /** Commits a row whose outcome is `running`, and gives its id. */
  begin(intent: AuditIntent): number | Promise<number>;
  finish(id: number, ending: AuditEnding): void | Promise<void>;
}

export interface AuditEntry {
  caller: Caller;
  tool: string;
  engine?: Engine;
  server?: string;
  database?: string;
  statement?: string;
  reason?: string;
  requestId?: string;
}

/** What the work has to report. It is recorded whether the work succeeds or fails. */
export interface Tally {
  rowCount: number | null;
  truncated: boolean | null;
}

const withheldMessage = 'Not recorded, because the message may quote a secret in the statement.';

async function record<T>(write: () => T | Promise<T>, consequence: string): Promise<T> {
  try {
    return await write();
  } catch (error) {
    throw new CandorError('audit_unavailable', `The audit trail cannot be written, so ${consequence}.`, {
      hint: `The store reported: ${describeError(error).message}`,
    });
  }
}

/** Records the intent, does the work and records how it ended. Work that cannot be recorded does not start. */
export async function audited<T>(trail: AuditTrail, entry: AuditEntry, work: (tally: Tally) => Promise<T>): Promise<T> {
  const { caller, engine } = entry;
  const statement = entry.statement?.slice(0, limits.statementCharacters) ?? null;
  const sql = statement && withoutSecrets(statement, engine);
  const intent: AuditIntent = {
    request_id: entry.requestId ?? randomUUID(),
    occurred_at: new Date().toISOString(),
    user_sub: caller.subject,
    user_email: caller.email ?? null,
    groups: caller.groups ?? [],
    mode: caller.mode,
    tool: entry.tool,
    server_name: entry.server ?? null,
    database_name: entry.database ?? null,
    db_type: engine === 'mongodb' ? 'mongo' : (engine ?? null),
    sql,
    reason: entry.reason ?? null,
    agent_client: caller.client ?? null,
    ip: caller.ip ?? null,
  };
  const id = await record(() => trail.begin(intent), 'nothing was run');

  const began = performance.now();
  const tally: Tally = { rowCount: null, truncated: null };
  const finish = (outcome: AuditEnding['outcome'], message: string | null) => {
    const elapsed_ms = Math.round(performance.now() - began);
    const error_message = message !== null && sql !== statement ? withheldMessage : message;
    const ending = { outcome, elapsed_ms, row_count: tally.rowCount, truncated: tally.truncated, error_message };
    return record(() => trail.finish(id, ending), 'the outcome of a call that was made is withheld');
  };

  let output: T;
  try {
    output = await work(tally);
  } catch (error) {
    const { code, message } = describeError(error);
    await finish(code, message);
    throw error;
  }
  await finish('success', null);
  return output;
}
