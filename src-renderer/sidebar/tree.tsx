import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronRight, Copy } from 'lucide-react';
import { type KeyboardEvent, type MouseEvent, type RefObject, useState } from 'react';
import type { Connection } from '#shared/connection.ts';
import { attempt, copyText, type MenuEntry, openContextMenu } from '../ui/index.ts';
import type { OutlineRow } from './outline.ts';
import { Highlighted, lookOf } from './row-content.tsx';
import styles from './sidebar.module.css';
import { openTable, tableActions } from './table-actions.ts';

const ROW_HEIGHT = 24;
const INDENT = 12;
const ROWS_A_PAGE = 20;

interface Props {
  ref: RefObject<HTMLDivElement | null>;
  connection: Connection;
  rows: OutlineRow[];
  search: string;
  toggle: (row: OutlineRow) => void;
}

export function Tree({ ref, connection, rows, search, toggle }: Props) {
  const [selectedKey, setSelectedKey] = useState<string>();
  const selected = rows.findIndex(({ key }) => key === selectedKey);
  // oxlint-disable-next-line react/incompatible-library
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => ref.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    paddingEnd: 8,
  });
  const items = virtualizer.getVirtualItems();

  function select(wanted: number) {
    const index = Math.max(0, Math.min(wanted, rows.length - 1));
    setSelectedKey(rows[index]?.key);
    virtualizer.scrollToIndex(index);
  }

  function open(row: OutlineRow) {
    if (row.kind === 'table') attempt(() => openTable({ connection, table: row.table }));
    else toggle(row);
  }

  function menuOf(row: OutlineRow): MenuEntry[] {
    if (row.kind === 'table') return tableActions({ connection, table: row.table });
    return [{ title: 'Copy name', icon: Copy, run: () => copyText(row.label) }];
  }

  function showMenu(event: MouseEvent, row: OutlineRow) {
    event.stopPropagation();
    setSelectedKey(row.key);
    openContextMenu(event, menuOf(row));
  }

  function onKeyDown(event: KeyboardEvent) {
    const row = rows[selected];
    if (!row || event.ctrlKey || event.metaKey || event.altKey) return;
    const parent = () => rows.findLastIndex(({ level }, index) => index < selected && level < row.level);
    const keys: Record<string, (() => unknown) | undefined> = {
      ArrowDown: () => select(selected + 1),
      ArrowUp: () => select(selected - 1),
      PageDown: () => select(selected + ROWS_A_PAGE),
      PageUp: () => select(selected - ROWS_A_PAGE),
      Home: () => select(0),
      End: () => select(rows.length),
      ArrowRight: () => (row.expanded === false ? toggle(row) : select(selected + 1)),
      ArrowLeft: () => (row.expanded ? toggle(row) : row.level > 1 && select(parent())),
      Enter: () => open(row),
      ' ': () => toggle(row),
    };
    const act = keys[event.key];
    if (!act) return;
    event.preventDefault();
    act();
  }

  return (
    <div
      ref={ref}
      role="tree"
      aria-label="Schema"
      aria-activedescendant={items.some(({ index }) => index === selected) ? `outline-${selected}` : undefined}
      tabIndex={0}
      className={styles.tree}
      onKeyDown={onKeyDown}
      onFocus={({ target }) => selected === -1 && target.matches(':focus-visible') && select(0)}
      onContextMenu={(event) => rows[selected] && showMenu(event, rows[selected])}
    >
      <div style={{ height: virtualizer.getTotalSize() }}>
        {items.map(({ index, start }) => {
          const row = rows[index]!;
          const { icon: Icon, detail, facts } = lookOf(row);
          return (
            <div
              key={row.key}
              id={`outline-${index}`}
              role="treeitem"
              data-name={row.label}
              aria-level={row.level}
              aria-expanded={row.expanded}
              aria-selected={index === selected}
              title={[row.label, ...facts].filter(Boolean).join('\n')}
              data-kind={row.kind}
              className={styles.row}
              style={{ top: start, paddingLeft: 2 + (row.level - 1) * INDENT }}
              onClick={() => {
                setSelectedKey(row.key);
                toggle(row);
              }}
              onDoubleClick={({ target }) => row.kind === 'table' && !(target as Element).closest('i') && open(row)}
              onContextMenu={(event) => showMenu(event, row)}
            >
              <i>{row.expanded !== undefined && <ChevronRight />}</i>
              {Icon ? <Icon /> : row.kind === 'column' && <b />}
              <span className="truncate">
                <Highlighted text={row.label} search={search} />
              </span>
              {detail && <small className="truncate">{detail}</small>}
            </div>
          );
        })}
      </div>
    </div>
  );
}
