import type { RowFilter } from '#shared/arrangement.ts';
import type { TableInfo } from '#shared/inventory.ts';
import type { TableArrangement } from '#shared/rpc/tables.ts';
import type { Tab } from '#shared/rpc/tabs.ts';
import { askFilter } from '../results/filters.tsx';
import { changePlace, placeOf } from './place.ts';
import { changeTable } from './store.ts';

export function arrange(tab: Tab, change: Partial<TableArrangement>): void {
  changePlace(tab.id, { arrangement: { ...placeOf(tab).arrangement, ...change } });
  changeTable(tab.id, { limit: undefined });
}

export function setFilters(tab: Tab, filters: RowFilter[]): void {
  arrange(tab, { filters: filters.map((filter) => ({ ...filter, column: filter.column?.toString() })) });
}

export const addFilter = (tab: Tab, filter: RowFilter) =>
  setFilters(tab, [...placeOf(tab).arrangement.filters, filter]);

/** `column` may be a field that the sample of a collection lacks. */
export async function askTableFilter(tab: Tab, table: TableInfo, column?: string): Promise<void> {
  const names = [...new Set([...table.columns.map(({ name }) => name), ...(column === undefined ? [] : [column])])];
  const words = {
    title: `Filter ${table.name}`,
    description: 'The database applies the filter, so it reaches every row.',
  };
  const filter = await askFilter(
    names.map((name) => ({ key: name, name })),
    Math.max(names.indexOf(column ?? ''), 0),
    words,
  );
  if (filter) addFilter(tab, filter);
}
