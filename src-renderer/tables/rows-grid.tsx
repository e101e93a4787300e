import { Braces, CopyPlus, Eraser, ListFilter, Trash2, Undo2 } from 'lucide-react';
import { useEffect, useMemo, useRef } from 'react';
import { plainText } from '#shared/mongo/bson-text.ts';
import { editRefusal } from '#shared/table-edits.ts';
import {
  type CellPosition,
  type CellRange,
  DocumentTree,
  FieldRows,
  Grid,
  type GridAction,
  readCell,
} from '../grid/index.ts';
import { useSourceVersion } from '../grid/row-source.ts';
import { paneControls } from '../results/pane-state.ts';
import { plural } from '../ui/index.ts';
import { askDocument } from './document-dialog.tsx';
import { TableEditor } from './editor.ts';
import { addFilter, arrange, askTableFilter } from './filters.ts';
import { placeOf } from './place.ts';
import { linkAt, referringRows } from './relations.ts';
import { StagedRows } from './staged-rows.ts';
import { rememberFields, tableControls, useTableState } from './store.ts';
import type { OpenTable } from './table-view.tsx';
import type { LoadedRows } from './use-rows.ts';

interface RowsGridProps extends OpenTable {
  reading: NonNullable<LoadedRows['value']>;
  readMore?: () => void;
}

/** The rows with their staged changes, as a grid or, for documents, as a tree. */
export function RowsGrid({ reading, readMore, ...open }: RowsGridProps) {
  const { tab, connection, table, inventory } = open;
  const { staged } = useTableState(tab.id);
  const documents = connection.address.engine === 'mongodb';
  const noun = documents ? 'document' : 'row';
  const refusal = editRefusal(table, connection);
  const { memory } = reading;
  const { sort, filters } = reading.arrangement;

  const rows = useMemo(() => new StagedRows(reading, staged), [reading, staged]);
  const shown = useMemo(() => (documents ? new FieldRows(rows, memory.fields) : rows), [rows, documents, memory]);
  useSourceVersion(shown);
  useEffect(() => rememberFields(memory, shown.columns), [memory, shown.columns]);
  const editor = useMemo(
    () => new TableEditor(tab.id, table, rows, shown, refusal),
    [tab.id, table, rows, shown, refusal],
  );
  const nameOf = (column: number) => shown.columns[column]?.name ?? '';
  const columnOf = (name?: string) => shown.columns.findIndex((column) => column.name === name);

  useEffect(() => {
    if (memory.selection) document.querySelector<HTMLElement>('main [role=grid]')?.focus({ preventScroll: true });
    else paneControls.grid.current?.goTo({ row: 0, column: 0 });
  }, [memory]);

  /** A new row is shown once the grid has it. */
  const added = useRef(rows.addedCount);
  useEffect(() => {
    const column = shown.columns.findIndex(
      ({ name }, at) => !table.primaryKey.includes(name) && !editor.refusal({ row: rows.addedCount - 1, column: at }),
    );
    if (rows.addedCount > added.current)
      paneControls.grid.current?.goTo({ row: rows.addedCount - 1, column: Math.max(column, 0) });
    added.current = rows.addedCount;
  }, [rows, shown, editor, table]);

  useEffect(() => {
    async function addRow() {
      if (!documents) return editor.add();
      const document = await askDocument();
      if (document) editor.add([[rows.columns[0]?.name ?? '', document]]);
    }
    tableControls.addRow = refusal ? undefined : addRow;
    return () => void (tableControls.addRow = undefined);
  });

  async function editDocument(row: number) {
    const document = await askDocument(await editor.document(row));
    if (document) await editor.setDocument(row, document);
  }

  async function filterByCell(position: CellPosition) {
    const value = plainText(await readCell(shown, position), { kind: documents ? 'document' : 'text' });
    addFilter(tab, { column: nameOf(position.column), operator: value === null ? 'null' : '=', value: value ?? '' });
  }

  function rowActions(row: number, range: Pick<CellRange, 'top' | 'bottom'> = { top: row, bottom: row }): GridAction[] {
    if (refusal) return [];
    const count = range.bottom - range.top + 1;
    const these = count === 1 ? `the ${noun}` : plural(count, noun);
    const change = rows.stagedAt(row);
    return [
      ...(documents && !change?.removed
        ? [{ label: 'Edit the document…', icon: Braces, run: () => editDocument(row) }]
        : []),
      { label: `Duplicate the ${noun}`, icon: CopyPlus, run: () => editor.duplicate(row) },
      { label: `Delete ${these}`, icon: Trash2, run: () => editor.remove(range) },
      ...(change ? [{ label: `Revert ${these}`, icon: Undo2, run: () => editor.revert(range) }] : []),
    ];
  }

  function cellActions(position: CellPosition, range: CellRange): GridAction[] {
    const link = linkAt(tab, table, shown, position);
    const removable = documents && !editor.refusal(position) && shown.row(position.row)?.[position.column];
    return [
      ...(removable ? [{ label: 'Remove the field', icon: Eraser, run: () => editor.commit(position, null) }] : []),
      ...rowActions(position.row, range),
      { label: 'Filter by this value', icon: ListFilter, run: () => filterByCell(position) },
      ...(link ? [link] : []),
      ...referringRows(tab, table, inventory, shown, position),
    ];
  }

  const label = `${documents ? 'Documents' : 'Rows'} of ${table.name}`;
  if (placeOf(tab).page === 'tree')
    return <DocumentTree source={rows} label={label} documentActions={rowActions} onReachEnd={readMore} />;
  return (
    <Grid
      ref={paneControls.grid}
      source={shown}
      label={label}
      emptyText={filters.length > 0 ? 'Nothing matches the filters' : `${table.name} has no ${noun}s`}
      sort={sort && { ...sort, column: columnOf(sort.column) }}
      onSort={(next) => arrange(tab, { sort: next && { ...next, column: nameOf(next.column) } })}
      filtered={filters.map(({ column }) => columnOf(column))}
      editing={editor.forGrid()}
      decorate={(position) => ({ ...editor.decoration(position), link: linkAt(tab, table, shown, position) })}
      cellActions={cellActions}
      columnActions={(column) => [
        { label: 'Filter…', icon: ListFilter, run: () => askTableFilter(tab, table, nameOf(column)) },
      ]}
      memory={memory}
      onReachEnd={readMore}
    />
  );
}
