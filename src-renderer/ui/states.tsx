import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ErrorInfo } from '#shared/errors.ts';
import type { Tone } from './badge.tsx';
import { Spinner } from './spinner.tsx';
import styles from './states.module.css';

interface EmptyProps {
  icon?: LucideIcon;
  title: string;
  /** What to do next. */
  children?: ReactNode;
  actions?: ReactNode;
}

/** Fills its pane, as `Loading` and `ErrorState` do. */
export function Empty({ icon: Icon, title, children, actions }: EmptyProps) {
  return (
    <div className={styles.state}>
      {Icon && (
        <span className={styles.glyph} data-tone="neutral">
          <Icon />
        </span>
      )}
      <p className={styles.title}>{title}</p>
      {children && <div className={styles.body}>{children}</div>}
      {actions && <div className={styles.actions}>{actions}</div>}
    </div>
  );
}

/** Appears after a moment, so that quick work does not flash. */
export function Loading({ label = 'Loading…' }: { label?: string }) {
  return (
    <output className={styles.loading}>
      <Spinner />
      {label}
    </output>
  );
}

interface ErrorProps {
  title?: string;
  error: Pick<ErrorInfo, 'message' | 'hint'>;
  actions?: ReactNode;
}

export function ErrorState({ title = 'That did not work', error, actions }: ErrorProps) {
  return (
    <div className={styles.state} role="alert">
      <span className={styles.glyph} data-tone="danger">
        <CircleAlert />
      </span>
      <p className={styles.title}>{title}</p>
      <p className={styles.body}>{error.message}</p>
      {error.hint && <p className={styles.body}>{error.hint}</p>}
      {actions && <div className={styles.actions}>{actions}</div>}
    </div>
  );
}

const toneIcons = { neutral: Info, accent: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  icon?: LucideIcon;
  children: ReactNode;
  actions?: ReactNode;
}

/** A message in the flow of a form or a pane. */
export function Notice({ tone = 'neutral', icon: Icon = toneIcons[tone], children, actions }: NoticeProps) {
  return (
    <div className={styles.notice} data-tone={tone} role={tone === 'danger' ? 'alert' : 'status'}>
      <Icon />
      <div>{children}</div>
      {actions}
    </div>
  );
}

export function ErrorNotice({ error, actions }: Omit<ErrorProps, 'title'>) {
  return (
    <Notice tone="danger" actions={actions}>
      <p>{error.message}</p>
      {error.hint && <p className={styles.hint}>{error.hint}</p>}
    </Notice>
  );
}
