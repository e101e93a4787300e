import type { Arrangement } from '#shared/arrangement.ts';
import type { Column, Row } from '#shared/result.ts';

/** What a feature's result action or result view is given. */
export interface ResultContext {
  tabId: string;
  connectionId: string;
  statement: string;
  /** The rows in the engine's order. */
  resultId: string;
  /** The rows as shown, sorted and filtered. It is accepted wherever a result's id is, and equals it if neither is on. */
  viewId: string;
  arrangement: Arrangement;
  /** On MongoDB, one column of kind `document`. */
  columns: Column[];
  /** Rows in the view. */
  rowCount: number;
  /** False while more rows may come, and if the result was cut, cancelled or released. */
  complete: boolean;
  /** Whole values of the view's rows, never previews. */
  readRows(offset: number, limit: number): Promise<Row[]>;
}
