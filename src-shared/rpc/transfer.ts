import { eventIterator, oc, type } from '@orpc/contract';
import { z } from 'zod';
import { exportFormats, type ImportPreview, importRequestSchema, type TransferProgress } from '../transfer.ts';
import type { SavedFile } from './app.ts';

const exportSource = z.union([
  z.strictObject({ resultId: z.string() }),
  z.strictObject({ connectionId: z.string(), table: z.strictObject({ schema: z.string(), name: z.string() }) }),
]);
export type ExportSource = z.infer<typeof exportSource>;

export interface TransferOutcome {
  type: 'done';
  rows: number;
  notes: string[];
  /** Of an export. */
  file?: SavedFile;
}

const events = eventIterator(type<TransferProgress | TransferOutcome>());
const importRequest = importRequestSchema.extend({ connectionId: z.string() });

/** Aborting a call cancels its work. */
export const transfer = {
  /** `name` is suggested for the file, and names the table in INSERTs. It ends with no outcome if no file is chosen. */
  export: oc
    .input(z.strictObject({ source: exportSource, format: z.enum(exportFormats), name: z.string().min(1) }))
    .output(events),
  previewImport: oc.input(importRequest).output(type<ImportPreview>()),
  import: oc.input(importRequest).output(events),
};
