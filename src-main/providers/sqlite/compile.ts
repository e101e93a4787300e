import Database from 'better-sqlite3';
import { Outline } from '#shared/sql/outline.ts';
import { quoteIdentifier } from '#shared/sql/quote.ts';
import { splitSql } from '#shared/sql/split.ts';
import { foldCase, type Token, tokenize, unquote, wordSet } from '#shared/sql/tokens.ts';
import type { CompileCheck } from '#shared/verdict.ts';
import { type Db, openReadOnly } from './database.ts';
import { readObjection, translateError } from './errors.ts';

/** Long enough to outlast another connection's commit, and too short to be felt. */
const lockWaitMs = 50;
const namesNothing = wordSet('BEGIN COMMIT END ROLLBACK SAVEPOINT RELEASE ATTACH DETACH VACUUM');
const beforeOperand = wordSet('WHERE AND OR ON WHEN THEN ELSE HAVING SELECT ( ,');

const notChecked = (why: string): CompileCheck => ({ kind: 'not-checked', why });
const folded = (token: Token | undefined) => (token ? foldCase(unquote(token)) : '');

/** SQLite's complaint about a statement. Trouble with the file is no verdict on the statement, and is thrown. */
function complaint(attempt: () => unknown): string | undefined {
  try {
    attempt();
    return undefined;
  } catch (error) {
    if (error instanceof Database.SqliteError && error.code.startsWith('SQLITE_ERROR')) return error.message;
    throw error;
  }
}

/** Runs definitions on an empty database in memory. */
function complaintOnCopy(...definitions: string[]): string | undefined {
  const copy = new Database(':memory:');
  try {
    return complaint(() => definitions.forEach((definition) => copy.prepare(definition).run()));
  } finally {
    copy.close();
  }
}

/** The parser throws away what stands beside `0 AND` or before `IN ()`. This spelling keeps it. */
function withDeadBranchesKept(statement: string): string {
  if (!/\b(?:AND|OR|IN)\b/i.test(statement)) return statement;
  const tokens = tokenize(statement, 'sqlite');
  let kept = '';
  let copied = 0;
  for (const [at, token] of tokens.entries()) {
    const before = tokens[at - 1]?.key ?? '';
    const emptyList = token.key === ')' && before === '(' && tokens[at - 2]?.key === 'IN';
    if (!emptyList && !(/^(?:0+|0x0+)$/i.test(token.text) && beforeOperand.has(before))) continue;
    kept += statement.slice(copied, token.start) + (emptyList ? 'NULL' : '+');
    copied = token.start;
  }
  return kept + statement.slice(copied);
}

/** Looks at what preparing a statement passes over. It reads the statement's text, and runs nothing on the file. */
class DeeperLook {
  /** Why a pass would claim too much. */
  unreached?: string;
  readonly #db: Db;
  readonly #statement: string;
  readonly #outline: Outline;
  readonly #first: number;

  constructor(db: Db, statement: string, outline: Outline) {
    this.#db = db;
    this.#statement = statement;
    this.#outline = outline;
    this.#first = outline.explained;
  }

