import type { SqlDialect } from '#shared/engine.ts';
import { CandorError } from '#shared/errors.ts';
import type { ColumnInfo, TableInfo } from '#shared/inventory.ts';
import { quoteIfNeeded, quoteString } from '#shared/sql/quote.ts';
import type { Field } from '#shared/table-edits.ts';

export const numeral = /^-?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;
export const blobLiteral = /^X'(?:[\dA-F]{2})*'$/i;
const integerType = /^(?:u?(?:tiny|small|big|huge)int|u?integer)$/i;
const decimalType = /^(?:numeric|decimal)(?:\(.*\))?$/i;

export const isExactNumber = ({ type }: ColumnInfo) => integerType.test(type) || decimalType.test(type);

export function tableName({ schema, name }: TableInfo, dialect: SqlDialect): string {
  return (dialect === 'sqlite' ? [name] : [schema, name]).map((part) => quoteIfNeeded(part, dialect)).join('.');
}

export function columnOf(table: TableInfo, name: string): ColumnInfo {
  const column = table.columns.find((candidate) => candidate.name === name);
  if (column) return column;
  throw new CandorError('conflict', `${table.name} has no column ${name}.`, {
    hint: 'Its structure has changed. Refresh the table.',
  });
}

/** What SQLite turns a value into as it stores it, by the rules for a declared type. */
export function affinityOf({ type }: ColumnInfo): 'number' | 'text' | 'none' {
  if (/INT/i.test(type)) return 'number';
  if (/CHAR|CLOB|TEXT/i.test(type)) return 'text';
  return /BLOB|^(?:ANY)?$/i.test(type) ? 'none' : 'number';
}

const sqliteNumber = (text: string) =>
  /^-?Inf$/.test(text) ? text.replace('Inf', '9e999') : numeral.test(text) ? text : undefined;

/** A literal that equals a value as it was read. */
export function seenLiteral(column: ColumnInfo, { value, storage }: Field, dialect: SqlDialect): string {
  if (value === null) return 'NULL';
  if (dialect !== 'sqlite')
    return integerType.test(column.type) && /^-?\d+$/.test(value) ? value : quoteString(value, dialect);
  const bare = storage === 'b' ? blobLiteral.exec(value)?.[0] : storage === 't' ? undefined : sqliteNumber(value);
  return bare ?? quoteString(value, dialect);
}

function notOfType({ name, type }: ColumnInfo, value: string, expected: string): never {
  throw new CandorError(
    'invalid_argument',
    `${name}${type && ` (${type})`} takes ${expected}, not “${value.slice(0, 80)}”.`,
    {
      hint: 'To store another type, write an UPDATE.',
    },
  );
}

/** SQLite stores whatever it is given, so the value that is replaced, or else the column, decides the type. */
function sqliteLiteral(column: ColumnInfo, value: string, storage: string | undefined): string {
  const affinity = affinityOf(column);
  if (storage === 'b' || (storage !== 't' && /BLOB/i.test(column.type))) {
    return blobLiteral.test(value) ? value : notOfType(column, value, "a blob such as X'00FF'");
  }
  if (affinity === 'text' || storage === 't') return quoteString(value, 'sqlite');
  const number = sqliteNumber(value.trim());
  const wasNumber = storage === 'i' || storage === 'r';
  if (affinity === 'none' && !wasNumber)
    return number === value && !/^-?0\d|e/i.test(value) ? value : quoteString(value, 'sqlite');
  if (number === undefined) {
    const holdsNumbers = affinity === 'none' || /INT|REAL|FLOA|DOUB|NUM|DEC|BOOL/i.test(column.type);
    return holdsNumbers ? notOfType(column, value, 'a number') : quoteString(value, 'sqlite');
  }
  if (!/^-?\d+$/.test(number)) {
    return /INT/i.test(column.type) && storage !== 'r' ? notOfType(column, value, 'a whole number') : number;
  }
  if (storage === 'r') return `${number}.0`;
  const overflows = BigInt.asIntN(64, BigInt(number)) !== BigInt(number) && !/REAL|FLOA|DOUB/i.test(column.type);
  return overflows ? notOfType(column, value, 'a 64-bit integer') : number;
}

/** A literal for a typed value. In quotes, the engine reads it as the column's own type and no digit passes through a float. */
export function typedLiteral(column: ColumnInfo, value: string | null, dialect: SqlDialect, seen?: Field): string {
  if (value === null) return 'NULL';
  if (dialect === 'sqlite') return sqliteLiteral(column, value, seen?.storage);
  if (!integerType.test(column.type)) return quoteString(value, dialect);
  // DuckDB would round 1.5 without a word.
  return /^-?\d+$/.test(value.trim()) ? value.trim() : notOfType(column, value, 'a whole number');
}
