import pg from 'pg';
import type { AuditEnding, AuditIntent } from '#shared/audit.ts';
import { CandorError, describeError } from '#shared/errors.ts';
import type { AuditTrail } from '../calls/audited.ts';
import type { History, HistoryEntry } from './tool.ts';

const intentColumns = {
  request_id: 'text NOT NULL',
  occurred_at: 'timestamptz NOT NULL',
  user_sub: 'text NOT NULL',
  user_email: 'text',
  groups: 'text[] NOT NULL',
  mode: 'text NOT NULL',
  tool: 'text NOT NULL',
  server_name: 'text',
  database_name: 'text',
  db_type: 'text',
  sql: 'text',
  reason: 'text',
  agent_client: 'text',
  ip: 'text',
} satisfies Record<keyof AuditIntent, string>;
const intentNames = Object.keys(intentColumns) as (keyof AuditIntent)[];

/** The lock lets replicas start together. Where the table exists, the role needs no right to create anything. */
const migration = `
  DO $$ BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('candor.audit_calls'));
    IF to_regclass('audit_calls') IS NOT NULL THEN RETURN; END IF;
    CREATE TABLE audit_calls (
      id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
      ${intentNames.map((name) => `${name} ${intentColumns[name]}`).join()},
      outcome text NOT NULL DEFAULT 'running',
      elapsed_ms integer,
      row_count bigint,
      truncated boolean,
      error_message text
    );
    CREATE INDEX audit_calls_db_type ON audit_calls (db_type, occurred_at) WHERE db_type IS NOT NULL;
    CREATE INDEX audit_calls_history ON audit_calls (user_sub, id);
    CREATE INDEX audit_calls_running ON audit_calls (occurred_at) WHERE outcome = 'running';
  END $$`;

const insert = `INSERT INTO audit_calls (${intentNames.join()}) VALUES (${intentNames.map((_, i) => `$${i + 1}`).join()}) RETURNING id`;
const update =
  'UPDATE audit_calls SET outcome = $2, elapsed_ms = $3, row_count = $4, truncated = $5, error_message = $6 WHERE id = $1';
/** No call may run for more than half of this, so its replica is gone. */
const markAbandoned = `
  UPDATE audit_calls SET outcome = 'abandoned', error_message = 'The gateway ended before the call did.'
  WHERE outcome = 'running' AND occurred_at < now() - interval '2 minutes'`;
const history = `
  SELECT request_id, sql, reason, occurred_at, elapsed_ms, row_count::int, outcome FROM audit_calls
  WHERE user_sub = $1 AND server_name = $2 AND database_name = $3 AND sql IS NOT NULL
    AND occurred_at >= coalesce($4::timestamptz, '-infinity')
  ORDER BY id DESC LIMIT $5`;

const timeoutMs = 5000;
const sweepEveryMs = 30_000;

/** PostgreSQL's text cannot hold NUL, and a call that holds one must still be recorded. */
const storable = (value: unknown) => (typeof value === 'string' ? value.replaceAll('\0', '\u2400') : value);

/** The audit trail that replicas share. */
export class PostgresAuditTrail implements AuditTrail, AsyncDisposable {
  readonly #pool: pg.Pool;
  readonly #sweeper = setInterval(() => void this.#pool.query(markAbandoned).catch(() => {}), sweepEveryMs).unref();

  private constructor(connectionString: string) {
    const limits = { max: 8, connectionTimeoutMillis: timeoutMs, query_timeout: timeoutMs, keepAlive: true };
    this.#pool = new pg.Pool({ connectionString, application_name: 'Candor audit', ...limits });
    // An idle connection that breaks leaves the pool, and the next write opens another.
    this.#pool.on('error', () => {});
  }

  static async open(url: string): Promise<PostgresAuditTrail> {
    const trail = new PostgresAuditTrail(url);
    try {
      await trail.#pool.query(migration);
      await trail.#pool.query(markAbandoned);
      return trail;
    } catch (error) {
      await trail[Symbol.asyncDispose]();
      throw new CandorError('configuration', `The audit database cannot be used: ${describeError(error).message}`, {
        hint: 'Check audit.url, and that its role may create the table audit_calls.',
      });
    }
  }

  async begin(intent: AuditIntent): Promise<number> {
    const values = intentNames.map((name) => storable(intent[name]));
    const { rows } = await this.#pool.query<{ id: string }>({ name: 'begin', text: insert, values });
    return Number(rows[0]?.id);
  }

  async finish(id: number, { outcome, elapsed_ms, row_count, truncated, error_message }: AuditEnding): Promise<void> {
    const values = [id, outcome, elapsed_ms, row_count, truncated, storable(error_message)];
    const { rowCount } = await this.#pool.query({ name: 'finish', text: update, values });
    if (rowCount !== 1) throw new Error('the row for this call is gone');
  }

  readonly history: History = async ({ userSub, serverName, databaseName, since, limit }) => {
    const values = [userSub, serverName, databaseName, since, limit];
    const { rows } = await this.#pool.query<Omit<HistoryEntry, 'occurred_at'> & { occurred_at: Date }>(history, values);
    return rows.map((row) => ({ ...row, occurred_at: row.occurred_at.toISOString() }));
  };

  readonly ready = () => this.#pool.query('SELECT FROM audit_calls LIMIT 0');

  [Symbol.asyncDispose](): Promise<void> {
    clearInterval(this.#sweeper);
    return this.#pool.end();
  }
}
