import { ArrowLeft, SearchX, Table2 } from 'lucide-react';
import type { Inventory } from '#shared/inventory.ts';
import type { Tab } from '#shared/rpc/tabs.ts';
import { runCommand } from '../app/commands.ts';
import type { TableTarget } from '../app/feature.ts';
import { useConnection, useConnections } from '../connections/store.ts';
import { Button, Empty, ErrorState, IconButton, Loading, Segmented } from '../ui/index.ts';
import { DataPage } from './data-page.tsx';
import { changePlace, goBack, placeOf, sameTable, type TablePage } from './place.ts';
import { useTableState } from './store.ts';
import { DefinitionPage, StructurePage } from './structure.tsx';
import styles from './tables.module.css';

export interface OpenTable extends TableTarget {
  tab: Tab;
  inventory: Inventory;
}

const pages = { data: DataPage, tree: DataPage, structure: StructurePage, definition: DefinitionPage };

function Content({ tab }: { tab: Tab }) {
  const place = placeOf(tab);
  const connection = useConnection(tab.connectionId);
  const { inventory, error, loading } = useConnections(({ schemas }) => schemas[tab.connectionId ?? '']) ?? {};
  const { live, trail } = useTableState(tab.id);
  const refresh = (label: string) => (
    <Button variant="primary" shortcut="Mod+R" onPress={() => runCommand('table.refresh')}>
      {label}
    </Button>
  );

  if (!connection)
    return (
      <Empty icon={SearchX} title="Its connection was removed">
        Close this tab, or add the connection again.
      </Empty>
    );
  if (error)
    return <ErrorState title={`${connection.name} could not be read`} error={error} actions={refresh('Try again')} />;
  if (!live || (!inventory && !loading)) {
    return (
      <Empty icon={Table2} title={place.name} actions={refresh('Open the table')}>
        Nothing is read from {connection.name} until you ask.
      </Empty>
    );
  }
  if (!inventory) return <Loading />;
  const table = inventory.tables.find((candidate) => sameTable(candidate, place));
  if (!table) {
    return (
      <Empty icon={SearchX} title={`There is no ${place.name} in ${connection.name}`} actions={refresh('Look again')}>
        It may have been renamed or dropped.
      </Empty>
    );
  }

  const options: { value: TablePage; label: string }[] = [
    { value: 'data', label: 'Data' },
    ...(connection.address.engine === 'mongodb' ? [{ value: 'tree' as const, label: 'Tree' }] : []),
    { value: 'structure', label: 'Structure' },
    { value: 'definition', label: 'Definition' },
  ];
  const from = trail.at(-1)?.place.name;
  const leading = (
    <>
      {from !== undefined && (
        <IconButton icon={ArrowLeft} label={`Back to ${from}`} shortcut="Mod+[" onPress={() => goBack(tab)} />
      )}
      <Segmented label="Page" value={place.page} options={options} onChange={(page) => changePlace(tab.id, { page })} />
    </>
  );
  const Page = pages[place.page];
  return <Page tab={tab} connection={connection} table={table} inventory={inventory} leading={leading} />;
}

export function TableView({ tab }: { tab: Tab }) {
  return (
    <div className={styles.view}>
      <Content key={tab.id} tab={tab} />
    </div>
  );
}
