import { CornerDownLeft, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './badge.module.css';
import { shortcutKeys } from './shortcut.ts';

export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger';

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  children: ReactNode;
}

export function Badge({ tone = 'neutral', icon: Icon, title, children }: BadgeProps) {
  return (
    <span className={styles.badge} data-tone={tone} title={title}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

export function Kbd({ shortcut }: { shortcut: string }) {
  return (
    <kbd className={styles.kbd} aria-hidden>
      {shortcutKeys(shortcut).map((key) => (
        <span key={key}>{key === 'Enter' ? <CornerDownLeft /> : key}</span>
      ))}
    </kbd>
  );
}
