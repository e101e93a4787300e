import { closestName } from '#shared/closest.ts';
import { duckDbType, type FileColumn, type ValueType } from '#shared/data-file.ts';
import type { Engine } from '#shared/engine.ts';
import type { ColumnInfo, Inventory, TableInfo } from '#shared/inventory.ts';
import type { ImportPreview, ImportRequest } from '#shared/transfer.ts';

/** A double gives back any 15 digits. */
const fitsDouble = ({ whole, fraction }: FileColumn) => whole + fraction <= 15;

function postgresType({ type, whole, declared }: FileColumn): string {
  if (type === 'integer' && whole > 18) return 'numeric';
  if (declared === 'UUID') return 'uuid';
  const names: Partial<Record<ValueType, string>> = {
    integer: 'bigint',
    decimal: 'numeric',
    double: 'double precision',
    binary: 'bytea',
  };
  return names[type] ?? type;
}

/** A numeric affinity would round a long number and reword JSON, so those are TEXT. */
function sqliteType(column: FileColumn): string {
  const { type, whole } = column;
  if (type === 'integer') return whole <= 18 ? 'INTEGER' : 'TEXT';
  if (type === 'decimal') return fitsDouble(column) ? 'REAL' : 'TEXT';
  const names: Partial<Record<ValueType, string>> = {
    double: 'REAL',
    json: 'TEXT',
    timestamptz: 'TIMESTAMP',
    binary: 'BLOB',
  };
  return names[type] ?? type.toUpperCase();
}

function bsonType(column: FileColumn): string {
  const { type, whole, fraction, declared } = column;
  if (type === 'integer' && whole <= 18) return whole <= 9 ? 'int' : 'long';
  if (type === 'decimal' && fitsDouble(column) && !declared) return 'double';
  if (type === 'integer' || type === 'decimal') return whole + fraction <= 34 ? 'decimal' : 'string';
  // A BSON date holds milliseconds.
  if (type === 'date' || type.startsWith('timestamp')) return fraction <= 3 ? 'date' : 'string';
  const names: Partial<Record<ValueType, string>> = {
    double: 'double',
    boolean: 'bool',
    json: 'object',
    binary: 'binData',
  };
  return names[type] ?? 'string';
}

/** The type of a new column, which keeps every value exactly. */
export const newColumnType: Record<Engine, (column: FileColumn) => string> = {
  postgres: postgresType,
  sqlite: sqliteType,
  duckdb: duckDbType,
  mongodb: bsonType,
};

/** Whether a column of this type takes numbers, truth values or moments, which files spell in many ways. */
export const takesSpelledValues = (type: string) =>
  /^(u?(tiny|small|medium|big|huge)?int(eger|\d+)?|bignum|numeric|decimal|real|float\d?|double|bool(ean)?|date(time)?|time\w*)\b[^\]]*$/i.test(
    type,
  );

export function findTable(
  { tables, searchPath }: Inventory,
  { schema, name }: ImportRequest['table'],
  engine: Engine,
): TableInfo | undefined {
  const folds = [(text: string) => text, ...(engine === 'mongodb' ? [] : [(text: string) => text.toLowerCase()])];
  for (const fold of folds) {
    for (const place of schema === undefined ? searchPath : [schema]) {
      const found = tables.find((table) => fold(table.schema) === fold(place) && fold(table.name) === fold(name));
      if (found) return found;
    }
  }
  return undefined;
}

const loosely = (name: string) =>
  name
    .normalize()
    .toLowerCase()
    .replaceAll(/[\s_-]/g, '');

/** The table's column for each of the file's: by name, then ignoring case and spacing, or by position without a header. */
export function matchColumns(names: string[], { columns }: TableInfo, byPosition: boolean): (ColumnInfo | undefined)[] {
  if (byPosition) return names.map((_, index) => columns.filter(({ generated }) => !generated)[index]);
  const exact = new Map(columns.map((column) => [column.name, column]));
  const given = new Set(names);
  const free = Map.groupBy(
    columns.filter(({ name }) => !given.has(name)),
    ({ name }) => loosely(name),
  );
  return names.map((name) => {
    const alike = free.get(loosely(name));
    return exact.get(name) ?? (alike?.length === 1 ? alike.pop() : undefined);
  });
}

export function unmatchedProblem(unmatched: string[], table: TableInfo): ImportPreview['problem'] {
  const [first] = unmatched;
  if (first === undefined) return undefined;
  const closest = closestName(
    first,
    table.columns.map(({ name }) => name),
  );
  return {
    message: `${table.name} has no column ${unmatched.slice(0, 5).join(', ')}${unmatched.length > 5 ? ' and others' : ''}.`,
    hint: `${closest ? `The closest to ${first} is ${closest}. ` : ''}Rename a column in the file, or skip it.`,
  };
}
