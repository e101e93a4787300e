import {
  type KeyboardEvent,
  type MouseEvent,
  useEffect,
  useEffectEvent,
  useId,
  useImperativeHandle,
  useReducer,
  useState,
} from 'react';
import type { Cell } from '#shared/result.ts';
import { attempt, Button, ErrorNotice, matchesShortcut, openContextMenu, toast } from '../ui/index.ts';
import { askForRow } from './ask-for-row.tsx';
import { CellEditor, type Step } from './cell-editor.tsx';
import { ColumnLayout, gutterWidth, headerHeight } from './column-layout.ts';
import { copyRange } from './copy.ts';
import { GridHeader } from './grid-header.tsx';
import { GridRow } from './grid-row.tsx';
import styles from './grid.module.css';
import { Inspector } from './inspector.tsx';
import { cellMenu, columnMenu } from './menus.ts';
import type { GridEditing, GridProps } from './props.ts';
import { readCell, useSourceVersion } from './row-source.ts';
import { rowHeight } from './scroll-scale.ts';
import { type CellPosition, clamp, contains, rangeOf } from './selection.ts';
import { useCursor } from './use-cursor.ts';
import { useViewport } from './use-viewport.ts';

/** Drawn beyond each side, since the browser scrolls sideways before it tells us. */
const sideMargin = 160;
const scrollbarRoom = 16;
const resizeStep = 24;

interface Edit {
  position: CellPosition;
  value: Cell;
  typed?: string;
  /** As it was when the edit began, since other rows may have taken this place by its end. */
  commit?: GridEditing['commit'];
}

