import { z } from 'zod';
import type { FileSummary } from './data-file.ts';
import { fileChoicesSchema } from './file-choices.ts';
import type { TableRef } from './inventory.ts';

export const exportFormats = ['csv', 'csv-exact', 'xlsx', 'json', 'jsonl', 'sql', 'parquet'] as const;
export type ExportFormat = (typeof exportFormats)[number];

export const importRequestSchema = fileChoicesSchema.extend({
  path: z.string().min(1),
  /** Without a schema, the name is looked up as a statement would look it up. */
  table: z.strictObject({ schema: z.string().optional(), name: z.string().min(1) }),
  /** Columns of the file to leave out. */
  skip: z.array(z.string()).optional(),
});
export type ImportRequest = z.infer<typeof importRequestSchema>;

/** Where one of the file's columns goes. */
export interface Destination {
  name: string;
  /** The engine's name for the type. */
  type: string;
}

/** What an import would do. */
export interface ImportPreview extends FileSummary {
  table: TableRef;
  exists: boolean;
  /** Each JSON record becomes a document as it is. */
  documents: boolean;
  /** For each of the file's columns. A skipped one has none. */
  destinations: (Destination | undefined)[];
  /** Why the import cannot start yet, apart from its questions. */
  problem?: { message: string; hint?: string };
}

export interface TransferProgress {
  type: 'progress';
  rows: number;
  total?: number;
}
