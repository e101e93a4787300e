import type { FileColumn } from '#shared/data-file.ts';
import type { Engine, SqlDialect } from '#shared/engine.ts';
import type { Cell, Row } from '#shared/result.ts';
import { quoteIdentifier, quoteString, quoteTable, sqlLiteral } from '#shared/sql/quote.ts';
import type { Destination, ImportPreview } from '#shared/transfer.ts';

/** A column of the file that is loaded. */
export interface LoadedColumn {
  index: number;
  from: FileColumn;
  to: Destination;
}

export interface Statement {
  text: string;
  parameters?: Record<string, Cell>;
}

export function loadedColumns({ columns, destinations }: ImportPreview): LoadedColumn[] {
  return destinations.flatMap((to, index) => (to ? [{ index, from: columns[index]!, to }] : []));
}

export function createTable(preview: ImportPreview): string {
  const columns = loadedColumns(preview).map(({ to }) => `${quoteIdentifier(to.name)} ${to.type}`);
  return `CREATE TABLE ${quoteTable(preview.table)} (${columns.join(', ')})`;
}

/** What stands before the rows. */
export function insertOpening(preview: ImportPreview, engine: Engine): string {
  if (engine === 'mongodb')
    return `{"collection":${JSON.stringify(preview.table.name)},"operation":"insertMany","documents":`;
  const names = loadedColumns(preview).map(({ to }) => quoteIdentifier(to.name));
  // Without OR ABORT, a SQLite table's own ON CONFLICT clause could replace or drop rows without a word.
  const verb = engine === 'sqlite' ? 'INSERT OR ABORT' : 'INSERT';
  return `${verb} INTO ${quoteTable(preview.table)} (${names.join(', ')})${engine === 'postgres' ? ' OVERRIDING SYSTEM VALUE' : ''}`;
}

function literalWriter({ from, to }: LoadedColumn, dialect: Exclude<SqlDialect, 'duckdb'>): (cell: string) => string {
  if (from.type === 'binary')
    return dialect === 'sqlite' ? (hex) => `X'${hex}'` : (hex) => quoteString(`\\x${hex}`, dialect);
  // PostgreSQL reads a quoted value as the column's type, under the same rules as COPY.
  if (dialect === 'postgres') {
    const toWhole = from.type === 'decimal' && /^(small|big)?int/.test(to.type);
    return (cell) => quoteString(toWhole ? cell.replace(/\.0+$/, '') : cell, dialect);
  }
  if (/char|clob|text/i.test(to.type)) return (cell) => quoteString(cell, dialect);
  if (from.type === 'boolean') return (cell) => (cell === 'true' ? '1' : '0');
  const isNumber = from.type === 'double' || from.type === 'decimal' || (from.type === 'integer' && from.whole <= 18);
  const column = { kind: isNumber || /real|floa|doub/i.test(to.type) ? 'number' : 'other', type: to.type } as const;
  return (cell) => sqlLiteral(isNumber ? cell.replace(/inf$/, 'Inf') : cell, column, dialect);
}

function bsonDate(text: string): string {
  const iso = text.length === 10 ? text : `${text.replace(' ', 'T').replace(/\+00$/, '')}Z`;
  const ms = /^\d{4}-/.test(text) ? Date.parse(iso) : Number.NaN;
  // Infinity and years before the era have no BSON date.
  return Number.isNaN(ms) ? JSON.stringify(text) : `{"$date":{"$numberLong":"${ms}"}}`;
}

const bsonDouble = (text: string) => text.replace(/^(-?)inf$/, '$1Infinity').replace(/^-?nan$/, 'NaN');

const bsonWriters: Record<string, (cell: string) => string> = {
  int: (cell) => `{"$numberInt":"${cell}"}`,
  long: (cell) => `{"$numberLong":"${cell}"}`,
  double: (cell) => `{"$numberDouble":"${bsonDouble(cell)}"}`,
  decimal: (cell) => `{"$numberDecimal":"${cell}"}`,
  bool: (cell) => cell,
  object: (cell) => cell,
  date: bsonDate,
  binData: (hex) => `{"$binary":{"base64":"${Buffer.from(hex, 'hex').toString('base64')}","subType":"00"}}`,
  string: (cell) => JSON.stringify(cell),
};

export function documentWriter(preview: ImportPreview): (row: Row) => string {
  if (preview.documents) return ([document]) => document ?? '{}';
  const fields = loadedColumns(preview).map(({ index, to }) => ({
    index,
    key: JSON.stringify(to.name),
    write: bsonWriters[to.type]!,
  }));
  return (row) =>
    `{${fields.map(({ index, key, write }) => `${key}:${row[index] == null ? 'null' : write(row[index])}`).join(',')}}`;
}

/** Makes the statement that inserts some of the file's rows. */
export function insertWriter(preview: ImportPreview, dialect: SqlDialect): (rows: Row[]) => Statement {
  const opening = insertOpening(preview, dialect);
  const columns = loadedColumns(preview);
  if (dialect === 'duckdb') {
    // DuckDB parses a long VALUES list slowly, and one JSON parameter quickly.
    const cells = columns.map(({ index }) => `cells[${index + 1}]`);
    const text = `${opening} SELECT ${cells.join(', ')} FROM (SELECT unnest(from_json($1::VARCHAR, '[["VARCHAR"]]')) AS cells)`;
    return (rows) => ({ text, parameters: { $1: JSON.stringify(rows) } });
  }
  const writers = columns.map((column) => ({ index: column.index, write: literalWriter(column, dialect) }));
  const tuple = (row: Row) =>
    `(${writers.map(({ index, write }) => (row[index] == null ? 'NULL' : write(row[index]))).join(',')})`;
  return (rows) => ({ text: `${opening} VALUES ${rows.map(tuple).join(',')}` });
}
