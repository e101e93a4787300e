import type { SqlDialect } from '#shared/engine.ts';
import { CandorError } from '#shared/errors.ts';
import type { ColumnInfo, TableInfo } from '#shared/inventory.ts';
import { quoteIfNeeded, quoteString } from '#shared/sql/quote.ts';
import { type Change, type Field, rowKey } from '#shared/table-edits.ts';
import { columnOf, seenLiteral, tableName, typedLiteral } from './sql-values.ts';

/** Types whose `=` holds only for the very value that was shown. Any other is compared as the text that it prints. */
const plainlyEqual =
  /^(?:u?(?:tiny|small|big|huge)int|u?integer|boolean|text|varchar|character varying|date|timestamp|uuid|bytea|blob|numeric|decimal)\b[^[]*$/i;

function isUnchanged(column: ColumnInfo, seen: Field, dialect: SqlDialect): string {
  const name = quoteIfNeeded(column.name, dialect);
  if (seen.value === null) return `${name} IS NULL`;
  const equal = `${name} = ${seenLiteral(column, seen, dialect)}`;
  if (dialect === 'sqlite') {
    if (seen.storage !== 't') return equal;
    // Bytes that are not UTF-8 reach Candor as U+FFFD, which equals nothing in the file.
    return seen.value.includes('\ufffd') ? `${name} IS NOT NULL` : `${equal} COLLATE BINARY`;
  }
  if (plainlyEqual.test(column.type)) return equal;
  const text = quoteString(seen.value, dialect);
  if (dialect === 'duckdb') return `CAST(${name} AS VARCHAR) = ${text}`;
  return `${seen.value === '' ? `${name} IS NOT NULL AND ` : ''}format('%s', ${name}) = ${text}`;
}

/** The row by its whole key, provided that the watched columns still hold what was seen. */
function whereClause(table: TableInfo, before: Field[], watched: string[], dialect: SqlDialect): string {
  const key = rowKey(table);
  const seen = new Map(before.map((field) => [field.name, field]));
  const conditions = [...new Set([...key, ...watched])].map((name) => {
    const [column, field] = [columnOf(table, name), seen.get(name)];
    if (!field)
      throw new CandorError('conflict', `${name} was not read with this row.`, {
        hint: 'Discard the change and refresh.',
      });
    if (!key.includes(name)) return isUnchanged(column, field, dialect);
    if (field.value === null)
      throw new CandorError('invalid_argument', `This row's key, ${name}, is NULL, so it cannot be told apart.`);
    return `${quoteIfNeeded(name, dialect)} = ${seenLiteral(column, field, dialect)}`;
  });
  return `WHERE ${conditions.join(' AND ')}`;
}

export function changeStatement(table: TableInfo, { before, after }: Change, dialect: SqlDialect): string {
  const target = tableName(table, dialect);
  if (before && !after) {
    const stored = before.map(({ name }) => name).filter((name) => !columnOf(table, name).generated);
    return `DELETE FROM ${target}\n${whereClause(table, before, stored, dialect)}`;
  }
  const written = (after ?? []).map(({ name, value }) => {
    const column = columnOf(table, name);
    if (column.generated) throw new CandorError('invalid_argument', `${name} is generated, so it cannot be written.`);
    const literal = typedLiteral(
      column,
      value,
      dialect,
      before?.find((field) => field.name === name),
    );
    return { name, quoted: quoteIfNeeded(name, dialect), literal };
  });
  if (before) {
    const assignments = written.map(({ quoted, literal }) => `${quoted} = ${literal}`).join(', ');
    return `UPDATE ${target}\nSET ${assignments}\n${whereClause(
      table,
      before,
      written.map(({ name }) => name),
      dialect,
    )}`;
  }
  if (written.length === 0) return `INSERT INTO ${target} DEFAULT VALUES`;
  return `INSERT INTO ${target} (${written.map(({ quoted }) => quoted).join(', ')})\nVALUES (${written.map(({ literal }) => literal).join(', ')})`;
}
