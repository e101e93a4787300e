import type { SqlDialect } from '../engine.ts';
import type { TableRef } from '../inventory.ts';
import type { Cell, Column } from '../result.ts';
import { wordSet } from './tokens.ts';

/** Words that at least one of the three engines does not take for a name everywhere. */
const reserved = wordSet(`
  add all alter analyse analyze and anti any array as asc asof asymmetric at authorization autoincrement between binary
  both by case cast check collate collation column columns commit concurrently constraint create cross current_catalog
  current_date current_role current_schema current_time current_timestamp current_user default deferrable delete desc
  describe distinct do drop else end escape except exists false fetch for foreign freeze from full glob grant group
  having if ilike in index indexed initially inner insert intersect into is isnull join lambda lateral leading left like
  limit localtime localtimestamp natural not nothing notnull null offset on only or order outer overlaps pivot
  pivot_longer pivot_wider placing positional primary qualify raise references returning right select semi session_user
  set show similar some summarize symmetric system_user table tablesample then to trailing transaction true try_cast
  union unique unpack unpivot update user using values variadic verbose when where window with`);

export const isReserved = (word: string) => reserved.has(word.toLowerCase());

export const quoteIdentifier = (name: string) => `"${name.replaceAll('"', '""')}"`;

export function quoteIfNeeded(name: string, dialect: SqlDialect): string {
  const plain = dialect === 'postgres' ? /^[a-z_][a-z\d_]*$/ : /^[a-z_]\w*$/i;
  return plain.test(name) && !isReserved(name) ? name : quoteIdentifier(name);
}

export const quoteTable = ({ schema, name }: TableRef) =>
  schema ? `${quoteIdentifier(schema)}.${quoteIdentifier(name)}` : quoteIdentifier(name);

export function quoteString(text: string, dialect: SqlDialect): string {
  const quoted = `'${text.replaceAll("'", "''")}'`;
  // An E string means the same whatever `standard_conforming_strings` says.
  if (dialect === 'postgres') return text.includes('\\') ? `E${quoted.replaceAll('\\', '\\\\')}` : quoted;
  if (!text.includes('\0')) return quoted;
  return dialect === 'sqlite'
    ? `CAST(${quoted.replaceAll('\0', "' || char(0) || '")} AS TEXT)`
    : `(${quoted.replaceAll('\0', "' || chr(0) || '")})`;
}

/** A literal that the engine reads back as this cell of this column. */
export function sqlLiteral(cell: Cell, { kind, type }: Pick<Column, 'kind' | 'type'>, dialect: SqlDialect): string {
  if (cell === null) return 'NULL';
  if (dialect === 'sqlite') {
    if (kind !== 'text' && /^X'[\dA-F]*'$/i.test(cell) && cell.length % 2 === 1) return cell;
    if (kind === 'number' || kind === 'boolean') {
      if (/^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?$/i.test(cell)) return cell;
      if (/^-?Inf$/.test(cell)) return cell.replace('Inf', '9e999');
    }
  } else if (kind === 'boolean' && /^(?:t|f|true|false)$/.test(cell)) return cell.startsWith('t') ? 'TRUE' : 'FALSE';
  // A bare number is a decimal, which does not always convert to the same float, and holds only 38 digits on DuckDB.
  else if (kind === 'number' && !/float|double|real/i.test(type) && /^-?\d{1,19}(?:\.\d{1,18})?$/.test(cell))
    return cell;
  return quoteString(cell, dialect);
}
