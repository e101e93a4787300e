import { mkdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';
import type { FileChoices, ValueType } from '#shared/data-file.ts';
import { CandorError } from '#shared/errors.ts';
import { limits } from '#shared/limits.ts';
import { distinctNames } from '#shared/result.ts';
import { quoteString } from '#shared/sql/quote.ts';

export interface SourceRequest extends Pick<FileChoices, 'header' | 'encoding'> {
  path: string;
  /** A folder for intermediate files, which the parent process removes. */
  scratch: string;
  /** Each JSON record is kept whole, in one column. */
  documents?: boolean;
}

export interface SourceContext extends SourceRequest {
  connection: DuckDBConnection;
  signal: AbortSignal;
}

export interface SourceColumn {
  name: string;
  /** SQL for the value as text. */
  text: string;
  /** SQL for the value as JSON, where that is not `text`. */
  json?: string;
  /** What the format itself allows the column to be taken for. Any type, if absent. */
  allowed?: readonly ValueType[];
  /** The type that the format declares, and SQL for the value in it. */
  declared?: { type: string; value: string };
}

/** A file's rows as DuckDB reads them, before any type is chosen. */
export interface Source {
  /** A FROM clause, without the keyword. */
  from: string;
  columns: SourceColumn[];
  rowCount: number;
  notes: string[];
  header?: boolean;
  /** The file comes from where decimal commas are usual, so `1.234` may be a whole number. */
  mayGroupByPoints?: boolean;
  /** Where a row is, such as `Line 7`. Rows count from 0. */
  place(row: number): Promise<string>;
}

/** A table's columns each need a name, and one that differs from the others in more than its case. */
export function columnNames(given: string[]): string[] {
  const named = given.map((name, index) => ({ name: name || `column_${index + 1}` }));
  return distinctNames(named, (name) => name.toLowerCase());
}

export const literal = (text: string) => quoteString(text, 'duckdb');

/** DuckDB's readers take patterns, so a bracket in a folder's name is escaped. */
export const pathLiteral = (path: string) => literal(path.replaceAll(/[*?[]/g, '[$&]'));

export const textColumns = (names: string[]) => `{${names.map((name) => `${name}: 'VARCHAR'`).join(', ')}}`;

/** Lifts the 2 MB that DuckDB allows a line. */
export function lineSizeOptions(longestLine: number): string {
  return longestLine < 1_000_000 ? '' : `, max_line_size = ${longestLine + 1024}, buffer_size = ${longestLine * 4}`;
}

/** Differs once the file has been written to. */
export function versionOf(path: string): string {
  const file = statSync(path, { throwIfNoEntry: false });
  return `${file?.mtimeMs} ${file?.size}`;
}

export function scratchFile(scratch: string, extension: string): string {
  mkdirSync(scratch, { recursive: true, mode: 0o700 });
  return join(scratch, `${crypto.randomUUID()}.${extension}`);
}

export function badFile(path: string, problem: string, hint?: string): CandorError {
  return new CandorError('invalid_argument', `${basename(path)}: ${problem}`, { hint });
}

export function checkWidth(width: number): void {
  if (width <= limits.fileColumns) return;
  throw new CandorError('limit_exceeded', `The file has more than ${limits.fileColumns.toLocaleString('en')} columns.`);
}

export const counted = (count: number, noun: string) =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const excerpt = (text: string) => JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
