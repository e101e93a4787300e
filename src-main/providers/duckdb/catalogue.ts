import type { DuckDBConnection } from '@duckdb/node-api';
import { select } from './connection.ts';

/** Something stored that a statement can name. */
export interface Entry {
  kind: 'table' | 'view' | 'macro' | 'table_macro' | 'type' | 'sequence';
  database: string;
  schema: string;
  name: string;
  internal: boolean;
  /** The CREATE statement of a table or view, or the body of a macro. */
  sql: string;
  /** Of a macro. */
  parameters: string[];
  /** Of a table: the CREATE INDEX statements. */
  indexes: string[];
}

export interface Catalogue {
  /** Where an unqualified name is looked up. */
  database: string;
  databases: string[];
  /** Every schema but the built-in ones, as database and name. */
  schemas: string[][];
  /** By lower-case name. */
  entries: Map<string, Entry[]>;
  /** Scalar functions that DuckDB marks as having side effects. */
  effectful: Set<string>;
  /** Built into DuckDB or an extension. */
  tableFunctions: Set<string>;
  /** From the extensions that a person has loaded. */
  extensionFunctions: Set<string>;
}

const entriesQuery = `
  WITH indexes AS (SELECT table_oid, list(sql) AS indexes FROM system.main.duckdb_indexes() GROUP BY ALL)
  SELECT kind, database_name AS database, schema_name AS schema, name, internal, coalesce(sql, '') AS sql,
    []::VARCHAR[] AS parameters, coalesce(indexes, []) AS indexes
  FROM (
    SELECT 'table' AS kind, database_name, schema_name, table_name AS name, internal, sql, indexes
    FROM system.main.duckdb_tables() LEFT JOIN indexes USING (table_oid)
    UNION ALL BY NAME
    SELECT 'view' AS kind, database_name, schema_name, view_name AS name, internal, sql FROM system.main.duckdb_views()
    UNION ALL BY NAME
    SELECT 'sequence' AS kind, database_name, schema_name, sequence_name AS name, false AS internal
    FROM system.main.duckdb_sequences()
    UNION ALL BY NAME
    SELECT 'type' AS kind, database_name, schema_name, type_name AS name, internal
    FROM system.main.duckdb_types() WHERE NOT internal
  )`;

const placesQuery = `
  SELECT system.main.current_database() AS database,
    (SELECT list(database_name) FROM system.main.duckdb_databases() WHERE NOT internal) AS databases,
    (SELECT coalesce(list([database_name, schema_name]), []) FROM system.main.duckdb_schemas()
     WHERE NOT internal AND schema_name <> 'main' AND parent_schema IS NULL) AS schemas`;

interface FunctionRow extends Omit<Entry, 'kind'> {
  kind: string;
  effectful: boolean | null;
  loaded: boolean | null;
}

const functionsQuery = `
  SELECT * FROM (
    SELECT function_type AS kind, database_name AS database, schema_name AS schema, function_name AS name, internal,
      coalesce(macro_definition, '') AS sql, parameters, []::VARCHAR[] AS indexes, has_side_effects AS effectful,
      extension_name NOT IN ('autocomplete', 'core_functions', 'icu', 'json', 'parquet') AS loaded
    FROM system.main.duckdb_functions()
  ) WHERE effectful OR loaded OR kind IN ('macro', 'table_macro', 'table')`;

const isMacro = (row: FunctionRow): row is FunctionRow & Entry => row.kind === 'macro' || row.kind === 'table_macro';

export async function readCatalogue(connection: DuckDBConnection): Promise<Catalogue> {
  const rows = await select<Entry>(connection, entriesQuery);
  const functions = await select<FunctionRow>(connection, functionsQuery);
  const [current] = await select<Pick<Catalogue, 'database' | 'databases' | 'schemas'>>(connection, placesQuery);
  const namesOf = (wanted: (row: FunctionRow) => unknown) =>
    new Set(functions.filter(wanted).map(({ name }) => name.toLowerCase()));
  return {
    ...current!,
    entries: Map.groupBy([...rows, ...functions.filter(isMacro)], ({ name }) => name.toLowerCase()),
    effectful: namesOf((row) => row.effectful),
    tableFunctions: namesOf((row) => row.kind === 'table'),
    extensionFunctions: namesOf((row) => row.loaded),
  };
}
