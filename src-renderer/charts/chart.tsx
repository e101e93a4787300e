import { Info } from 'lucide-react';
import { useMemo } from 'react';
import type { Table } from '#shared/result.ts';
import { classes, Empty, lazyView } from '../ui/index.ts';
import styles from './chart.module.css';
import { type ChartSpec, plot } from './plot.ts';

const Drawing = lazyView(async () => (await import('./drawing.tsx')).Drawing);

interface ChartProps {
  table: Table;
  /** A new object draws the chart anew. */
  spec: ChartSpec;
  /** The rows that the result is known to have, if `table` holds only the first. */
  total?: number;
  className?: string;
}

/** A chart that says what it leaves out. */
export function Chart({ table, spec, total, className }: ChartProps) {
  const plotted = useMemo(() => plot(table, spec, total), [table, spec, total]);
  const nameOf = (column: number) => table.columns[column]?.name ?? '';
  const label = `${spec.kind} chart of ${spec.y.map(nameOf).join(', ')} by ${nameOf(spec.x)}`;
  const isBlank = plotted.series.every(({ points }) => points.every(({ y }) => y === null));
  return (
    <div className={classes(styles.chart, className)}>
      {isBlank ? (
        <Empty title="Nothing to draw">No row has a number in the chosen columns.</Empty>
      ) : (
        <Drawing plot={plotted} kind={spec.kind} label={label} />
      )}
      {plotted.omissions.length > 0 && (
        <p className={styles.omissions} role="note">
          <Info />
          {plotted.omissions.join(' ')}
        </p>
      )}
    </div>
  );
}