  complaint(): string | undefined {
    const outline = this.#outline;
    const object = outline.key(outline.skip(this.#first + 1, 'TEMP TEMPORARY'));
    const command = `${outline.key(this.#first)} ${object}`;
    if (command === 'CREATE VIRTUAL')
      this.unreached = "SQLite reads a virtual table's arguments only when it creates it.";
    else if (
      command.startsWith('CREATE') &&
      outline.has(this.#first, 'IF', 'NOT', 'EXISTS') &&
      this.#exists(this.#createdName())
    ) {
      this.unreached = 'The object exists already, so SQLite does not read the rest of the statement.';
    }
    if (this.unreached) return undefined;
    this.#noteUnusedWindow();
    if (command === 'CREATE TRIGGER') return this.#trigger();
    return (
      (command === 'CREATE VIEW' ? this.#viewQuery() : this.#missingName(withDeadBranchesKept(this.#statement))) ??
      (command === 'ALTER TABLE' ? this.#addedColumn() : undefined) ??
      // A read-only connection skips CHECK constraints.
      (command === 'CREATE TABLE' && !outline.has(this.#first, 'AS')
        ? complaintOnCopy(this.#text(this.#first))
        : undefined) ??
      this.#foreignKeys() ??
      this.#unusedCtes()
    );
  }

  #text(from: number, to = this.#outline.tokens.length): string {
    const { tokens } = this.#outline;
    return this.#statement.slice(tokens[from]?.start, tokens[to]?.start);
  }

  #exists(name: string): boolean {
    return this.#db.prepare('SELECT 1 FROM sqlite_schema WHERE name = ? COLLATE NOCASE').get(name) !== undefined;
  }

  #createdName(): string {
    const at = this.#outline.skip(this.#first + 1, 'TEMP TEMPORARY UNIQUE') + 1;
    return folded(this.#outline.dottedName(this.#outline.skip(at, 'IF NOT EXISTS')).parts.at(-1));
  }

  /** A probe is not the person's statement, so only a name that it lacks counts against theirs. */
  #missingName(probe: string): string | undefined {
    const message = probe === this.#statement ? undefined : complaint(() => this.#db.prepare(probe));
    return message?.startsWith('no such ') ? message : undefined;
  }

  #viewQuery(): string | undefined {
    const outline = this.#outline;
    const as = outline.find(this.#first, 'AS');
    const query = withDeadBranchesKept(this.#text(as + 1));
    const columns = outline.key(as - 1) === ')' ? this.#text(outline.find(this.#first, '('), as) : '';
    const name = quoteIdentifier(this.#createdName());
    return complaint(() => this.#db.prepare(`WITH ${name} ${columns} AS (${query}\n) SELECT * FROM ${name}`));
  }

  /** A trigger is resolved with the statement that would fire it, so that is prepared against a temporary copy. */
  #trigger(): string | undefined {
    const outline = this.#outline;
    const timing = outline.dottedName(outline.skip(outline.find(this.#first, 'TRIGGER') + 1, 'IF NOT EXISTS')).next;
    const event = outline.skip(timing, 'BEFORE AFTER INSTEAD OF');
    const on = outline.find(event, 'ON');
    const { parts, next } = outline.dottedName(on + 1);
    const table = this.#text(on + 1, next);
    const columns =
      outline.key(event + 1) === 'OF'
        ? outline.tokens.slice(event + 2, on).flatMap(({ key, text }) => (key === ',' ? [] : text))
        : this.#db
            .prepare<[string], string>('SELECT name FROM pragma_table_info(?) LIMIT 1')
            .pluck()
            .all(folded(parts.at(-1)))
            .map(quoteIdentifier);
    const firing = {
      INSERT: `INSERT INTO ${table} DEFAULT VALUES`,
      UPDATE: `UPDATE ${table} SET ${columns.map((column) => `${column} = NULL`).join()}`,
    }[outline.key(event)];
    // The file stays closed to writing: this opens only the connection's own temporary schema.
    this.#db.exec('PRAGMA query_only = OFF; PRAGMA temp_store = MEMORY');
    const message = complaint(() => {
      this.#db.prepare(`CREATE TEMP TRIGGER probe ${withDeadBranchesKept(this.#text(timing))}`).run();
      this.#db.prepare(firing ?? `DELETE FROM ${table}`);
    });
    if (message && /^no such |has no column named/.test(message)) return message;
    if (message || outline.tokens.some(({ key }) => key === 'WITH'))
      this.unreached = 'SQLite may not have resolved every name in the trigger.';
    return undefined;
  }

  /** A new column's expressions are resolved only as the ALTER runs, so it runs on an empty copy of its table. */
  #addedColumn(): string | undefined {
    const { next, parts } = this.#outline.dottedName(this.#first + 2);
    if (!['ADD', 'ALTER'].includes(this.#outline.key(next))) return undefined;
    const sql = this.#db
      .prepare<[string], string>("SELECT sql FROM sqlite_schema WHERE type = 'table' AND name = ? COLLATE NOCASE")
      .pluck()
      .get(folded(parts.at(-1)));
    if (sql && !complaintOnCopy(sql)) return complaintOnCopy(sql, this.#text(this.#first));
    this.unreached = 'The table could not be copied to try the change on.';
    return undefined;
  }

  #foreignKeys(): string | undefined {
    const outline = this.#outline;
    for (const [at, { key }] of outline.tokens.entries()) {
      if (key !== 'REFERENCES') continue;
      const columns = outline.key(at + 2) === '(' ? this.#text(at + 3, outline.after(at + 2) - 1) : '1';
      const parent = this.#text(at + 1, at + 2);
      const isOwn = outline.key(this.#first) === 'CREATE' && folded(outline.tokens[at + 1]) === this.#createdName();
      // A new table's own columns are resolved by a constraint that names them.
      const end = outline.after(outline.find(this.#first, '(')) - 1;
      const message = isOwn
        ? complaintOnCopy(`${this.#text(this.#first, end)}, CHECK (coalesce(${columns}, 1)) ${this.#text(end)}`)
        : this.#missingName(`SELECT ${columns} FROM ${parent}`);
      if (message) return message;
    }
    return undefined;
  }

  /** SQLite never resolves a CTE that nothing reads. An outermost one can be read by a probe. */
  #unusedCtes(): string | undefined {
    const outline = this.#outline;
    const { tokens } = outline;
    const outermost = outline.find(0, 'WITH');
    const read = Map.groupBy(
      [...tokens.keys()].filter((at) => /^(?:FROM|JOIN|IN|[,(])$/.test(outline.key(at - 1))),
      (at) => folded(tokens[at]),
    );
    for (let at = 0; at < tokens.length; at++) {
      const clause = outline.withClause(at);
      for (const { name, open } of clause?.ctes ?? []) {
        const used = read
          .get(folded(name))
          ?.some((use) => tokens[use] !== name && (use < open || use >= outline.after(open)));
        const message =
          at === outermost
            ? this.#missingName(`${this.#text(at, clause?.next)} SELECT * FROM ${name.text}`)
            : undefined;
        if (message && !used) return message;
        // One that is read may lean on the columns of the query that reads it.
        if (message || (!used && at !== outermost))
          this.unreached = `SQLite may not have resolved the names inside ${name.text}.`;
      }
    }
    return undefined;
  }

  #noteUnusedWindow(): void {
    const outline = this.#outline;
    const used = new Set(outline.tokens.filter((_, at) => ['OVER', '('].includes(outline.key(at - 1))).map(folded));
    for (const [start, { key }] of outline.tokens.entries()) {
      if (key !== 'WINDOW') continue;
      for (
        let at = start;
        outline.key(at + 2) === 'AS' && (at === start || outline.key(at) === ',');
        at = outline.after(at + 3)
      ) {
        if (!used.has(folded(outline.tokens[at + 1])))
          this.unreached = 'SQLite does not resolve the names in a window that nothing uses.';
      }
    }
  }
}

/** Has SQLite resolve a statement's names, on a connection that cannot write. */
export function compile({ path, statement: text }: { path: string; statement: string }): CompileCheck {
  const [only, another] = splitSql(text, 'sqlite');
  if (!only || another || text.includes('\0')) return notChecked('The text is not exactly one statement.');
  const statement = text.slice(0, only.end);
  const outline = new Outline(statement, 'sqlite');
  const command = outline.key(outline.explained);
  if (command === 'PRAGMA') return notChecked('SQLite applies a PRAGMA as it compiles it, so Candor does not try.');

  using db = openReadOnly(path, lockWaitMs);
  try {
    const look = new DeeperLook(db, statement, outline);
    const message = complaint(() => db.prepare(statement)) ?? look.complaint();
    if (message) return readObjection(message, statement);
    if (namesNothing.has(command)) return notChecked(`SQLite checks ${command} only when it runs.`);
    return look.unreached ? notChecked(look.unreached) : { kind: 'passed' };
  } catch (error) {
    throw translateError(error, path);
  }
}
