import { CandorError, describeError } from '#shared/errors.ts';
import type { ImportPreview } from '#shared/transfer.ts';
import type { RowBatch } from '../../providers/row-batch.ts';
import type { LoadedColumn } from './statements.ts';

/** A file that has been read through once and can be loaded. */
export interface Load {
  preview: ImportPreview;
  /** What the audit trail keeps: the statements, without the rows. */
  description: string;
  /** Gives the rows from the start, some at a time, with the number of rows before them. */
  read(columns: LoadedColumn[], take: (batch: RowBatch, before: number) => Promise<void>): Promise<void>;
  /** Gives SQL for the rows as a Parquet file that DuckDB can read, until the load ends. */
  stage(columns: LoadedColumn[]): Promise<string>;
  /** Such as `Line 7`. */
  place(row: number): Promise<string>;
  onProgress(rows: number): void;
}

export interface Loaded {
  affected: number;
  notices: string[];
}

/** The error, beginning with the place of the row that caused it. */
export async function located(error: unknown, load: Load, row: number, hint: string): Promise<CandorError> {
  const { code, message, engineCode, hint: advice } = describeError(error);
  return new CandorError(code, `${await load.place(row)}: ${message}`, {
    engineCode,
    hint: advice ? `${advice}\n${hint}` : hint,
  });
}
