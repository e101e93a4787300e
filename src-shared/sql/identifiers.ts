import type { SqlDialect } from '../engine.ts';
import type { Inventory, TableInfo } from '../inventory.ts';
import { Outline } from './outline.ts';
import { splitSql } from './split.ts';
import { tableUses } from './table-names.ts';
import { foldCase, isName, nameOf, type Token, unquote } from './tokens.ts';

/** What can be read though no inventory lists it: catalogues, sequences, temporary tables and DuckDB's files. */
const unlisted = {
  postgres: /(?:^|\.)(?:pg_|information_schema\.)|_seq$/,
  sqlite: /(?:^|\.)(?:sqlite_|pragma_|(?:dbstat|jsonb?_each|jsonb?_tree|generate_series)$)|^temp\./,
  duckdb:
    /(?:^|\.)(?:pg_|duckdb_|sqlite_|pragma_|information_schema\.)|^(?:temp|system)\.|[/\\]|\.(?:[ct]sv|parquet|(?:nd)?json|jsonl|xlsx|gz|zst|(?:duck)?db)$/,
};

const tablesByName = new WeakMap<Inventory, Map<string, TableInfo[]>>();

/** The tables of the inventory that a dotted name can mean, in any schema if it names none. */
export function matchingTables(parts: Token[], dialect: SqlDialect, inventory: Inventory): TableInfo[] {
  const index = tablesByName.get(inventory) ?? Map.groupBy(inventory.tables, ({ name }) => foldCase(name));
  tablesByName.set(inventory, index);
  const [name = '', schema] = parts.map((part) => nameOf(part, dialect)).reverse();
  const namesakes = index.get(foldCase(name)) ?? [];
  if (dialect === 'postgres')
    return namesakes.filter((table) => table.name === name && (schema ?? table.schema) === table.schema);
  // On DuckDB the qualifier may be a catalogue, which the inventory does not record.
  if (dialect === 'duckdb' || schema === undefined) return namesakes;
  return namesakes.filter((table) => foldCase(table.schema) === foldCase(schema));
}

/** The names that a statement may give to something new. */
function newNames(outline: Outline): string[] {
  const { tokens } = outline;
  const creates = ['CREATE', 'ATTACH', 'ALTER'].includes(outline.key(0));
  return tokens.flatMap((token, at) => {
    const before = outline.key(at - 1);
    const named = creates
      ? ['TABLE', 'VIEW', 'SEQUENCE', 'EXISTS', 'TO', 'AS'].includes(before) && !(outline.key(0) === 'ALTER' && at < 3)
      : before === 'INTO' && !['INSERT', 'MERGE', 'REPLACE', 'IGNORE'].includes(outline.key(at - 2));
    return named && isName(token)
      ? outline
          .dottedName(at)
          .parts.slice(-1)
          .map((part) => foldCase(unquote(part)))
      : [];
  });
}

/** The table names in a text that the inventory lacks. Empty means that nothing recognised was missing. */
export function unknownTables(text: string, dialect: SqlDialect, inventory: Inventory): string[] {
  const unknown = new Set<string>();
  const created = new Set<string>();
  const isShadow = (name: string) =>
    inventory.tables.some((table) => table.kind === 'virtual-table' && name.startsWith(`${foldCase(table.name)}_`));
  for (const statement of splitSql(text, dialect)) {
    const outline = new Outline(statement.text, dialect);
    for (const name of newNames(outline)) created.add(name);
    for (const { parts } of tableUses(outline)) {
      if (matchingTables(parts, dialect, inventory).length > 0) continue;
      const written = parts.map(unquote);
      const folded = written.map(foldCase);
      if (folded.some((part) => created.has(part)) || unlisted[dialect].test(folded.join('.'))) continue;
      if (!unknown.has(written.join('.')) && !isShadow(folded.at(-1) ?? '')) unknown.add(written.join('.'));
    }
  }
  return [...unknown];
}
