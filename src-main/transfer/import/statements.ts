import type { FileColumn } from '#shared/data-file.ts';
import type { Engine } from '#shared/engine.ts';
import { quoteIdentifier, quoteTable } from '#shared/sql/quote.ts';
import type { Destination, ImportPreview } from '#shared/transfer.ts';

/** A column of the file that is loaded. */
export interface LoadedColumn {
  index: number;
  from: FileColumn;
  to: Destination;
}

export function loadedColumns({ columns, destinations }: ImportPreview): LoadedColumn[] {
  return destinations.flatMap((to, index) => (to ? [{ index, from: columns[index]!, to }] : []));
}

export function createTable(preview: ImportPreview): string {
  const columns = loadedColumns(preview).map(({ to }) => `${quoteIdentifier(to.name)} ${to.type}`);
  return `CREATE TABLE ${quoteTable(preview.table)} (${columns.join(', ')})`;
}

/** The table, and its columns that are loaded. */
export function tableAndColumns(preview: ImportPreview): string {
  const names = loadedColumns(preview).map(({ to }) => quoteIdentifier(to.name));
  return `${quoteTable(preview.table)} (${names.join(', ')})`;
}

/** What stands before the rows. */
export function insertOpening(preview: ImportPreview, engine: Engine): string {
  if (engine === 'mongodb')
    return `{"collection":${JSON.stringify(preview.table.name)},"operation":"insertMany","documents":`;
  // Without OR ABORT, a SQLite table's own ON CONFLICT clause could replace or drop rows without a word.
  const verb = engine === 'sqlite' ? 'INSERT OR ABORT' : 'INSERT';
  return `${verb} INTO ${tableAndColumns(preview)}${engine === 'postgres' ? ' OVERRIDING SYSTEM VALUE' : ''}`;
}
