/** The engine's own text. A MongoDB result has one column, whose cells are canonical Extended JSON. */
export type Cell = string | null;
export type Row = Cell[];

export interface Column {
  name: string;
  /** The engine's name for the type. Empty where it has none, as for a SQLite expression. */
  type: string;
  /** How to align, sort and export the column. */
  kind: 'number' | 'text' | 'boolean' | 'temporal' | 'json' | 'binary' | 'document' | 'other';
}

export type TransactionState = 'idle' | 'open' | 'failed';

/** How a statement ended. */
export interface Completion {
  /** What the engine says it did, such as `UPDATE`, or `ROLLBACK` for the COMMIT of a failed transaction. */
  command?: string;
  /** Rows or documents written. */
  affected?: number;
  /** A cap stopped the result, and more rows existed. */
  truncated: boolean;
  /** The engine's notices, and ours about a cap. */
  notices: string[];
}

/** A result small enough to hold whole. */
export interface Table {
  columns: Column[];
  rows: Row[];
  truncated: boolean;
}

/** An object's keys must differ, so a second `id` becomes `id_2`. Names that `fold` alike count as the same. */
export function distinctNames(columns: { name: string }[], fold = (name: string) => name): string[] {
  const taken = new Set(columns.map(({ name }) => fold(name)));
  const seen = new Set<string>();
  return columns.map(({ name }) => {
    let distinct = name;
    for (let n = 2; seen.has(fold(name)) && taken.has(fold(distinct)); n++) distinct = `${name}_${n}`;
    seen.add(fold(name));
    taken.add(fold(distinct));
    return distinct;
  });
}
