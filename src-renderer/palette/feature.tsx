import { Search, Table2 } from 'lucide-react';
import { engineNames } from '#shared/engine.ts';
import { isEnabled } from '../app/commands.ts';
import { actionsFor, contributions, type Feature } from '../app/feature.ts';
import { showConnection } from '../connections/actions.ts';
import { ConnectionMark } from '../connections/mark.tsx';
import { activeConnection, connectionById, inventoryOf, useConnections } from '../connections/store.ts';
import { currentStatement } from '../editor/actions.ts';
import { openTable, tableIcons } from '../sidebar/table-actions.ts';
import { activateTab, tabViewOf, useTabs } from '../tabs/store.ts';
import type { MenuAction } from '../ui/index.ts';
import { type ChoiceGroup, pick } from './picker.tsx';

function commands(): ChoiceGroup {
  const connection = activeConnection();
  const statement = currentStatement();
  const all: MenuAction[] = [
    ...contributions('commands').filter((command) => isEnabled(command) && command.id !== 'palette.open'),
    ...(statement ? actionsFor(contributions('statementActions'), statement) : []),
    ...(connection ? actionsFor(contributions('connectionActions'), connection) : []),
  ];
  const choices = all.filter(({ title }, index) => all.findIndex((other) => other.title === title) === index);
  return { title: 'Commands', choices: choices.toSorted((a, b) => a.title.localeCompare(b.title)), preview: Infinity };
}

function tables(): ChoiceGroup {
  const connection = activeConnection();
  const inventory = inventoryOf(connection?.id);
  if (!connection || !inventory) return { title: 'Tables', choices: [] };
  const choices = inventory.tables.map((table) => ({
    title: table.schema === inventory.searchPath[0] ? table.name : `${table.schema}.${table.name}`,
    icon: tableIcons[table.kind],
    run: () => openTable({ connection, table }),
  }));
  return { title: inventory.sampled ? 'Collections' : 'Tables', choices };
}

function tabs(): ChoiceGroup {
  const { tabs: open, activeId } = useTabs.getState();
  const choices = open
    .filter(({ id }) => id !== activeId)
    .map((tab) => ({
      title: tab.title,
      icon: tabViewOf(tab)?.icon,
      detail: connectionById(tab.connectionId)?.name,
      run: () => activateTab(tab.id),
    }));
  return { title: 'Open tabs', choices, preview: 3 };
}

function connections(): ChoiceGroup {
  const choices = useConnections.getState().connections.map((connection) => ({
    title: connection.name,
    mark: <ConnectionMark connection={connection} />,
    detail: engineNames[connection.address.engine],
    run: () => showConnection(connection.id),
  }));
  return { title: 'Connections', choices };
}

export const feature: Feature = {
  commands: [
    {
      id: 'palette.open',
      title: 'Command palette…',
      icon: Search,
      shortcut: 'Mod+K',
      menu: 'View',
      run: () =>
        pick('Search commands, tables and tabs', [tabs(), { ...tables(), preview: 4 }, commands(), connections()]),
    },
    {
      id: 'palette.tables',
      title: 'Go to table…',
      icon: Table2,
      shortcut: 'Mod+P',
      menu: 'View',
      run: () => pick('Go to a table', [tables()]),
    },
  ],
};
