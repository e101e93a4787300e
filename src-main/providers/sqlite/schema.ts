import { statSync } from 'node:fs';
import { CandorError, describeError } from '#shared/errors.ts';
import type { ColumnInfo, ForeignKey, IndexInfo, Inventory, TableInfo } from '#shared/inventory.ts';
import { Outline } from '#shared/sql/outline.ts';
import { quoteIdentifier } from '#shared/sql/quote.ts';
import { foldCase } from '#shared/sql/tokens.ts';
import type { Db } from './database.ts';

/** Up to this size, counting every table takes a few milliseconds. Beyond it, only ANALYZE's figures are given. */
const countedFileBytes = 32 * 1024 * 1024;

interface ColumnRow {
  name: string;
  type: string;
  notnull: number;
  dflt_value: string | null;
  pk: number;
  /** 1 for a virtual table's hidden column; 2 and 3 for generated ones. */
  hidden: number;
}

/** The terms of a CREATE INDEX, as written. */
function indexTerms(sql: string): string[] {
  const outline = new Outline(sql, 'sqlite');
  const terms: string[] = [];
  let first = outline.find(0, '(') + 1;
  for (let at = first; at < outline.tokens.length; at = outline.after(at)) {
    if (outline.key(at) !== ',' && outline.key(at) !== ')') continue;
    terms.push(sql.slice(outline.tokens[first]?.start, outline.tokens[at - 1]?.end));
    first = at + 1;
  }
  return terms;
}

function tableReader(db: Db) {
  const pragma = <Row>(name: string, argument: string) =>
    db.prepare<[], Row>(`PRAGMA ${name}(${quoteIdentifier(argument)})`).all();
  const indexSql = new Map(
    db.prepare<[], [string, string]>("SELECT name, sql FROM sqlite_schema WHERE type = 'index'").raw().all(),
  );

  function indexes(table: string): IndexInfo[] {
    return pragma<{ name: string; unique: number }>('index_list', table)
      .map(({ name, unique }) => ({
        name,
        unique: unique === 1,
        columns: pragma<{ name: string | null }>('index_info', name).map(
          (column, at) => column.name ?? indexTerms(indexSql.get(name) ?? '')[at] ?? '',
        ),
      }))
      .reverse();
  }

  function foreignKeys(table: string): ForeignKey[] {
    const rows = pragma<{ id: number; table: string; from: string; to: string | null }>('foreign_key_list', table);
    return [...Map.groupBy(rows, ({ id }) => id).values()].reverse().map((parts) => ({
      columns: parts.map(({ from }) => from),
      table: { schema: 'main', name: parts[0]?.table ?? '' },
      references: parts.flatMap(({ to }) => to ?? []),
    }));
  }

  return (name: string, kind: TableInfo['kind']) => {
    const rows = pragma<ColumnRow>('table_xinfo', name).filter(({ hidden }) => hidden !== 1);
    const key = rows.filter(({ pk }) => pk > 0).sort((a, b) => a.pk - b.pk);
    const isRowId = (row: ColumnRow) => key.length === 1 && row.pk === 1 && /^integer$/i.test(row.type);
    const columns = rows.map((row): ColumnInfo => ({
      name: row.name,
      type: row.type,
      ...((row.notnull === 1 || isRowId(row)) && { notNull: true }),
      ...(row.dflt_value !== null && { default: row.dflt_value }),
      ...(row.hidden > 1 && { generated: true }),
    }));
    return {
      columns,
      primaryKey: key.map((row) => row.name),
      ...(kind === 'table' && { foreignKeys: foreignKeys(name), indexes: indexes(name) }),
    };
  };
}

function rowCounter(db: Db): (table: string) => number | undefined {
  if (statSync(db.name).size <= countedFileBytes) {
    return (table) =>
      db
        .prepare<[], number>(`SELECT count(*) FROM ${quoteIdentifier(table)}`)
        .pluck()
        .get();
  }
  if (!db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'sqlite_stat1'").get()) return () => undefined;
  const analyzed = new Map(
    db
      .prepare<[], [string, number]>('SELECT tbl, max(CAST(stat AS INTEGER)) FROM sqlite_stat1 GROUP BY tbl')
      .raw()
      .all(),
  );
  return (table) => analyzed.get(table);
}

/** A foreign key may spell its parent in another case, and leave out the columns to mean the primary key. */
function resolveForeignKeys(tables: TableInfo[]): void {
  const byName = new Map(tables.map((table) => [foldCase(table.name), table]));
  for (const key of tables.flatMap(({ foreignKeys }) => foreignKeys)) {
    const parent = byName.get(foldCase(key.table.name));
    if (!parent) continue;
    const spelled = (written: string) =>
      parent.columns.find(({ name }) => foldCase(name) === foldCase(written))?.name ?? written;
    key.table.name = parent.name;
    key.references = key.references.length > 0 ? key.references.map(spelled) : parent.primaryKey;
  }
}

/** Each object is inspected by itself, so that one broken view or missing module marks only that object. */
export function readSchema(db: Db): Inventory {
  const objects = db
    .prepare<[], { name: string; kind: TableInfo['kind'] }>(
      `SELECT name, CASE WHEN type = 'table' AND rootpage = 0 THEN 'virtual-table' ELSE type END AS kind
       FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\'
       ORDER BY name COLLATE NOCASE`,
    )
    .all();
  const shadows = new Set(
    objects.some(({ kind }) => kind === 'virtual-table')
      ? db.prepare("SELECT name FROM pragma_table_list WHERE type = 'shadow'").pluck().all()
      : [],
  );
  const [readTable, countRows] = [tableReader(db), rowCounter(db)];
  const tables = objects
    .filter(({ name }) => !shadows.has(name))
    .map(({ name, kind }) => {
      const table: TableInfo = {
        schema: 'main',
        name,
        kind,
        columns: [],
        primaryKey: [],
        foreignKeys: [],
        indexes: [],
      };
      try {
        Object.assign(table, readTable(name, kind));
        if (kind === 'table') table.estimatedRows = countRows(name);
      } catch (error) {
        table.problem = describeError(error).message;
      }
      return table;
    });
  resolveForeignKeys(tables);
  const serverVersion = String(db.prepare('SELECT sqlite_version()').pluck().get());
  return { tables, searchPath: ['main'], sampled: false, truncated: false, serverVersion };
}

/** The statements that created a table or view, then those of its indexes and triggers. */
export function readDefinition(db: Db, name: string): string {
  const statements = db
    .prepare<[string], string>(
      `SELECT sql FROM sqlite_schema WHERE tbl_name = ? COLLATE NOCASE AND sql IS NOT NULL
       ORDER BY type = 'trigger', type = 'index', name`,
    )
    .pluck()
    .all(name);
  if (statements.length === 0)
    throw new CandorError('database_error', `There is no table or view named ${name}.`, {
      hint: 'Refresh the schema.',
    });
  // A stored statement can end in a line comment, which would swallow the semicolon.
  return statements
    .map((sql) => (/--[^\n]*$/.test(sql.slice(sql.lastIndexOf('\n') + 1)) ? `${sql}\n;` : `${sql};`))
    .join('\n\n');
}
