import type { ReactNode } from 'react';
import { classes } from './classes.ts';
import styles from './pane-header.module.css';

/** The one bar at the top of a pane. `actions` sit at its right end. */
export function PaneHeader({
  children,
  actions,
  className,
}: {
  children?: ReactNode;
  actions?: ReactNode;
  className?: string;
}) {
  return (
    <div className={classes(styles.header, className)}>
      {children}
      {actions && <div className={styles.actions}>{actions}</div>}
    </div>
  );
}
