import type { Completion, Row } from '#shared/result.ts';
import { quoteString, quoteTable } from '#shared/sql/quote.ts';
import type { ImportPreview } from '#shared/transfer.ts';
import type { SessionRunOptions } from '../../providers/provider.ts';
import { decodeRows, encodeRows, type RowBatch } from '../../providers/row-batch.ts';
import { csvRows } from '../formats/csv.ts';
import { insertOpening, type LoadedColumn, loadedColumns, tableAndColumns } from './statements.ts';

export type Run = (
  statement: string,
  input?: Omit<SessionRunOptions, 'signal'>,
) => Promise<Completion & { rows: Row[] }>;

/** Inserts a batch of the loaded columns with one statement. */
export type Inserter = (batch: RowBatch) => Promise<Completion>;

/** SQL that turns a cell's text into what a literal would be, since a column may have no affinity to do so. */
function sqliteValue({ from, to }: LoadedColumn, at: number): string {
  const cell = `c${at}`;
  if (from.type === 'binary') return `unhex(${cell})`;
  if (/char|clob|text/i.test(to.type)) return cell;
  if (from.type === 'boolean') return `${cell} = 'true'`;
  if (from.type === 'decimal' || (from.type === 'integer' && from.whole <= 18)) return `${cell} * 1`;
  const infinities = `WHEN lower(${cell}) IN ('inf', 'infinity') THEN 9e999 WHEN lower(${cell}) IN ('-inf', '-infinity') THEN -9e999`;
  if (from.type === 'double') return `CASE WHEN ${cell} GLOB '*[0-9]' THEN ${cell} * 1 ${infinities} ELSE ${cell} END`;
  const blob = `WHEN ${cell} LIKE 'X''%''' THEN coalesce(unhex(substr(${cell}, 3, length(${cell}) - 3)), ${cell})`;
  return `CASE ${blob} ${/real|floa|doub/i.test(to.type) ? infinities : ''} ELSE ${cell} END`;
}

export function sqliteInserter(preview: ImportPreview, run: Run): Inserter {
  const values = loadedColumns(preview).map(sqliteValue);
  const statement = `${insertOpening(preview, 'sqlite')} SELECT ${values.join(', ')} FROM candor_incoming`;
  return (incoming) => run(statement, { incoming });
}

function postgresRewording({ from, to }: LoadedColumn): ((cell: string) => string) | undefined {
  if (from.type === 'binary') return (hex) => `\\x${hex}`;
  return from.type === 'decimal' && /^(small|big)?int/.test(to.type) ? (cell) => cell.replace(/\.0+$/, '') : undefined;
}

/** COPY refuses a view and a table under row security, and would pass over a table's rules. */
async function takesCopy({ exists, table }: ImportPreview, run: Run): Promise<boolean> {
  if (!exists) return true;
  const { rows } = await run(
    `SELECT relkind IN ('r', 'p') AND NOT relhasrules AND NOT relrowsecurity FROM pg_catalog.pg_class WHERE oid = $1::regclass`,
    { parameters: { $1: quoteTable(table) } },
  );
  return rows[0]?.[0] === 't';
}

export async function postgresInserter(preview: ImportPreview, run: Run): Promise<Inserter> {
  const rewordings = loadedColumns(preview).map(postgresRewording);
  const rowsOf = (batch: RowBatch) =>
    decodeRows(batch).map((row) => row.map((cell, at) => (cell === null ? null : (rewordings[at]?.(cell) ?? cell))));

  if (await takesCopy(preview, run)) {
    const statement = `COPY ${tableAndColumns(preview)} FROM STDIN (FORMAT csv)`;
    const reworded = (batch: RowBatch) => (rewordings.some(Boolean) ? encodeRows(rowsOf(batch), batch.width) : batch);
    return (batch) => run(statement, { copyData: csvRows(reworded(batch)) });
  }
  // PostgreSQL reads a quoted value as the column's type, under the same rules as COPY.
  const tuple = (row: Row) =>
    `(${row.map((cell) => (cell === null ? 'NULL' : quoteString(cell, 'postgres'))).join(',')})`;
  return (batch) => run(`${insertOpening(preview, 'postgres')} VALUES ${rowsOf(batch).map(tuple).join(',')}`);
}
