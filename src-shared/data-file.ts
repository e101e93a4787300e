import type { z } from 'zod';
import type { fileChoicesSchema } from './file-choices.ts';
import type { Row } from './result.ts';

const formats = { csv: 'csv', tsv: 'csv', json: 'json', jsonl: 'json', ndjson: 'json', parquet: 'parquet' } as const;

export type DataFormat = (typeof formats)[keyof typeof formats];
export const dataExtensions = Object.keys(formats);
const ending = new RegExp(String.raw`\.(${dataExtensions.join('|')})(\.gz)?$`, 'i');

export function dataFormatOf(path: string): DataFormat | undefined {
  const extension = ending.exec(path)?.[1]?.toLowerCase();
  return extension ? formats[extension as keyof typeof formats] : undefined;
}

/** `sales_2024` for `Downloads/Sales 2024.csv`. */
export function tableNameOf(path: string): string {
  const stem = path.slice(path.search(/[^/\\]*$/)).replace(ending, '');
  return (
    stem
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{N}_]+/gu)
      ?.join('_') ?? 'data'
  );
}

/** What a file's column can be read as. Each engine has its own name for them. */
export const valueTypes = [
  'text',
  'integer',
  'decimal',
  'double',
  'boolean',
  'date',
  'time',
  'timestamp',
  'timestamptz',
  'json',
  'binary',
] as const;
export type ValueType = (typeof valueTypes)[number];

export type FileChoices = z.infer<typeof fileChoicesSchema>;

export interface FileColumn {
  name: string;
  type: ValueType;
  /** The most digits before and after the point, in a number or in the seconds of a time. 64-bit integers count as 18. */
  whole: number;
  fraction: number;
  /** DuckDB's name for the type that a Parquet file declares. */
  declared?: string;
  /** Why a column that looks typed is text. */
  note?: string;
}

/** A value that can be read in two ways. Its column is text until the person chooses. */
export interface FileQuestion {
  choice: 'dates' | 'decimal';
  /** Names the line, the column and the value. */
  message: string;
  answers: { value: 'dmy' | 'mdy' | 'point' | 'comma'; meaning: string }[];
}

/** What reading the whole of a file found. */
export interface FileSummary {
  format: DataFormat;
  /** Of a CSV file. */
  header?: boolean;
  columns: FileColumn[];
  rowCount: number;
  /** The first rows, as they will be loaded. */
  preview: Row[];
  questions: FileQuestion[];
  /** What was skipped or assumed. */
  notes: string[];
}

/** DuckDB's type for a column. A number with more digits than a DECIMAL holds keeps them as text. */
export function duckDbType({ type, whole, fraction, declared }: FileColumn): string {
  if (declared) return declared;
  if (type === 'integer' && whole <= 18) return 'BIGINT';
  if (type === 'integer') return whole <= 38 ? 'HUGEINT' : 'BIGNUM';
  if (type === 'decimal') {
    const digits = whole + fraction;
    return digits > 38 ? 'VARCHAR' : `DECIMAL(${digits <= 18 ? 18 : 38},${fraction})`;
  }
  return type === 'text' ? 'VARCHAR' : type.toUpperCase();
}
