import { ArrowUpRight } from 'lucide-react';
import { memo } from 'react';
import type { Column } from '#shared/result.ts';
import type { GridCell } from '#shared/statement-run.ts';
import { attempt } from '../ui/index.ts';
import { lookAt } from './cell-look.ts';
import styles from './grid.module.css';
import type { GridProps } from './props.ts';

/** The columns `[first, last]` are drawn. */
export interface ColumnWindow {
  columns: Column[];
  offsets: number[];
  first: number;
  last: number;
}

export function drawnColumns({ columns, offsets, first, last }: ColumnWindow) {
  return columns.slice(first, last + 1).map((column, i) => {
    const index = first + i;
    const start = offsets[index] ?? 0;
    return { column, index, style: { width: (offsets[index + 1] ?? 0) - start, marginLeft: i === 0 ? start : 0 } };
  });
}

interface RowProps extends ColumnWindow, Pick<GridProps, 'decorate'> {
  row: number;
  cells: GridCell[] | undefined;
  /** The selected columns, or -1 if the row is outside the selection. */
  selectedFrom: number;
  selectedTo: number;
  /** The active cell's column, or -1 if it is in another row. */
  active: number;
  activeId: string;
}

export const GridRow = memo(function GridRow(props: RowProps) {
  const { row, cells, selectedFrom, selectedTo, active, activeId, decorate } = props;
  return (
    <div role="row" aria-rowindex={row + 2} aria-busy={!cells || undefined} className={styles.row}>
      <div role="rowheader" aria-colindex={1} className={styles.gutter} data-selected={selectedFrom >= 0 || undefined}>
        {row + 1}
      </div>
      {drawnColumns(props).map(({ column, index, style }) => {
        const shown = cells && lookAt(cells, index, column.kind);
        const { tone, placeholder, link } = (cells && decorate?.({ row, column: index })) ?? {};
        const look = placeholder === undefined ? (shown?.look ?? 'loading') : 'null';
        return (
          <div
            key={index}
            id={index === active ? activeId : undefined}
            role="gridcell"
            aria-colindex={index + 2}
            aria-selected={index >= selectedFrom && index <= selectedTo}
            aria-description={look === 'null' ? 'no value' : look === 'missing' ? 'missing field' : undefined}
            className={styles.cell}
            style={style}
            title={shown?.type}
            data-look={look}
            data-kind={column.kind}
            data-mark={tone}
            data-active={index === active || undefined}
          >
            {placeholder ?? shown?.text}
            {link && (
              <button
                type="button"
                tabIndex={-1}
                className={styles.link}
                aria-label={link.label}
                title={link.label}
                onClick={() => attempt(link.run)}
              >
                <ArrowUpRight />
              </button>
            )}
          </div>
        );
      })}
    </div>
  );
});
