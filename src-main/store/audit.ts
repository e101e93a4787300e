import { type AuditEnding, type AuditIntent, type AuditRow, typingCheckTool } from '#shared/audit.ts';
import type { AuditFilter } from '#shared/rpc/app.ts';
import type { AuditTrail } from '../calls/audited.ts';
import { isRunning } from '../util/is-running.ts';
import type { StoreDatabase } from './database.ts';
import { containing, searchNewestFirst } from './search.ts';

const intentColumns = [
  'request_id',
  'occurred_at',
  'user_sub',
  'user_email',
  'groups',
  'mode',
  'tool',
  'server_name',
  'database_name',
  'db_type',
  'sql',
  'reason',
  'agent_client',
  'ip',
];
const endingColumns = ['outcome', 'elapsed_ms', 'row_count', 'truncated', 'error_message'];

type StoredRow = Omit<AuditRow, 'groups' | 'truncated'> & { groups: string; truncated: number | null };

export interface AuditSearch extends AuditFilter {
  databaseName?: string;
  userSub?: string;
  /** An ISO time. */
  since?: string;
}

function conditionsOf(search: AuditSearch): string[] {
  const textColumns = ['sql', 'error_message', 'reason', 'tool'];
  return [
    search.text && `(${textColumns.map((column) => `${column} LIKE @text ESCAPE '\\'`).join(' OR ')})`,
    search.mode && 'mode = @mode',
    search.outcome && (search.outcome === 'problems' ? "outcome NOT IN ('success', 'running')" : 'outcome = @outcome'),
    search.serverName && 'server_name = @serverName',
    search.databaseName && 'database_name = @databaseName',
    search.userSub && 'user_sub = @userSub',
    search.since && 'occurred_at >= @since',
    !search.typing && `tool <> '${typingCheckTool}'`,
  ].filter((condition): condition is string => Boolean(condition));
}

export class EmbeddedAuditTrail implements AuditTrail {
  readonly #db: StoreDatabase;
  readonly #insert;
  readonly #update;

  constructor(db: StoreDatabase) {
    this.#db = db;
    this.#insert = db.prepare(
      `INSERT INTO audit_calls (${intentColumns.join()}, outcome, process_id)
       VALUES (${intentColumns.map((column) => `@${column}`).join()}, 'running', ${process.pid})`,
    );
    this.#update = db.prepare(
      `UPDATE audit_calls SET ${endingColumns.map((column) => `${column} = @${column}`).join()} WHERE id = @id`,
    );
    this.#markAbandoned((processId) => processId === process.pid || !isRunning(processId));
  }

  begin(intent: AuditIntent): number {
    return Number(this.#insert.run({ ...intent, groups: JSON.stringify(intent.groups) }).lastInsertRowid);
  }

  finish(id: number, ending: AuditEnding): void {
    this.#update.run({ ...ending, truncated: ending.truncated === null ? null : Number(ending.truncated), id });
  }

  async search(search: AuditSearch): Promise<AuditRow[]> {
    this.#markAbandoned((processId) => !isRunning(processId));
    const rows = await searchNewestFirst<StoredRow>(this.#db, {
      ...search,
      table: 'audit_calls',
      columns: ['id', ...intentColumns, ...endingColumns].join(),
      conditions: conditionsOf(search),
      values: { ...search, typing: null, text: containing(search.text ?? '') },
    });
    return rows.map((row) => ({
      ...row,
      groups: JSON.parse(row.groups) as string[],
      truncated: row.truncated === null ? null : row.truncated === 1,
    }));
  }

  #markAbandoned(hasEnded: (processId: number) => boolean): void {
    const owners = this.#db.prepare<[], number>(
      "SELECT DISTINCT process_id FROM audit_calls WHERE outcome = 'running'",
    );
    for (const processId of owners.pluck().all().filter(hasEnded)) {
      this.#db
        .prepare(
          `UPDATE audit_calls SET outcome = 'abandoned', error_message = 'Candor ended before the call did.'
           WHERE outcome = 'running' AND process_id = ?`,
        )
        .run(processId);
    }
  }
}
