import { Copy, Search, SquareCode } from 'lucide-react';
import { quoteIfNeeded } from '#shared/sql/quote.ts';
import type { Feature, TableTarget } from '../app/feature.ts';
import { showPane } from '../app/store.ts';
import { openQuery } from '../tabs/store.ts';
import { copyText } from '../ui/index.ts';

function nameOf({ connection, table }: TableTarget): string {
  const { engine } = connection.address;
  if (engine === 'mongodb') return table.name;
  return `${quoteIfNeeded(table.schema, engine)}.${quoteIfNeeded(table.name, engine)}`;
}

function queryTable(target: TableTarget) {
  const { connection, table } = target;
  const text =
    connection.address.engine === 'mongodb'
      ? JSON.stringify({ collection: table.name, operation: 'find', filter: {} }, null, 2)
      : `SELECT *\nFROM ${nameOf(target)};`;
  openQuery({ connectionId: connection.id, text: `${text}\n` });
}

function focusSearch() {
  showPane('sidebar');
  requestAnimationFrame(() => document.querySelector<HTMLInputElement>('nav input[type=search]')?.focus());
}

export const feature: Feature = {
  tableActions: [
    { title: 'New query', icon: SquareCode, order: 40, run: queryTable },
    { title: 'Copy name', icon: Copy, order: 90, run: (target) => copyText(nameOf(target)) },
  ],
  commands: [
    {
      id: 'sidebar.search',
      title: 'Search the schema',
      icon: Search,
      shortcut: 'Mod+Shift+O',
      menu: 'View',
      run: focusSearch,
    },
  ],
};
