import type { HistoryEntry, SavedQuery } from '#shared/rpc/tabs.ts';
import { withoutSecrets } from '#shared/statements.ts';
import type { StoreDatabase } from './database.ts';
import { containing, searchNewestFirst } from './search.ts';

/** What the person ran, and what they saved. */
export class Library {
  readonly #db: StoreDatabase;

  constructor(db: StoreDatabase) {
    this.#db = db;
  }

  record(entry: Omit<HistoryEntry, 'id'>): void {
    this.#db
      .prepare('INSERT INTO history VALUES (NULL, @connectionId, @ranAt, @elapsedMs, @rowCount, @failed, @statement)')
      .run({ ...entry, failed: Number(entry.failed), statement: withoutSecrets(entry.statement) });
  }

  async history(search: { text: string; beforeId?: number; limit: number }): Promise<HistoryEntry[]> {
    const entries = await searchNewestFirst<Omit<HistoryEntry, 'failed'> & { failed: number }>(this.#db, {
      ...search,
      table: 'history',
      columns: `id, connection_id AS connectionId, ran_at AS ranAt, elapsed_ms AS elapsedMs, row_count AS rowCount,
        failed, statement`,
      conditions: search.text ? [String.raw`statement LIKE @text ESCAPE '\'`] : [],
      values: { text: containing(search.text) },
    });
    return entries.map((entry) => ({ ...entry, failed: entry.failed === 1 }));
  }

  savedQueries(): SavedQuery[] {
    return this.#db
      .prepare<[], Omit<SavedQuery, 'connectionId'> & { connectionId: string | null }>(
        'SELECT id, name, connection_id AS connectionId, text FROM saved_queries ORDER BY name COLLATE NOCASE',
      )
      .all()
      .map((query) => ({ ...query, connectionId: query.connectionId ?? undefined }));
  }

  saveQuery({ id, name, connectionId, text }: SavedQuery): void {
    this.#db
      .prepare('REPLACE INTO saved_queries VALUES (?, ?, ?, ?)')
      .run(id, name, connectionId ?? null, withoutSecrets(text));
  }

  removeQuery(id: string): void {
    this.#db.prepare('DELETE FROM saved_queries WHERE id = ?').run(id);
  }
}