/** A virtual table of any size. It keeps its place when `source` changes; give it a new `key` to start afresh. */
export function Grid(props: GridProps) {
  const { source, label, sort, onSort, decorate, editing, filtered, memory, emptyText = 'No rows' } = props;
  useSourceVersion(source);
  const { columns, rowCount } = source;
  const view = useViewport(rowCount, headerHeight, memory, props.onReachEnd);
  const [layout] = useState(() => memory?.layout ?? new ColumnLayout());
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const [inspecting, setInspecting] = useState(false);
  const [edit, setEdit] = useState<Edit>();
  const activeId = useId();

  const rows = Array.from({ length: view.end - view.start }, (_, i) => source.row(view.start + i));
  const gutter = gutterWidth(rowCount);
  const rightEdge = view.left + view.width + sideMargin;
  layout.setColumns(columns);
  const first = layout.at(view.left - sideMargin);
  layout.fit(source, view, first, rightEdge, view.width - gutter - scrollbarRoom);
  const drawn = { columns, offsets: layout.offsets, first, last: layout.at(rightEdge) };

  const cursor = useCursor({ rows: rowCount, columns: columns.length }, view, layout, gutter, memory?.selection);
  const { active, range } = cursor;
  const placed = cursor.chosen !== undefined;
  const hasCells = rowCount > 0 && columns.length > 0;
  const activeIsDrawn = contains({ top: view.start, bottom: view.end - 1, left: first, right: drawn.last }, active);

  useEffect(() => source.show(view.start, view.end), [source, view.start, view.end]);

  useEffect(() => {
    if (memory) Object.assign(memory, { layout, top: view.top, left: view.left, selection: cursor.chosen });
  });

  const reportSelection = useEffectEvent(() => hasCells && placed && props.onSelect?.(range));
  useEffect(() => void reportSelection(), [placed, range.top, range.bottom, range.left, range.right]);

  const focus = () => view.ref.current?.focus({ preventScroll: true });
  const toggleInspector = () => setInspecting((shown) => !shown);

  function goTo(position: CellPosition) {
    cursor.moveTo(position);
    focus();
  }

  async function goToRow() {
    const row = await askForRow(rowCount);
    if (row !== undefined) goTo({ row, column: active.column });
  }

  useImperativeHandle(props.ref, () => ({ goTo, toggleInspector, askForRow: () => attempt(goToRow) }));

  function resize(column: number, width?: number) {
    if (width === undefined) layout.resizeToFit(column, source, view);
    else layout.resize(column, width);
    cursor.stopFollowing();
    redraw();
  }

  function sortBy(next: GridProps['sort']) {
    view.setTop(0);
    onSort?.(next);
  }

  function pressHeader(column: number) {
    if (!onSort) cursor.selectColumn(column);
    else if (sort?.column !== column) sortBy({ column, descending: false });
    else sortBy(sort.descending ? undefined : { column, descending: true });
  }

  async function startEdit(position: CellPosition, typed?: string) {
    const refusal = editing?.refusal(position);
    if (refusal) return toast(refusal);
    cursor.reveal(position);
    const value = await readCell(source, position);
    setEdit({ position, typed, commit: editing?.commit, value: editing?.text ? editing.text(position, value) : value });
  }

  function endEdit({ position, commit }: Edit, text: string | undefined, refocus: boolean, step?: Step) {
    const { row, column } = position;
    setEdit(undefined);
    if (refocus) focus();
    if (text !== undefined) attempt(() => commit?.(position, text));
    if (step)
      cursor.moveTo(step === 'down' ? { row: row + 1, column } : { row, column: column + (step === 'left' ? -1 : 1) });
  }

  const open = (position: CellPosition) => (editing ? attempt(() => startEdit(position)) : setInspecting(true));
  const menuOfColumn = (column: number) =>
    columnMenu({ ...props, onSort: onSort && sortBy }, column, () => resize(column));
  const menuOfCell = (position: CellPosition, selected = range) =>
    cellMenu(props, position, selected, { edit: () => startEdit(position), inspect: () => setInspecting(true) });

  function onContextMenu(event: MouseEvent) {
    const position = cursor.positionOf(event);
    const inside = placed && contains(range, position);
    if (!inside) cursor.moveTo(position);
    openContextMenu(event, menuOfCell(position, inside ? range : rangeOf({ anchor: position, focus: position })));
  }

  function openMenuAtCursor(entries: ReturnType<typeof menuOfCell>) {
    const box = (document.getElementById(activeId) ?? view.ref.current)?.getBoundingClientRect();
    if (box) openContextMenu({ clientX: box.left, clientY: box.top + rowHeight }, entries);
  }

  const shortcuts: Record<string, (() => unknown) | undefined> = {
    'Mod+A': cursor.selectAll,
    'Mod+C': () => copyRange(source, range),
    'Mod+Shift+C': () => copyRange(source, range, 'tsv-header'),
    'Mod+G': goToRow,
    ' ': toggleInspector,
    'Shift+ ': cursor.selectRows,
    'Ctrl+ ': () => cursor.selectColumn(active.column),
    Enter: () => open(active),
    F2: () => open(active),
    Escape: inspecting ? toggleInspector : undefined,
    Delete: editing?.remove && (() => editing.remove?.(range)),
    Backspace: editing?.remove && (() => editing.remove?.(range)),
    'Alt+Enter': () => decorate?.(active)?.link?.run(),
    'Alt+ArrowDown': () => openMenuAtCursor(menuOfColumn(active.column)),
    'Alt+Shift+ArrowLeft': () => resize(active.column, layout.width(active.column) - resizeStep),
    'Alt+Shift+ArrowRight': () => resize(active.column, layout.width(active.column) + resizeStep),
    'Shift+F10': () => openMenuAtCursor(menuOfCell(active)),
    ContextMenu: () => openMenuAtCursor(menuOfCell(active)),
  };

  function onKeyDown(event: KeyboardEvent) {
    if (!hasCells) return;
    const command = Object.entries(shortcuts).find(([keys]) => matchesShortcut(event.nativeEvent, keys))?.[1];
    const types = editing && event.key.length === 1 && !event.ctrlKey && !event.metaKey && !event.altKey;
    if (command) attempt(command);
    else if (types) attempt(() => startEdit(active, event.key));
    else if (!cursor.navigate(event)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  function editorPlace({ row, column }: CellPosition) {
    const left = clamp(gutter + layout.start(column) - view.left, 0, view.width - layout.width(column));
    const top = clamp(headerHeight + row * rowHeight - view.top, 0, view.height - rowHeight);
    const room = { minWidth: Math.min(layout.width(column), view.width), maxWidth: view.width - left };
    return top < view.height / 2
      ? { ...room, left, top, maxHeight: view.height - top }
      : { ...room, left, top: top + rowHeight, translate: '0 -100%', maxHeight: top };
  }

  return (
    <div className={styles.frame}>
      <div className={styles.table}>
        <div
          ref={view.ref}
          role="grid"
          tabIndex={0}
          aria-label={label}
          aria-rowcount={rowCount + 1}
          aria-colcount={columns.length + 1}
          aria-multiselectable
          aria-readonly={!editing}
          aria-activedescendant={activeIsDrawn ? activeId : undefined}
          className={styles.scroller}
          style={{ '--gutter': `${gutter}px` } as React.CSSProperties}
          onScroll={view.onScroll}
          onKeyDown={onKeyDown}
        >
          <div className={styles.extent} style={{ width: gutter + layout.total, height: view.scrollHeight }}>
            <div className={styles.viewport} style={{ height: Math.min(view.height, view.scrollHeight) }}>
              <GridHeader
                {...drawn}
                sort={sort}
                filtered={filtered}
                onPress={pressHeader}
                onSelectAll={cursor.selectAll}
                onResize={resize}
                menu={menuOfColumn}
              />
              <div
                role="rowgroup"
                style={{ marginTop: -view.shift }}
                {...cursor.pointer}
                onDoubleClick={(event) => open(cursor.positionOf(event))}
                onContextMenu={onContextMenu}
              >
                {rows.map((cells, i) => {
                  const row = view.start + i;
                  const selected = placed && row >= range.top && row <= range.bottom;
                  return (
                    <GridRow
                      key={row}
                      {...drawn}
                      row={row}
                      cells={cells}
                      selectedFrom={selected ? range.left : -1}
                      selectedTo={selected ? range.right : -1}
                      active={row === active.row ? active.column : -1}
                      activeId={activeId}
                      decorate={decorate}
                    />
                  );
                })}
              </div>
            </div>
          </div>
        </div>
        {rowCount === 0 && <p className={styles.empty}>{emptyText}</p>}
        {source.error && (
          <div className={styles.problem}>
            <ErrorNotice
              error={source.error}
              actions={
                <Button size="sm" onPress={() => source.show(view.start, view.end)}>
                  Try again
                </Button>
              }
            />
          </div>
        )}
        {edit && (
          <CellEditor
            value={edit.value}
            typed={edit.typed}
            label={`Edit ${columns[edit.position.column]?.name}`}
            style={editorPlace(edit.position)}
            onClose={(...ending) => endEdit(edit, ...ending)}
          />
        )}
      </div>
      {inspecting && hasCells && (
        <Inspector
          source={source}
          position={active}
          onClose={() => {
            setInspecting(false);
            focus();
          }}
        />
      )}
    </div>
  );
}
