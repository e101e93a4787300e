import type { ReactNode } from 'react';
import styles from './layout.module.css';

/** A titled card in a settings section. Its children are stacked. */
export function SettingsGroup({
  title,
  description,
  children,
}: {
  title: string;
  description?: ReactNode;
  children: ReactNode;
}) {
  return (
    <section className={styles.group}>
      <h3>{title}</h3>
      {description && <p className={styles.description}>{description}</p>}
      <div className={styles.card}>{children}</div>
    </section>
  );
}
