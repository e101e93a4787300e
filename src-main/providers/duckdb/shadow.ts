import type { DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { quoteIdentifier } from '#shared/sql/quote.ts';
import type { Catalogue, Entry } from './catalogue.ts';
import { type Connection, connect, createInstance, interruptible, select } from './connection.ts';

/** An empty copy of the part of the schema that a statement mentions, in an instance that can reach no file. */
export interface Shadow extends Disposable {
  instance: DuckDBInstance;
  connection: Connection;
  /** What could not be copied. */
  missing: Entry[];
  /** What could be copied only as a plain table with the same columns. */
  standIns: Entry[];
}

export interface ShadowSource {
  /** On the real instance, where only the catalogue is read. */
  connection: DuckDBConnection;
  catalogue: Catalogue;
  signal: AbortSignal;
}

export interface ShadowOptions {
  /** These are copied as plain tables, whatever they are. */
  flatten?(entry: Entry): boolean;
  /** Run before the configuration is locked. */
  settings?: string[];
}

const wordsOf = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];

/** The entries whose names occur in the text, even inside a string, and then those that occur in their definitions. */
export function mentionedEntries(text: string, { entries }: Catalogue): Entry[] {
  const seen = new Set<string>();
  const mentioned: Entry[] = [];
  let unseen = [...entries].flatMap(([name, named]) =>
    named.filter(({ internal }) => !internal).map((entry) => ({ entry, words: wordsOf(name) })),
  );
  for (let texts = [text]; texts.length > 0;) {
    for (const word of texts.flatMap(wordsOf)) seen.add(word);
    const { found = [], rest = [] } = Object.groupBy(unseen, ({ words }) =>
      words.every((word) => seen.has(word)) ? 'found' : 'rest',
    );
    unseen = rest;
    mentioned.push(...found.map(({ entry }) => entry));
    texts = found.map(({ entry }) => entry.sql);
  }
  // What a definition needs is usually found after it.
  return mentioned.toReversed();
}

const schemaOf = ({ database, schema }: Entry) => `${quoteIdentifier(database)}.${quoteIdentifier(schema)}`;
const fullName = (entry: Entry) => `${schemaOf(entry)}.${quoteIdentifier(entry.name)}`;

async function asPlainTable(entry: Entry, { connection }: ShadowSource): Promise<string> {
  const columns = await select<{ name: string; type: string }>(
    connection,
    `SELECT column_name AS name, data_type AS type FROM system.main.duckdb_columns()
     WHERE database_name = $1 AND schema_name = $2 AND table_name = $3 AND column_name IS NOT NULL ORDER BY column_index`,
    [entry.database, entry.schema, entry.name],
  );
  return `CREATE TABLE ${fullName(entry)} (${columns.map(({ name, type }) => `${quoteIdentifier(name)} ${type}`).join(', ')})`;
}

/** The catalogue does not say which parameters have defaults, so a macro without overloads takes all as optional. */
function macroDefinition(entry: Entry, { entries }: Catalogue): string {
  const overloads = entries
    .get(entry.name.toLowerCase())!
    .filter((other) => other.kind === entry.kind && fullName(other) === fullName(entry));
  const suffix = overloads.length === 1 ? ' := NULL' : '';
  const bodies = overloads.map(({ parameters, sql }) => {
    const list = parameters.map((name) => quoteIdentifier(name) + suffix).join(', ');
    return `(${list}) AS ${entry.kind === 'macro' ? sql : `TABLE (${sql})`}`;
  });
  return `CREATE OR REPLACE MACRO ${fullName(entry)} ${bodies.join(', ')}`;
}

async function definitionOf(entry: Entry, source: ShadowSource): Promise<string> {
  switch (entry.kind) {
    case 'table':
    case 'view':
      return [entry.sql, ...entry.indexes].join('\n');
    case 'macro':
    case 'table_macro':
      return macroDefinition(entry, source.catalogue);
    case 'sequence':
      return `CREATE SEQUENCE ${fullName(entry)}`;
    case 'type': {
      const sql = `SELECT system.main.typeof(CAST(NULL AS ${fullName(entry)})) AS type`;
      const [row] = await select<{ type: string }>(source.connection, sql);
      return `CREATE TYPE ${fullName(entry)} AS ${row!.type}`;
    }
  }
}

async function openEmpty(instance: DuckDBInstance, { databases, schemas }: Catalogue, settings: string[]) {
  const connection = await connect(instance);
  const attached = databases.filter((name) => name !== 'memory');
  await connection.run(
    [
      ...attached.map((name) => `ATTACH ':memory:' AS ${quoteIdentifier(name)}`),
      ...schemas.map((path) => `CREATE SCHEMA ${path.map(quoteIdentifier).join('.')}`),
      ...settings,
      `SET temp_directory = ''`,
      'SET enable_external_access = false',
      `SET disabled_filesystems = 'LocalFileSystem'`,
      `SET allowed_configs = ['schema', 'search_path']`,
      'SET lock_configuration = true',
    ].join(';'),
  );
  return connection;
}

/** Creates entries until no more can be, which settles their order. Gives those that are left. */
async function replay(
  connection: Connection,
  entries: Entry[],
  define: (entry: Entry) => Promise<string>,
  signal: AbortSignal,
) {
  for (let pending = entries; ;) {
    const failed: Entry[] = [];
    for (const entry of pending) {
      try {
        const sql = await define(entry);
        await interruptible(connection, signal, () =>
          connection.run(`USE ${schemaOf(entry)}; BEGIN; ${sql}\n; COMMIT`),
        );
      } catch {
        signal.throwIfAborted();
        await connection.run('ROLLBACK').catch(() => {});
        failed.push(entry);
      }
    }
    if (failed.length === pending.length) return failed;
    pending = failed;
  }
}

export async function openShadow(text: string, source: ShadowSource, options: ShadowOptions = {}): Promise<Shadow> {
  const { catalogue, signal } = source;
  using stack = new DisposableStack();
  const instance = stack.adopt(await createInstance(':memory:', { threads: '1', memory_limit: '512MB' }), (it) =>
    it.closeSync(),
  );
  const connection = stack.use(await openEmpty(instance, catalogue, options.settings ?? []));

  const define = (entry: Entry) =>
    options.flatten?.(entry) ? asPlainTable(entry, source) : definitionOf(entry, source);
  let missing = await replay(connection, mentionedEntries(text, catalogue), define, signal);
  const standIns: Entry[] = [];
  // A view over a file cannot be bound here, so a table with its columns stands in. Views over that view may then work.
  for (const entry of missing.filter(({ kind }) => kind === 'view' || kind === 'table')) {
    if (!missing.includes(entry)) continue;
    if ((await replay(connection, [entry], (it) => asPlainTable(it, source), signal)).length > 0) continue;
    standIns.push(entry);
    missing = await replay(
      connection,
      missing.filter((other) => other !== entry),
      define,
      signal,
    );
  }
  await connection.run(`USE ${quoteIdentifier(catalogue.database)}.main`);
  const owned = stack.move();
  return { instance, connection, missing, standIns, [Symbol.dispose]: () => owned.dispose() };
}
