import type { ErrorInfo } from '#shared/errors.ts';
import type { Column } from '#shared/result.ts';
import type { RowSink } from './provider.ts';
import type { RowBatch } from './row-batch.ts';

export interface WorkerContext {
  /** Await `rows`: it waits while the parent is behind, and it is when a synchronous engine hears of an abort. */
  sink: { columns: RowSink['columns']; rows(batch: RowBatch): Promise<void> };
  signal: AbortSignal;
}

/** What a worker serves. Inputs and outputs must survive a structured clone. */
export type WorkerMethods = Record<string, (input: never, context: WorkerContext) => unknown>;

export type ToWorker = { id: number } & (
  | { type: 'call'; method: string; input: unknown }
  | { type: 'taken' }
  | { type: 'abort' }
);

export type FromWorker = { id: number } & (
  | { type: 'columns'; columns: Column[] }
  | { type: 'rows'; batch: RowBatch }
  | { type: 'returned'; output: unknown }
  | { type: 'threw'; error: ErrorInfo }
);
