import { ArrowDownLeft, ArrowUpRight } from 'lucide-react';
import type { Inventory, TableInfo, TableRef } from '#shared/inventory.ts';
import type { Tab } from '#shared/rpc/tabs.ts';
import { type CellPosition, type GridAction, readCell, type RowSource } from '../grid/index.ts';
import { follow, sameTable } from './place.ts';

/** The foreign keys of other tables, and its own, that refer to a table. */
export function referencesTo(table: TableRef, inventory: Inventory) {
  return inventory.tables
    .filter(({ partitionOf }) => !partitionOf)
    .flatMap((from) => from.foreignKeys.filter((key) => sameTable(key.table, table)).map((key) => ({ from, key })));
}

/** Goes from the values of `own` in a row to the rows of `table` that hold them in `theirs`. Absent if one is NULL. */
function step(tab: Tab, source: RowSource, position: CellPosition, own: string[], table: TableRef, theirs: string[]) {
  const { row } = position;
  const columns = own.map((wanted) => source.columns.findIndex(({ name }) => name === wanted));
  if (own.length !== theirs.length || columns.some((column) => (source.row(row)?.[column] ?? null) === null))
    return undefined;
  return async () => {
    const values = await Promise.all(columns.map((column) => readCell(source, { row, column })));
    follow(
      tab,
      position,
      table,
      theirs.map((column, index) => ({ column, operator: '=', value: values[index] ?? '' })),
    );
  };
}

export function linkAt(tab: Tab, table: TableInfo, source: RowSource, position: CellPosition): GridAction | undefined {
  const name = source.columns[position.column]?.name ?? '';
  const key = table.foreignKeys.find(({ columns }) => columns.includes(name));
  const run = key && step(tab, source, position, key.columns, key.table, key.references);
  return run && { label: `Go to its row in ${key.table.name}`, icon: ArrowUpRight, run };
}

export function referringRows(
  tab: Tab,
  table: TableInfo,
  inventory: Inventory,
  source: RowSource,
  position: CellPosition,
): GridAction[] {
  return referencesTo(table, inventory).flatMap(({ from, key }) => {
    const run = step(tab, source, position, key.references, from, key.columns);
    return run ? [{ label: `Rows of ${from.name} by ${key.columns.join(', ')}`, icon: ArrowDownLeft, run }] : [];
  });
}
