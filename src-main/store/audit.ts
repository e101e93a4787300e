import { type AuditEnding, type AuditIntent, type AuditRow, typingCheckTool } from '#shared/audit.ts';
import type { AuditFilter } from '#shared/rpc/app.ts';
import type { AuditTrail } from '../calls/audited.ts';
import { isRunning } from '../util/is-running.ts';
import type { StoreDatabase } from './database.ts';
import { containing, searchNewestFirst } from './search.ts';
import { sharedCommits } from './shared-commits.ts';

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
] as const;
const endingColumns = ['outcome', 'elapsed_ms', 'row_count', 'truncated', 'error_message'];
const columns = ['id', ...intentColumns, ...endingColumns].join();

type StoredRow = Omit<AuditRow, 'groups' | 'truncated'> & { groups: string; truncated: number | null };

export interface AuditSearch extends AuditFilter {
  databaseName?: string;
  userSub?: string;
  withStatement?: boolean;
  /** An ISO time. */
  since?: string;
}

function fromStored(row: StoredRow): AuditRow {
  return {
    ...row,
    groups: JSON.parse(row.groups) as string[],
    truncated: row.truncated === null ? null : row.truncated === 1,
  };
}

function filterOf(search: Omit<AuditSearch, 'limit'>) {
  const textColumns = ['sql', 'error_message', 'reason', 'tool'];
  const conditions = [
    search.text && `(${textColumns.map((column) => `${column} LIKE @text ESCAPE '\\'`).join(' OR ')})`,
    search.mode && 'mode = @mode',
    search.outcome && (search.outcome === 'problems' ? "outcome NOT IN ('success', 'running')" : 'outcome = @outcome'),
    search.serverName && 'server_name = @serverName',
    search.databaseName && 'database_name = @databaseName',
    search.userSub && 'user_sub = @userSub',
    search.withStatement && 'sql IS NOT NULL',
    search.since && 'occurred_at >= @since',
    !search.typing && `tool <> '${typingCheckTool}'`,
  ].filter((condition): condition is string => Boolean(condition));
  return { conditions, values: { ...search, typing: null, withStatement: null, text: containing(search.text ?? '') } };
}

export class EmbeddedAuditTrail implements AuditTrail {
  readonly #db: StoreDatabase;
  readonly #insert;
  readonly #update;
  readonly #commit;

  constructor(db: StoreDatabase) {
    this.#db = db;
    this.#commit = sharedCommits(db);
    this.#insert = db.prepare(
      `INSERT INTO audit_calls (${intentColumns.join()}, outcome, process_id)
       VALUES (${intentColumns.map(() => '?').join()}, 'running', ${process.pid})`,
    );
    this.#update = db.prepare(
      `UPDATE audit_calls SET ${endingColumns.map((column) => `${column} = ?`).join()} WHERE id = ?`,
    );
    this.#markAbandoned((processId) => processId === process.pid || !isRunning(processId));
  }

  async begin(intent: AuditIntent): Promise<number> {
    const values = intentColumns.map((column) =>
      column === 'groups' ? JSON.stringify(intent.groups) : intent[column],
    );
    return Number((await this.#commit(() => this.#insert.run(values))).lastInsertRowid);
  }

  async finish(id: number, { outcome, elapsed_ms, row_count, truncated, error_message }: AuditEnding): Promise<void> {
    const flag = truncated === null ? null : Number(truncated);
    await this.#commit(() => this.#update.run(outcome, elapsed_ms, row_count, flag, error_message, id));
  }

  /** Newest first. */
  async search(search: AuditSearch): Promise<AuditRow[]> {
    this.#markAbandoned((processId) => !isRunning(processId));
    const rows = await searchNewestFirst<StoredRow>(this.#db, {
      ...search,
      table: 'audit_calls',
      columns,
      ...filterOf(search),
    });
    return rows.map(fromStored);
  }

  /** Every row that matches, or the last of them, a page at a time. */
  *oldestFirst(search: Omit<AuditSearch, 'limit'>, last?: number): Generator<AuditRow> {
    const { conditions, values } = filterOf(search);
    const select = (where: string, order: string) =>
      this.#db.prepare<unknown[], StoredRow>(
        `SELECT ${columns} FROM audit_calls WHERE ${[where, ...conditions].join(' AND ')} ORDER BY id ${order}`,
      );
    const page = select('id > @after', 'LIMIT 1000');
    let after =
      last === undefined ? 0 : (select('true', 'DESC LIMIT 1 OFFSET @last').get({ ...values, last })?.id ?? 0);
    for (let rows; (rows = page.all({ ...values, after })).length > 0; after = rows.at(-1)?.id ?? Infinity) {
      yield* rows.map(fromStored);
    }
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
