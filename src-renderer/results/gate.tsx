import { connectionById } from '../connections/store.ts';
import { Code, confirm, formatCount, Notice, plural } from '../ui/index.ts';
import styles from './dialogs.module.css';
import type { Confirmation } from './store.ts';

/** The confirmation gate's question. Nothing has run yet. */
export function askGate(connectionId: string, { count, statements }: Confirmation): Promise<boolean> {
  const connection = connectionById(connectionId);
  const name = connection?.name ?? 'this connection';
  return confirm({
    title: count === 1 ? `Run this on ${name}?` : `Run ${plural(count, 'risky statement')} on ${name}?`,
    description: 'Nothing has run yet.',
    action: 'Run',
    danger: true,
    width: 560,
    body: (
      <>
        {connection?.production && <Notice tone="danger">{name} is a production connection.</Notice>}
        <ul className={styles.statements} tabIndex={0} aria-label="Statements">
          {statements.map(({ text, reason }, index) => (
            <li key={index}>
              <p>{reason}</p>
              <Code text={text} language={connection?.address.engine} />
            </li>
          ))}
          {count > statements.length && <li>And {formatCount(count - statements.length)} more.</li>}
        </ul>
      </>
    ),
  });
}
