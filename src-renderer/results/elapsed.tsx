import { useEffect, useState } from 'react';
import { formatDuration } from '../ui/index.ts';

/** A clock that runs from a time of `performance.now()`. */
export function Elapsed({ since }: { since: number }) {
  const [now, setNow] = useState(() => performance.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(performance.now()), 200);
    return () => clearInterval(timer);
  }, []);
  const ms = Math.max(0, now - since);
  return <span role="timer">{ms < 59_000 ? `${(ms / 1000).toFixed(1)} s` : formatDuration(ms)}</span>;
}
