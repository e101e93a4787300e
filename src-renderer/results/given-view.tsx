import { X } from 'lucide-react';
import { useEffect, useMemo } from 'react';
import { Grid, tableSource } from '../grid/index.ts';
import { Code, IconButton, PaneHeader, plural } from '../ui/index.ts';
import { type GivenRows, paneControls } from './pane-state.ts';
import styles from './pane.module.css';

export function GivenView({ given, onClose }: { given: GivenRows; onClose(): void }) {
  const { title, statement, table, highlights = [] } = given;
  const source = useMemo(() => tableSource(table), [table]);
  useEffect(() => {
    const first = given.highlights?.[0];
    if (first) paneControls.grid.current?.goTo(first);
  }, [given]);
  return (
    <>
      <PaneHeader actions={<IconButton icon={X} label="Back to this tab’s result" onPress={onClose} />}>
        <strong className={styles.title}>{title}</strong>
        <span className={styles.count}>
          {table.truncated && 'First '}
          {plural(table.rows.length, 'row')}
        </span>
        <Code text={statement} variant="line" />
      </PaneHeader>
      <Grid
        ref={paneControls.grid}
        source={source}
        label={title}
        decorate={({ row, column }) =>
          highlights.some((cell) => cell.row === row && cell.column === column) ? { tone: 'highlighted' } : undefined
        }
      />
    </>
  );
}
