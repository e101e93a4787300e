const KiB = 1024;
const MiB = 1024 * KiB;

/** Input past one of these is refused with `limit_exceeded`. */
export const limits = {
  scriptCharacters: 64 * MiB,
  scriptStatements: 2_000_000,
  statementCharacters: 16 * MiB,
  /** Levels of parentheses in SQL, or of objects and arrays in JSON. */
  nesting: 200,
  cellBytes: 256 * MiB,
  /** Tool calls that one identity may start at a gateway, unless its configuration says otherwise. */
  callsPerSecond: 5000,
  /** A question for the agent, with the statement that it is about. */
  questionCharacters: 200_000,
  /** Rows that can be sorted, filtered or summarised, and the text of the column that is put in order. */
  arrangedRows: 10_000_000,
  sortedCharacters: 256 * MiB,
  /** One row or JSON record of a data file. */
  recordCharacters: 64 * MiB,
  fileColumns: 5000,
  copiedCells: 2_000_000,
  copiedCharacters: 64 * MiB,
};

/** How far a result is read before the person asks for more. */
export const readAhead = {
  rows: 100_000,
  bytes: 64 * MiB,
  /** A paused cursor is closed after this long, which frees its locks. */
  pauseMs: 60_000,
};

/** The grid gets this much of a cell; the inspector loads the rest. */
export const cellPreviewCharacters = 400;
