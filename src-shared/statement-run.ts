import type { ErrorInfo } from './errors.ts';
import type { Cell, Column, Completion, TransactionState } from './result.ts';
import type { Span } from './verdict.ts';

/** A cell as the grid gets it: whole, or its beginning and its full size. A long document also lists its fields. */
export type GridCell = Cell | { preview: string; bytes: number; fields?: [name: string, value: GridCell][] };

export interface ResultHandle {
  id: string;
  columns: Column[];
  /** Rows read so far. */
  rowCount: number;
}

/** One statement of a run. The span is into the text that was sent. */
export interface StatementRun extends Span {
  index: number;
  /**
   * `paused`: reading ahead has stopped and `results.resume` continues it.
   * `released`: a paused cursor was closed, so the rows are only the first ones.
   */
  state: 'running' | 'paused' | 'done' | 'released' | 'cancelled' | 'failed';
  elapsedMs: number;
  result?: ResultHandle;
  completion?: Completion;
  error?: ErrorInfo;
  /** A transaction was open, and ended when the statement failed or was cancelled. */
  endedTransaction?: boolean;
}

/** `lost`: the connection closed under an open transaction, and the tab has not run anything since. */
export type TabTransaction = TransactionState | 'lost';

export type RunEvent =
  /** Nothing ran. Sending the same request with this token runs it. */
  | { type: 'confirmation-required'; token: string; count: number; statements: { text: string; reason: string }[] }
  /** The statements that changed, by `index`, out of `total`. `firstRows` saves the grid its first request. */
  | {
      type: 'progress';
      total: number;
      statements: StatementRun[];
      firstRows?: { resultId: string; rows: GridCell[][] };
      transaction: TransactionState;
    }
  | { type: 'finished'; transaction: TransactionState; schemaChanged: boolean };
