import { ChartColumn, Ellipsis, ListFilter, ListTree, ScanText, Table2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Arrangement, ColumnKey, RowFilter } from '#shared/arrangement.ts';
import { plainText } from '#shared/mongo/bson-text.ts';
import type { ResultHandle, StatementRun } from '#shared/statement-run.ts';
import { actionsFor, contributions } from '../app/feature.ts';
import { useConnection } from '../connections/store.ts';
import { type CellPosition, DocumentTree, Grid, readCell } from '../grid/index.ts';
import {
  attempt,
  Boundary,
  Button,
  ErrorNotice,
  formatCount,
  IconButton,
  Menu,
  PaneHeader,
  Segmented,
  Spinner,
} from '../ui/index.ts';
import { askFilter, FilterChips, ResultSearch } from './filters.tsx';
import { Notices } from './outcome.tsx';
import { paneControls, type PaneState } from './pane-state.ts';
import styles from './pane.module.css';
import { Reach } from './reach.tsx';
import { isArranged, useShownResult } from './shown-result.ts';
import { resumeResult, type TabRun } from './store.ts';
import { countRows, describeOutcome, holdsDocuments, isComplete } from './words.ts';

const asRead: Arrangement = { filters: [] };
const actionsInHeader = 1;

interface ResultViewProps {
  run: TabRun;
  statement: StatementRun;
  result: ResultHandle;
  pane: PaneState;
  change(pane: PaneState): void;
  /** The first and the last control of the header. */
  picker: ReactNode;
  cancel: ReactNode;
}

