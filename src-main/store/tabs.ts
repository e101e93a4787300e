import type { Tab } from '#shared/rpc/tabs.ts';
import { withoutSecrets } from '#shared/statements.ts';
import type { StoreDatabase } from './database.ts';

const closedTabsKept = 50;

/** One row a tab, so that two windows never overwrite each other's drafts. */
export class Tabs {
  readonly #db: StoreDatabase;

  constructor(db: StoreDatabase) {
    this.#db = db;
  }

  listOpen(): Tab[] {
    const definitions = this.#db
      .prepare<[], string>('SELECT definition FROM tabs WHERE closed_at IS NULL')
      .pluck()
      .all();
    return definitions.map((definition) => JSON.parse(definition) as Tab).toSorted((a, b) => a.position - b.position);
  }

  save(tab: Tab): void {
    this.#db
      .prepare('INSERT INTO tabs VALUES (?, ?, NULL) ON CONFLICT DO UPDATE SET definition = excluded.definition')
      .run(tab.id, JSON.stringify(tab));
  }

  text(id: string): string {
    return this.#db.prepare<[string], string>('SELECT text FROM tab_texts WHERE id = ?').pluck().get(id) ?? '';
  }

  saveText(id: string, text: string): void {
    this.#db.prepare('REPLACE INTO tab_texts VALUES (?, ?)').run(id, withoutSecrets(text));
  }

  close(id: string): void {
    const forgotten = `SELECT id FROM tabs WHERE closed_at NOTNULL ORDER BY closed_at DESC LIMIT -1 OFFSET ${closedTabsKept}`;
    this.#db.transaction(() => {
      this.#db.prepare('UPDATE tabs SET closed_at = ? WHERE id = ?').run(new Date().toISOString(), id);
      for (const table of ['tab_texts', 'tabs']) this.#db.exec(`DELETE FROM ${table} WHERE id IN (${forgotten})`);
    })();
  }

  reopenLast(): Tab | undefined {
    const definition = this.#db
      .prepare<[], string>(
        `UPDATE tabs SET closed_at = NULL
         WHERE id = (SELECT id FROM tabs WHERE closed_at NOTNULL ORDER BY closed_at DESC LIMIT 1) RETURNING definition`,
      )
      .pluck()
      .get();
    return definition === undefined ? undefined : (JSON.parse(definition) as Tab);
  }
}
