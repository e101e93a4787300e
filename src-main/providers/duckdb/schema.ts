import type { DuckDBConnection } from '@duckdb/node-api';
import { CandorError } from '#shared/errors.ts';
import type { ColumnInfo, Inventory, TableInfo, TableRef } from '#shared/inventory.ts';
import { select } from './connection.ts';

/** An attached database's main schema goes by the database's name, which is how a statement reaches it. */
const shownSchema = `CASE WHEN database_name = current_database() THEN schema_name
  WHEN schema_name = 'main' AND database_name NOT IN ('system', 'temp') THEN database_name END`;

/** The engine builds one JSON text, which is much faster than reading 100,000 columns value by value. */
const inventoryQuery = `
  WITH relations AS (
    SELECT table_oid, ${shownSchema} AS schema, table_name AS name, 'table' AS kind, estimated_size, comment
    FROM duckdb_tables() WHERE NOT internal
    UNION ALL
    SELECT view_oid, ${shownSchema}, view_name, 'view', NULL, comment FROM duckdb_views() WHERE NOT internal
  ), columns AS (
    SELECT table_oid, list([column_name, data_type, if(is_nullable, NULL, 'x'), column_default, if(is_generated, 'x', NULL), comment]
      ORDER BY column_index) AS columns
    FROM duckdb_columns() WHERE NOT internal AND column_name IS NOT NULL GROUP BY ALL
  ), constraints AS (
    SELECT table_oid, list({ type: constraint_type, name: constraint_name, columns: constraint_column_names,
      "table": referenced_table, "references": referenced_column_names } ORDER BY constraint_index) AS constraints
    FROM duckdb_constraints() WHERE constraint_type IN ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY') GROUP BY ALL
  ), indexes AS (
    SELECT table_oid, list({ name: index_name, columns: coalesce(TRY_CAST(expressions AS VARCHAR[]), [expressions]),
      "unique": is_unique } ORDER BY index_name) AS indexes
    FROM duckdb_indexes() GROUP BY ALL
  )
  SELECT version() AS version, to_json(list({ schema: schema, name: name, kind: kind, rows: estimated_size,
    comment: comment, columns: columns, constraints: constraints, indexes: indexes } ORDER BY schema, name)) AS tables
  FROM relations LEFT JOIN columns USING (table_oid) LEFT JOIN constraints USING (table_oid)
    LEFT JOIN indexes USING (table_oid)`;

type Text = string | null;
type ColumnRow = [name: string, type: string, notNull: Text, fallback: Text, generated: Text, comment: Text];

interface TableRow {
  schema: Text;
  name: string;
  kind: 'table' | 'view';
  rows: number | null;
  comment: Text;
  columns: ColumnRow[] | null;
  constraints: { type: string; name: string; columns: string[]; table: string; references: string[] }[] | null;
  indexes: TableInfo['indexes'] | null;
}

function toColumn([name, type, notNull, fallback, generated, comment]: ColumnRow): ColumnInfo {
  const column: ColumnInfo = { name, type };
  if (notNull) column.notNull = true;
  if (generated) column.generated = true;
  else if (fallback !== null) column.default = fallback;
  if (comment) column.comment = comment;
  return column;
}

const unquote = (text: string) => /^"((?:[^"]|"")*)"$/.exec(text)?.[1]?.replaceAll('""', '"') ?? text;

function toTable(row: TableRow, schema: string): TableInfo {
  const constraints = (type: string) => (row.constraints ?? []).filter((constraint) => constraint.type === type);
  return {
    schema,
    name: row.name,
    kind: row.kind,
    columns: (row.columns ?? []).map(toColumn),
    primaryKey: constraints('PRIMARY KEY')[0]?.columns ?? [],
    // A foreign key cannot leave its schema.
    foreignKeys: constraints('FOREIGN KEY').map(({ columns, table, references }) => ({
      columns,
      table: { schema, name: table },
      references,
    })),
    indexes: [
      ...constraints('UNIQUE').map(({ name, columns }) => ({ name, columns, unique: true })),
      ...(row.indexes ?? []).map((index) => ({ ...index, columns: index.columns.map(unquote) })),
    ],
    estimatedRows: row.rows ?? undefined,
    comment: row.comment ?? undefined,
    problem: row.columns ? undefined : 'DuckDB cannot resolve the columns of this view.',
  };
}

export async function readSchema(connection: DuckDBConnection): Promise<Inventory> {
  const [found] = await select<{ version: string; tables: Text }>(connection, inventoryQuery);
  const rows: TableRow[] = JSON.parse(found!.tables ?? '[]');
  const tables = rows.flatMap((row) => (row.schema === null ? [] : [toTable(row, row.schema)]));
  return {
    tables,
    searchPath: ['main'],
    sampled: false,
    truncated: tables.length < rows.length,
    serverVersion: found!.version.replace(/^v/, ''),
  };
}

export async function readDefinition(connection: DuckDBConnection, { schema, name }: TableRef): Promise<string> {
  const rows = await select<{ sql: string }>(
    connection,
    `SELECT sql FROM (
       SELECT 1 AS part, database_name, schema_name, table_name, sql FROM duckdb_tables()
       UNION ALL SELECT 1, database_name, schema_name, view_name, sql FROM duckdb_views()
       UNION ALL SELECT 2, database_name, schema_name, table_name, sql FROM duckdb_indexes()
     ) WHERE ${shownSchema} = $1 AND table_name = $2 ORDER BY part, sql`,
    [schema, name],
  );
  if (rows.length === 0) {
    throw new CandorError('database_error', `There is no table ${schema}.${name}.`, { hint: 'Refresh the schema.' });
  }
  return rows.map(({ sql }) => sql.trim()).join('\n\n');
}
