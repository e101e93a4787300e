import { dirname, isAbsolute, relative, resolve } from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';
import { CandorError } from '#shared/errors.ts';
import type { Catalogue, Entry } from './catalogue.ts';
import { select } from './connection.ts';
import { characterOffset } from './errors.ts';

/** A node of `json_serialize_sql`, with the members that the guard reads. */
interface Node {
  type?: unknown;
  class?: string;
  cte_map?: unknown;
  function_name?: string;
  function?: Node;
  arguments?: { name?: string; expression: Node }[];
  literal?: { text?: string };
  qualified_name?: { path?: string[] };
  query?: Node;
  show_type?: string;
}

const names = (text: string) => new Set(text.split(/\s+/));

const queryNodes = names('SELECT_NODE SET_OPERATION_NODE RECURSIVE_CTE_NODE CTE_NODE');
const harmlessEffects = names('random uuid uuidv4 uuidv7 gen_random_uuid error');
/** Not marked by DuckDB, but it binds any text that it is given, and binding reads files. */
const unmarkedEffects = names('json_serialize_plan');
const tableFunctions = names(`range generate_series unnest repeat repeat_row json_each json_tree
  duckdb_columns duckdb_constraints duckdb_databases duckdb_dependencies duckdb_functions duckdb_indexes duckdb_keywords
  duckdb_memory duckdb_optimizers duckdb_schemas duckdb_sequences duckdb_tables duckdb_triggers duckdb_types duckdb_views
  pragma_collations pragma_database_size pragma_platform pragma_show pragma_table_info pragma_version
  pg_timezone_names icu_calendar_names test_all_types`);
/** The built-in views that show more than structure. */
const privateViews = names('duckdb_logs pg_settings');
const fileReaders = /^(parquet_scan|read_(parquet|(csv|json|ndjson)(_auto|_objects)?))$/;
/** A name with none of these characters cannot be taken for a file. */
const pathCharacter = /[./\\:]/;
const fileEnding = /[/\\:*?]|\.(csv|tsv|txt|json|jsonl|ndjson|parquet|gz|zst|xlsx|db|ddb|duckdb)\b/i;

const createTableHint = 'Load the data into a table in an editor tab, and read that.';

function refusal(what: string, within: Entry | undefined, hint: string): CandorError {
  const where = within ? `The ${within.kind.replace('_', ' ')} ${within.name}` : 'The statement';
  return new CandorError('forbidden_sql', `${where} ${what}.`, { hint });
}

/** The paths in a reader's first argument, if they are written out in full. */
function literalPaths(node: Node | undefined): string[] | undefined {
  if (node?.class === 'CONSTANT' && node.literal?.text !== undefined) return [node.literal.text];
  if (node?.function_name !== 'list_value') return undefined;
  const paths = (node.arguments ?? []).map(({ expression }) => literalPaths(expression));
  return paths.every((path) => path !== undefined) ? paths.flat() : undefined;
}

export interface GuardScope {
  connection: DuckDBConnection;
  catalogue: Catalogue;
  /** The database's own file. */
  path: string;
}

/**
 * A stored view may read the data files that it names. A database can come from anyone, and credentials are often
 * kept as JSON, so a JSON file must lie in the database's own folder.
 */
function isDataPath(path: string, scope: GuardScope): boolean {
  if (/\.(parquet|pq|csv|tsv)(\.gz|\.zst)?$/i.test(path)) return true;
  const inside = relative(dirname(scope.path), resolve(path));
  return /\.(json|jsonl|ndjson)(\.gz|\.zst)?$/i.test(path) && !isAbsolute(inside) && !/(^|[/\\])[.~]/.test(inside);
}

/** Whether DuckDB would find `entry` under this name, and so never look for a file. */
function resolves(entry: Entry, path: string[], { database }: Catalogue, within?: Entry): boolean {
  const [catalog, schema] = [entry.database.toLowerCase(), entry.schema.toLowerCase()];
  const qualifier = path.slice(0, -1).map((part) => part.toLowerCase());
  const reachable = entry.database === database || entry.internal || entry.database === within?.database;
  if (qualifier.length === 0)
    return reachable && (schema === 'main' || (within?.kind === 'view' && entry.schema === within.schema));
  if (qualifier.length === 2) return qualifier[0] === catalog && qualifier[1] === schema;
  return (
    qualifier.length === 1 && (qualifier[0] === schema ? reachable : qualifier[0] === catalog && schema === 'main')
  );
}

function entriesNamed(name: string, kinds: Entry['kind'][], { catalogue }: GuardScope): Entry[] {
  return (catalogue.entries.get(name.toLowerCase()) ?? []).filter(({ kind }) => kinds.includes(kind));
}

/** Gives the entries that the name may stand for. A CTE of the same name changes nothing: both are checked. */
function checkTable(path: string[], scope: GuardScope, within?: Entry): Entry[] {
  const name = path.join('.');
  const named = entriesNamed(path.at(-1) ?? '', ['table', 'view'], scope);
  if (named.some((entry) => entry.internal && privateViews.has(entry.name))) {
    throw refusal(`reads ${name}, which can hold secrets`, within, 'Run it in an editor tab.');
  }
  if (!pathCharacter.test(name) || named.some((entry) => resolves(entry, path, scope.catalogue, within))) {
    // Stored code is bound under search paths of its own, so there any entry of the name counts.
    return within ? named : named.filter((entry) => resolves(entry, path, scope.catalogue));
  }
  if (within?.kind === 'view' && isDataPath(name, scope)) return [];
  if (fileEnding.test(name)) throw refusal(`reads the file ${name}`, within, createTableHint);
  throw new CandorError('database_error', `Table with name ${name} does not exist!`, { engineCode: 'Catalog' });
}

