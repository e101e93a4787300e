import { constants, DatabaseSync } from 'node:sqlite';
import type { ColumnRef } from '#shared/connection.ts';
import { CandorError, describeError } from '#shared/errors.ts';
import { Outline } from '#shared/sql/outline.ts';
import { foldCase, type Token, tokenize, unquote } from '#shared/sql/tokens.ts';
import { type Db, inspect } from './database.ts';

/** What may not be read, by folded name. Each entry holds the withheld column that is the reason. */
interface Taint {
  columns: Map<string, Map<string, ColumnRef>>;
  /** Virtual tables that index a withheld column. Their shadow tables, named `table_…`, hold it too. */
  tables: Map<string, ColumnRef>;
  views: Map<string, string>;
}

const folded = (token: Token) => foldCase(unquote(token));
const namesIn = (sql: string) => new Set(tokenize(sql, 'sqlite').map(folded));

/** Each generated column of a CREATE TABLE, with the names in its expression. */
function generatedColumns(sql: string): [string, string[]][] {
  const outline = new Outline(sql, 'sqlite');
  const found: [string, string[]][] = [];
  let name: Token | undefined;
  for (let at = outline.find(0, '(') + 1; at < outline.tokens.length; at = outline.after(at)) {
    name = outline.key(at) === ',' ? undefined : (name ?? outline.tokens[at]);
    if (name && outline.key(at) === 'AS')
      found.push([folded(name), outline.tokens.slice(at, outline.after(at + 1)).map(folded)]);
  }
  return found;
}

function readTaint(db: Db, withheld: ColumnRef[]): Taint {
  const objects = db
    .prepare<[], { type: string; name: string; sql: string }>(
      "SELECT type, lower(name) AS name, sql FROM sqlite_schema WHERE type IN ('table', 'view')",
    )
    .all();
  const taint: Taint = { columns: new Map(), tables: new Map(), views: new Map() };
  for (const [table, refs] of Map.groupBy(withheld, (ref) => foldCase(ref.table))) {
    taint.columns.set(table, new Map(refs.map((ref) => [foldCase(ref.column), ref])));
  }
  const virtual = objects.filter(({ sql }) => /^CREATE VIRTUAL/i.test(sql));
  for (const { type, name, sql } of objects) {
    const columns = taint.columns.get(name);
    if (type === 'view') taint.views.set(name, sql);
    else if (columns) {
      // A map's iterator reaches entries added on the way, so columns generated from generated ones are found.
      const generated = generatedColumns(sql);
      for (const [column, ref] of columns) {
        for (const [derived, sources] of generated)
          if (sources.includes(column) && !columns.has(derived)) columns.set(derived, ref);
      }
    }
  }
  const sources = new Map(withheld.map((ref) => [foldCase(ref.table), ref]));
  for (const [source, ref] of sources) {
    for (const { name, sql } of virtual) {
      if (![...reachedNames(sql, taint.views)].some((names) => names.has(source))) continue;
      taint.tables.set(name, ref);
      if (!sources.has(name)) sources.set(name, ref);
    }
  }
  return taint;
}

/** The names in a statement, then those in each view that it may reach. */
function* reachedNames(sql: string, views: Taint['views']): Generator<Set<string>> {
  for (const text of reachedTexts(sql, views)) yield namesIn(text);
}

function reachedTexts(sql: string, views: Taint['views']): Set<string> {
  const texts = new Set([sql]);
  for (const text of texts) for (const name of namesIn(text)) texts.add(views.get(name) ?? sql);
  return texts;
}

/** The columns that SQLite resolves as it prepares. Only Node's own build of it has an authorizer to tell them. */
function columnsRead(path: string, statement: string): { table: string; column: string }[] {
  const reads: { table: string; column: string }[] = [];
  using db = new DatabaseSync(path, { readOnly: true, timeout: 5000 });
  db.setAuthorizer((action, table, column) => {
    if (action === constants.SQLITE_READ) reads.push({ table: foldCase(table ?? ''), column: foldCase(column ?? '') });
    return constants.SQLITE_OK;
  });
  try {
    db.prepare(statement);
  } catch (error) {
    throw new CandorError('database_error', describeError(error).message);
  }
  return reads;
}

/** The authorizer is not told of the columns that USING and NATURAL compare. */
function comparedByJoin(statement: string, taint: Taint): ColumnRef | undefined {
  const tokens = [...reachedTexts(statement, taint.views)].flatMap((text) => tokenize(text, 'sqlite'));
  const names = new Set(tokens.map(folded));
  const natural = tokens.some(({ key }) => key === 'NATURAL');
  const joined = new Set<string>();
  let inUsing = false;
  for (const token of tokens) {
    inUsing = token.key === 'USING' || (inUsing && token.key !== ')');
    if (inUsing) joined.add(folded(token));
  }
  for (const [table, columns] of taint.columns) {
    if (names.has(table)) for (const [column, ref] of columns) if (natural || joined.has(column)) return ref;
  }
  return undefined;
}

function refuse({ table, column }: ColumnRef, how: string, hint: string): never {
  throw new CandorError('forbidden_sql', `${table}.${column} is withheld, and this statement ${how}.`, { hint });
}

/**
 * Refuses a statement that could reveal a withheld column, whatever the alias, expression or view.
 * No other connection may be open meanwhile: two builds of SQLite in one process drop each other's file locks.
 */
export function refuseWithheld(path: string, statement: string, withheld: ColumnRef[]): void {
  const taint = inspect(path, (db) => readTaint(db, withheld));
  for (const { table, column } of columnsRead(path, statement)) {
    const ref = taint.columns.get(table)?.get(column);
    if (ref) refuse(ref, 'reads it', 'Name the other columns, in place of * or a view that includes it.');
  }
  const names = [...reachedNames(statement, taint.views)].flatMap((reached) => [...reached]);
  for (const [table, ref] of taint.tables) {
    if (names.some((name) => name === table || name.startsWith(`${table}_`)))
      refuse(ref, `reads ${table}, which may hold it`, 'Read an ordinary table.');
  }
  if (withheld[0] && names.some((name) => /^sqlite_stat[2-4]$/.test(name))) {
    refuse(withheld[0], 'reads statistics that hold sampled values', 'sqlite_stat1 holds the counts alone.');
  }
  const compared = comparedByJoin(statement, taint);
  if (compared) refuse(compared, 'may compare it in a join', 'Join with ON, in place of USING or NATURAL.');
}
