import { type ReactNode, useState } from 'react';
import { Group, Panel, type PanelProps, Separator } from 'react-resizable-panels';
import { preference, setPreference } from './store.ts';
import styles from './window.module.css';

const SAVE_AFTER_MS = 300;

export function Panes({ orientation, children }: { orientation: 'horizontal' | 'vertical'; children: ReactNode }) {
  return <Group orientation={orientation}>{children}</Group>;
}

export function Divider({ label }: { label: string }) {
  return <Separator className={styles.divider} aria-label={label} />;
}

/** Takes the room that the remembered panes beside it leave. */
export function FillingPane(props: PanelProps) {
  return <Panel {...props} className={styles.pane} style={{ overflow: 'hidden' }} />;
}

const timers = new Map<string, number>();

/** Keeps its size in pixels when the window's changes, and between starts. */
export function RememberedPane({ id, defaultSize, ...props }: PanelProps & { id: string; defaultSize: number }) {
  const key = `${id}.size`;
  const [size] = useState(() => preference(key, defaultSize));
  const remember: PanelProps['onResize'] = ({ inPixels }, _id, previous) => {
    if (!previous || inPixels === 0) return;
    clearTimeout(timers.get(key));
    timers.set(key, window.setTimeout(setPreference, SAVE_AFTER_MS, key, Math.round(inPixels)));
  };
  return (
    <FillingPane {...props} id={id} defaultSize={size} groupResizeBehavior="preserve-pixel-size" onResize={remember} />
  );
}
