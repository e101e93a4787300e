import { ArrowDown, ArrowUp, ChevronDown, ListFilter } from 'lucide-react';
import type { PointerEvent } from 'react';
import { isNumeric } from '#shared/mongo/bson-text.ts';
import { type MenuEntry, openContextMenu } from '../ui/index.ts';
import { type ColumnWindow, drawnColumns } from './grid-row.tsx';
import styles from './grid.module.css';
import type { GridProps } from './props.ts';

interface HeaderProps extends ColumnWindow, Pick<GridProps, 'sort' | 'filtered'> {
  onPress(column: number): void;
  onSelectAll(): void;
  /** Without a width, the column is fitted. */
  onResize(column: number, width?: number): void;
  menu(column: number): MenuEntry[];
}

function dragWidth(down: PointerEvent<HTMLElement>, width: number, onWidth: (width: number) => void) {
  const handle = down.currentTarget;
  handle.setPointerCapture(down.pointerId);
  handle.onpointermove = (move) => onWidth(width + move.clientX - down.clientX);
  handle.onpointerup = handle.onpointercancel = () => (handle.onpointermove = null);
}

export function GridHeader({ sort, filtered, onPress, onSelectAll, onResize, menu, ...drawn }: HeaderProps) {
  return (
    <div role="row" aria-rowindex={1} className={styles.header}>
      <div role="columnheader" aria-colindex={1} className={styles.gutter} onClick={onSelectAll}>
        <span className="visually-hidden">Row</span>
      </div>
      {drawnColumns(drawn).map(({ column, index, style }) => {
        const order = sort?.column === index ? (sort.descending ? 'descending' : 'ascending') : undefined;
        return (
          <div
            key={index}
            role="columnheader"
            aria-colindex={index + 2}
            aria-sort={order}
            aria-label={`${column.name} ${column.type}`.trim()}
            className={styles.heading}
            style={style}
            data-right={column.kind === 'number' || (column.kind === 'document' && isNumeric(column.type))}
            onContextMenu={(event) => openContextMenu(event, menu(index))}
          >
            <div
              className={styles.label}
              title={`${column.name}\n${column.type}`.trim()}
              onClick={() => onPress(index)}
            >
              <span className={styles.name}>
                <span className="truncate">{column.name}</span>
                {order === 'ascending' && <ArrowUp />}
                {order === 'descending' && <ArrowDown />}
                {filtered?.includes(index) && <ListFilter />}
              </span>
              <span className={styles.type}>{column.type}</span>
            </div>
            <button
              type="button"
              tabIndex={-1}
              className={styles.menuButton}
              aria-label={`Actions for ${column.name}`}
              onClick={({ currentTarget }) => {
                const { left, bottom } = currentTarget.getBoundingClientRect();
                openContextMenu({ clientX: left, clientY: bottom }, menu(index));
              }}
            >
              <ChevronDown />
            </button>
            <div
              className={styles.resizer}
              onPointerDown={(event) => dragWidth(event, style.width, (width) => onResize(index, width))}
              onDoubleClick={() => onResize(index)}
            />
          </div>
        );
      })}
    </div>
  );
}