function checkTableFunction(call: Node, scope: GuardScope, within?: Entry): Entry[] {
  const name = call.function_name?.toLowerCase() ?? '';
  const macros = entriesNamed(name, ['table_macro'], scope);
  if (tableFunctions.has(name)) return macros;
  if (fileReaders.test(name)) {
    const paths = within?.kind === 'view' ? literalPaths(call.arguments?.[0]?.expression) : undefined;
    if (paths?.every((path) => isDataPath(path, scope))) return macros;
    throw refusal(`reads ${paths?.join(', ') ?? 'a file'} with ${name}()`, within, createTableHint);
  }
  // A macro that shares a built-in's name could be passed over for it, as in `system.main.read_text(…)`.
  const path = call.qualified_name?.path ?? [];
  if (!scope.catalogue.tableFunctions.has(name) && macros.every(({ internal }) => !internal)) {
    if (macros.length > 0) return macros;
    throw new CandorError('database_error', `Table Function with name ${path.join('.')} does not exist!`);
  }
  throw refusal(`calls ${name}(), which can reach files or change the database`, within, 'Run it in an editor tab.');
}

function checkFunction(name: string, scope: GuardScope, within?: Entry): Entry[] {
  if (unmarkedEffects.has(name) || (scope.catalogue.effectful.has(name) && !harmlessEffects.has(name))) {
    throw refusal(`calls ${name}(), which has side effects`, within, 'Run it in an editor tab.');
  }
  return entriesNamed(name, ['macro'], scope);
}

/** Checks one syntax tree, and gives the stored entries that it may use. */
function checkTree(tree: unknown, scope: GuardScope, within?: Entry): Entry[] {
  const used: Entry[] = [];
  const pending = [tree];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value !== 'object' || value === null) continue;
    const node: Node = value;
    if (node.cte_map && !queryNodes.has(String(node.type))) {
      const verb = String(node.type).replace(/(_QUERY)?_NODE$/, '');
      throw refusal(`contains ${verb}`, within, 'Only one plain read can run here.');
    }
    const path = node.qualified_name?.path ?? [];
    if (node.type === 'TABLE_FUNCTION') {
      used.push(...checkTableFunction(node.function ?? {}, scope, within));
    } else if (node.type === 'BASE_TABLE') {
      used.push(...checkTable(path, scope, within));
    } else if (node.type === 'SHOW_REF' && !node.query && !/^SHOW_(SPECIAL|FROM)$/.test(node.show_type ?? '')) {
      used.push(...checkTable(path, scope, within));
    } else if (node.function_name !== undefined) {
      used.push(...checkFunction(node.function_name.toLowerCase(), scope, within));
    }
    for (const child of Object.values(node)) pending.push(child);
  }
  return used;
}

interface Serialized {
  error: boolean;
  error_type?: string;
  error_message?: string;
  position?: string;
  statements?: unknown[];
}

async function parse(connection: DuckDBConnection, text: string): Promise<Serialized> {
  const [row] = await select<{ tree: string }>(
    connection,
    'SELECT system.main.json_serialize_sql($1::VARCHAR) AS tree',
    [text],
  );
  return JSON.parse(row!.tree);
}

const identifier = String.raw`(?:"(?:[^"]|"")*"|[^\s."(]+)`;
const viewHead = new RegExp(
  String.raw`^CREATE (?:\w+ )*?VIEW ${identifier}(?:\.${identifier})*\s*(?:\((?:"[^"]*"|[^")])*\))? AS `,
);

/** The query that runs when an entry is used. A table has one if it has generated columns. */
async function storedQuery(entry: Entry, connection: DuckDBConnection): Promise<string | undefined> {
  if (entry.kind === 'macro') return `SELECT ${entry.sql}`;
  if (entry.kind === 'table_macro') return entry.sql;
  if (entry.kind === 'view') return entry.internal ? undefined : entry.sql.replace(viewHead, '');
  if (!entry.sql.includes('GENERATED ALWAYS')) return undefined;
  const [row] = await select<{ list: string | null }>(
    connection,
    `SELECT string_agg(generation_expression, ', ') AS list FROM system.main.duckdb_columns()
     WHERE is_generated AND database_name = $1 AND schema_name = $2 AND table_name = $3`,
    [entry.database, entry.schema, entry.name],
  );
  return row?.list ? `SELECT ${row.list}` : undefined;
}

/** Refuses anything but one query that reads the database. Gives the entries that it uses, through views and macros too. */
export async function guardRead(statement: string, scope: GuardScope): Promise<Entry[]> {
  const { error_type, error_message = '', position, statements } = await parse(scope.connection, statement);
  if (error_type === 'parser') {
    const offset = position === undefined ? undefined : characterOffset(statement, Number(position));
    throw new CandorError('syntax_error', error_message, { position: offset });
  }
  if (!statements && /\bpivot(_wider)?\b/i.test(statement)) {
    const hint = `List the values, as in ON status IN ('paid', 'open').`;
    throw refusal('has a PIVOT without a list of values, which creates a type', undefined, hint);
  }
  if (statements?.length !== 1) throw refusal('is not one plain read', undefined, 'Write it as one SELECT.');

  const used = new Set(checkTree(statements, scope));
  for (const entry of used) {
    const query = await storedQuery(entry, scope.connection);
    if (query === undefined) continue;
    const stored = await parse(scope.connection, query);
    if (!stored.statements) throw refusal('cannot be inspected', entry, createTableHint);
    for (const inner of checkTree(stored.statements, scope, entry)) used.add(inner);
  }
  return [...used];
}
