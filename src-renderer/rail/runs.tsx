import { useEffect, useRef } from 'react';
import type { Connection } from '#shared/connection.ts';
import styles from './rail.module.css';
import { RunView } from './run-view.tsx';
import type { Run } from './run.ts';

const NEAR_END_PX = 40;

/** Follows the last run as it grows, until the person scrolls away or its question reaches the top. */
export function Runs({ connection, runs }: { connection: Connection; runs: Run[] }) {
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const ended = runs.at(-1)?.ending !== undefined;

  useEffect(() => {
    following.current = true;
  }, [runs.length]);

  useEffect(() => {
    const pane = scroller.current;
    const last = pane?.lastElementChild;
    if (!pane || !(last instanceof HTMLElement)) return undefined;
    const observer = new ResizeObserver(() => {
      if (following.current) pane.scrollTop = ended ? last.offsetTop : pane.scrollHeight;
    });
    observer.observe(last);
    return () => observer.disconnect();
  }, [runs.length, ended]);

  const letGo = () => (following.current = false);
  return (
    <div
      ref={scroller}
      className={styles.scroller}
      onWheel={letGo}
      onPointerDown={letGo}
      onKeyDown={letGo}
      onScrollEnd={({ currentTarget: pane }) => {
        if (!ended && pane.scrollHeight - pane.scrollTop - pane.clientHeight < NEAR_END_PX) following.current = true;
      }}
    >
      {runs.map((run, index) => (
        <RunView key={index} run={run} connection={connection} isLast={index === runs.length - 1} />
      ))}
    </div>
  );
}