/** One statement's rows, with the header that sorts, filters and acts on them. */
export function ResultView({ run, statement, result, pane, change, picker, cancel }: ResultViewProps) {
  const connection = useConnection(run.connectionId);
  const documents = holdsDocuments(result);
  const wanted = pane.arrangements?.[result.id] ?? asRead;
  const firstRows = run.firstRows?.resultId === result.id ? run.firstRows.rows : undefined;
  const streaming = statement.state === 'running';
  const shown = useShownResult(run.tabId, result, { wanted, streaming, firstRows });
  const { handle, source, table, applied, error, busy } = shown;

  const keyOf = (column: number): ColumnKey => (documents ? (table.columns[column]?.name ?? '') : column);
  const columnOf = (key?: ColumnKey) => table.columns.findIndex((_, column) => keyOf(column) === key);
  const nameOf = (key: ColumnKey) => (typeof key === 'string' ? key : (result.columns[key]?.name ?? ''));
  const arrange = (next: Partial<Arrangement>) =>
    change({ arrangements: { ...pane.arrangements, [result.id]: { ...wanted, ...next } } });
  const addFilter = (filter?: RowFilter) => filter && arrange({ filters: [...wanted.filters, filter] });
  const newFilter = async (column: number) =>
    addFilter(
      await askFilter(
        table.columns.map(({ name }, index) => ({ key: keyOf(index), name })),
        column,
      ),
    );

  async function filterByCell(position: CellPosition) {
    const value = plainText(await readCell(table, position), { kind: documents ? 'document' : 'text' });
    addFilter({ column: keyOf(position.column), operator: value === null ? 'null' : '=', value: value ?? '' });
  }

  async function summarise(column: number) {
    const { showSummary } = await import('./summary.tsx');
    const scope = [!isComplete(statement) && 'Only the rows read so far.', applied?.filters[0] && 'Filters apply.'];
    await showSummary({
      result: handle,
      column: keyOf(column),
      name: nameOf(keyOf(column)),
      scope: scope.filter(Boolean).join(' '),
    });
  }

  const text = run.text.slice(statement.start, statement.end);
  const target = connection && {
    tabId: run.tabId,
    connection,
    statement: text,
    result: handle,
    complete: isComplete(statement) && !busy,
  };
  const actions = target ? actionsFor(contributions('resultActions'), target) : [];
  const otherViews = contributions('resultViews').filter(({ when }) => target && (when?.(target) ?? true));
  const views = [
    { value: 'table', label: 'Table', icon: Table2 },
    ...(documents ? [{ value: 'tree', label: 'Tree', icon: ListTree }] : []),
    ...otherViews.map(({ id, title, icon }) => ({ value: id, label: title, icon })),
  ];
  const view = views.find(({ value }) => value === pane.view)?.value ?? 'table';
  const OtherView = otherViews.find(({ id }) => id === view)?.View;
  const readMore =
    statement.state === 'paused' && !isArranged(wanted) ? () => resumeResult(result.id, false) : undefined;
  const filtered = (applied?.filters.length ?? 0) > 0;
  const count = filtered
    ? `${formatCount(handle.rowCount)} of ${isComplete(statement) ? '' : 'the first '}${countRows(result)}`
    : describeOutcome(statement);

  return (
    <>
      <PaneHeader
        actions={
          <>
            <ResultSearch filters={wanted.filters} onChange={(filters) => arrange({ filters })} />
            <IconButton icon={ListFilter} label="Add a filter" onPress={() => attempt(() => newFilter(0))} />
            {view === 'table' && (
              <IconButton
                icon={ScanText}
                label="Inspect the cell"
                onPress={() => paneControls.grid.current?.toggleInspector()}
              />
            )}
            {actions.slice(0, actionsInHeader).map(({ title, icon, run: act }) => (
              <Button key={title} size="sm" variant="ghost" icon={icon} onPress={() => attempt(act)}>
                {title}
              </Button>
            ))}
            {actions.length > actionsInHeader && (
              <Menu label="Result" placement="bottom end" items={actions.slice(actionsInHeader)}>
                <IconButton icon={Ellipsis} label="More actions on the result" />
              </Menu>
            )}
            {cancel}
          </>
        }
      >
        <div className={styles.leading}>
          {picker}
          {views.length > 1 && (
            <Segmented label="View" value={view} options={views} onChange={(next) => change({ view: next })} />
          )}
          <span className={styles.count} role="status" aria-busy={busy || streaming}>
            {count}
            {(busy || streaming) && <Spinner />}
          </span>
        </div>
      </PaneHeader>
      {error ? (
        <div className={styles.problem}>
          <ErrorNotice
            error={error}
            actions={
              <Button size="sm" onPress={() => arrange({ sort: undefined, filters: [] })}>
                Clear sort and filters
              </Button>
            }
          />
        </div>
      ) : OtherView && target ? (
        <div className={styles.body}>
          <Boundary key={result.id}>
            <OtherView {...target} />
          </Boundary>
        </div>
      ) : view === 'tree' ? (
        <DocumentTree key={result.id} source={source} label="Result" onReachEnd={readMore} />
      ) : (
        <Grid
          key={result.id}
          memory={shown.memory}
          ref={paneControls.grid}
          source={table}
          label="Result"
          emptyText={
            filtered ? 'Nothing matches the filters' : `The statement gave no ${documents ? 'documents' : 'rows'}`
          }
          sort={applied?.sort && { ...applied.sort, column: columnOf(applied.sort.column) }}
          onSort={(sort) => arrange({ sort: sort && { ...sort, column: keyOf(sort.column) } })}
          filtered={applied?.filters.map(({ column }) => columnOf(column))}
          columnActions={(column) => [
            { label: 'Filter…', icon: ListFilter, run: () => newFilter(column) },
            { label: 'Summarise', icon: ChartColumn, run: () => summarise(column) },
          ]}
          cellActions={(position) => [
            { label: 'Filter by this value', icon: ListFilter, run: () => filterByCell(position) },
          ]}
          onReachEnd={readMore}
        />
      )}
      {wanted.filters.some(({ column }) => column !== undefined) && (
        <div className={styles.filters}>
          <ListFilter />
          <FilterChips filters={wanted.filters} nameOf={nameOf} onChange={(filters) => arrange({ filters })} />
        </div>
      )}
      <Reach run={run} statement={statement} result={result} arranged={isArranged(wanted)} />
      <Notices run={run} />
    </>
  );
}
