import type { TableRef } from '#shared/inventory.ts';
import type { TableArrangement } from '#shared/rpc/tables.ts';
import type { Tab } from '#shared/rpc/tabs.ts';
import type { CellPosition } from '../grid/selection.ts';
import { openTab, tabById, updateTab, useTabs } from '../tabs/store.ts';
import { changeTable, tableState } from './store.ts';

export type TablePage = 'data' | 'tree' | 'structure' | 'definition';

/** A table, and how its rows are sorted and filtered. It is the tab's stored state. */
export type Place = { schema: string; name: string; arrangement: TableArrangement; page: TablePage };

export const placeOf = (tab: Tab) => tab.state as Place;
export const sameTable = (a: TableRef, b: TableRef) => a.schema === b.schema && a.name === b.name;

export function changePlace(tabId: string, change: Partial<Place>): void {
  const tab = tabById(tabId);
  // A round trip through JSON drops what is undefined, which a tab's state may not hold.
  if (tab) updateTab(tabId, { state: JSON.parse(JSON.stringify({ ...placeOf(tab), ...change })) as Place });
}

/** A table has one tab, so that its staged changes are all in one place. Returns the tab's id. */
export function openTable(connectionId: string, { schema, name }: TableRef, change: Partial<Place> = {}): string {
  const place: Place = { schema, name, arrangement: { filters: [] }, page: 'data' };
  const open = useTabs
    .getState()
    .tabs.find((tab) => tab.kind === 'table' && tab.connectionId === connectionId && sameTable(placeOf(tab), place));
  const id = openTab({ id: open?.id, kind: 'table', title: name, connectionId, state: place });
  changePlace(id, change);
  changeTable(id, { live: true });
  return id;
}

/** Goes from a cell to the rows of a table that pass the filters, and remembers the way back. */
export function follow(from: Tab, cell: CellPosition, table: TableRef, filters: TableArrangement['filters']): void {
  if (!from.connectionId) return;
  const { trail, memory, limit } = tableState(from.id);
  const left = { place: placeOf(from), limit, memory: { ...memory, selection: { anchor: cell, focus: cell } } };
  const id = openTable(from.connectionId, table, { arrangement: { filters }, page: 'data' });
  changeTable(id, { trail: [...trail, left], memory: {}, limit: undefined, visit: Date.now() });
}

export function goBack(from: Tab): void {
  const { trail } = tableState(from.id);
  const last = trail.at(-1);
  if (!last || !from.connectionId) return;
  changeTable(from.id, { trail: [] });
  const id = openTable(from.connectionId, last.place, last.place);
  changeTable(id, { trail: trail.slice(0, -1), memory: last.memory, limit: last.limit, visit: Date.now() });
}
