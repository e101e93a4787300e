import { z } from 'zod';
import type { TableInfo } from './inventory.ts';

const fieldSchema = z.strictObject({
  name: z.string(),
  value: z.string().nullable(),
  /** SQLite types each value, not each column: the first letter of what `typeof()` gave. */
  storage: z.string().optional(),
});

/**
 * A change to one row. `before` is the whole row as it was seen, and `after` holds only the edited columns:
 * an insert has no `before`, and a delete no `after`. A MongoDB row is one field, the document.
 */
export const changeSchema = z.strictObject({
  before: z.array(fieldSchema).optional(),
  after: z.array(fieldSchema).optional(),
});

export type Field = z.infer<typeof fieldSchema>;
export type Change = z.infer<typeof changeSchema>;

/** The columns that tell one row from every other: the primary key, or else a unique index that holds no NULL. */
export function rowKey({ kind, columns, primaryKey, indexes }: TableInfo): string[] {
  if (kind === 'collection') return ['_id'];
  if (primaryKey.length > 0) return primaryKey;
  const isRequired = (name: string) => columns.some((column) => column.name === name && column.notNull);
  return (
    indexes.find((index) => index.unique && index.columns.length > 0 && index.columns.every(isRequired))?.columns ?? []
  );
}

/** Why a table's rows cannot be edited, if they cannot. */
export function editRefusal(table: TableInfo, { readOnly }: { readOnly?: boolean }): string | undefined {
  if (readOnly) return 'This connection is read-only.';
  if (table.kind !== 'table' && table.kind !== 'collection') {
    return `A ${table.kind === 'time-series' ? 'time series' : table.kind.replace('-', ' ')} cannot be edited here.`;
  }
  if (rowKey(table).length > 0) return undefined;
  return `${table.name} has no primary key to tell its rows apart, so it cannot be edited.`;
}
