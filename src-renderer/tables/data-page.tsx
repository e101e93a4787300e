import { Ellipsis, ListFilter, Lock, PanelRight, Plus, RefreshCw, SquareCode } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { editRefusal } from '#shared/table-edits.ts';
import { api } from '../api.ts';
import { runCommand } from '../app/commands.ts';
import { actionsFor, contributions } from '../app/feature.ts';
import { FilterChips, ResultSearch } from '../results/filters.tsx';
import { paneControls } from '../results/pane-state.ts';
import { openQuery } from '../tabs/store.ts';
import {
  attempt,
  Button,
  classes,
  ErrorState,
  formatCount,
  IconButton,
  Loading,
  Menu,
  type MenuEntry,
  PaneHeader,
  plural,
  Spinner,
  useAsync,
} from '../ui/index.ts';
import { arrange, askTableFilter, setFilters } from './filters.ts';
import { placeOf } from './place.ts';
import { RowsGrid } from './rows-grid.tsx';
import { changeOf, readAgain, useTableState } from './store.ts';
import type { OpenTable } from './table-view.tsx';
import styles from './tables.module.css';
import { type LoadedRows, useRows } from './use-rows.ts';

type Reading = NonNullable<LoadedRows['value']>;

const requestOf = ({ connection, table }: OpenTable) => ({
  connectionId: connection.id,
  table: { schema: table.schema, name: table.name },
});

/** How many rows are here, out of how many. Counting can take long, so it waits to be asked for. */
function Extent({ open, reading }: { open: OpenTable; reading: Reading }) {
  const [asked, setAsked] = useState(false);
  const total = useAsync(
    async (signal) =>
      asked ? api.tables.count({ ...requestOf(open), arrangement: reading.arrangement }, { signal }) : undefined,
    [asked, open.table],
  );
  const noun = open.connection.address.engine === 'mongodb' ? 'document' : 'row';
  const { rowCount } = reading.source;
  if (!reading.more) return <span role="status">{plural(rowCount, noun)}</span>;
  const estimate = reading.arrangement.filters.length === 0 ? (open.table.estimatedRows ?? 0) : 0;
  const of =
    total.value !== undefined
      ? `of ${formatCount(total.value)} `
      : estimate > rowCount
        ? `of about ${formatCount(estimate)} `
        : '';
  return (
    <>
      <span role="status">{`First ${formatCount(rowCount)} ${of}${noun}s`}</span>
      {total.error?.message}
      {total.value === undefined && (
        <Button size="sm" variant="ghost" onPress={() => setAsked(!asked)}>
          {asked && total.loading ? 'Stop counting' : 'Count'}
        </Button>
      )}
    </>
  );
}

/** A value that its column cannot hold is reported here at once, and stays staged so that it can be corrected. */
function StagedControls({ open }: { open: OpenTable }) {
  const { staged } = useTableState(open.tab.id);
  const { error } = useAsync(
    (signal) => {
      const changes = [...staged.values()].filter(({ removed }) => !removed).map(changeOf);
      return api.tables.statements({ ...requestOf(open), changes }, { signal });
    },
    [staged],
  );
  return (
    <>
      <span
        className={classes('truncate', styles.staged)}
        role="status"
        title={error?.hint}
        data-tone={error ? 'danger' : 'warning'}
      >
        {error?.message ?? plural(staged.size, 'staged change')}
      </span>
      <Button size="sm" variant="ghost" onPress={() => runCommand('table.discard')}>
        Discard
      </Button>
      <Button size="sm" variant="primary" shortcut="Mod+S" onPress={() => runCommand('table.apply')}>
        Review
      </Button>
    </>
  );
}

/** `leading` is the start of the header, which every page of the view shares. */
export function DataPage({ leading, ...open }: OpenTable & { leading: ReactNode }) {
  const { tab, connection, table } = open;
  const { arrangement, page } = placeOf(tab);
  const { staged, reading: round } = useTableState(tab.id);
  const { value: reading, error, loading, readMore, cancel } = useRows(tab.id, connection.id, table, arrangement);
  const refusal = editRefusal(table, connection);
  const noun = connection.address.engine === 'mongodb' ? 'document' : 'row';
  const isArranged = arrangement.sort !== undefined || arrangement.filters.length > 0;

  async function openAsQuery() {
    openQuery({
      connectionId: connection.id,
      text: `${await api.tables.query({ ...requestOf(open), arrangement })}\n`,
    });
  }

  const moreActions = (): MenuEntry[] => [
    { title: 'Open as a query', icon: SquareCode, run: openAsQuery },
    {
      title: 'Inspect the cell',
      icon: PanelRight,
      disabled: page === 'tree',
      run: () => paneControls.grid.current?.toggleInspector(),
    },
    'separator',
    ...actionsFor(
      contributions('tableActions').filter(({ order = 50 }) => order > 40),
      open,
    ),
  ];

  return (
    <>
      <PaneHeader
        actions={
          <>
            <ResultSearch
              label={`Search ${table.name}`}
              filters={arrangement.filters}
              onChange={(filters) => setFilters(tab, filters)}
            />
            <IconButton
              icon={ListFilter}
              label="Add a filter"
              onPress={() => attempt(() => askTableFilter(tab, table))}
            />
            {!refusal && (
              <IconButton
                icon={Plus}
                label={`Add a ${noun}`}
                shortcut="Mod+N"
                isDisabled={!reading}
                onPress={() => runCommand('table.add')}
              />
            )}
            <IconButton
              icon={RefreshCw}
              label="Refresh the table"
              shortcut="Mod+R"
              onPress={() => runCommand('table.refresh')}
            />
            <Menu label="Table" placement="bottom end" items={moreActions}>
              <IconButton icon={Ellipsis} label="More actions on the table" />
            </Menu>
          </>
        }
      >
        <div className={styles.leading}>
          {leading}
          <FilterChips filters={arrangement.filters} nameOf={String} onChange={(filters) => setFilters(tab, filters)} />
        </div>
      </PaneHeader>
      <div className={styles.body} aria-busy={loading}>
        {error ? (
          <ErrorState
            title={`${table.name} could not be read`}
            error={error}
            actions={
              <>
                <Button onPress={() => readAgain(tab.id)}>Try again</Button>
                {isArranged && (
                  <Button onPress={() => arrange(tab, { sort: undefined, filters: [] })}>Clear sort and filters</Button>
                )}
              </>
            }
          />
        ) : reading ? (
          <RowsGrid key={reading.visit} {...open} reading={reading} readMore={readMore} />
        ) : (
          <Loading />
        )}
      </div>
      <div className={styles.footer}>
        {reading && <Extent key={JSON.stringify([reading.arrangement.filters, round])} open={open} reading={reading} />}
        {readMore && (
          <Button size="sm" variant="ghost" onPress={readMore}>
            Load more
          </Button>
        )}
        {loading && (
          <span className={styles.reading}>
            <Spinner />
            <Button size="sm" variant="ghost" onPress={cancel}>
              Cancel
            </Button>
          </span>
        )}
        <span className={styles.spacer} />
        {staged.size > 0 ? (
          <StagedControls open={open} />
        ) : (
          refusal && (
            <>
              <Lock />
              <span className="truncate" title={refusal}>
                {refusal}
              </span>
            </>
          )
        )}
      </div>
    </>
  );
}
