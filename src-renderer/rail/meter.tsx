import { useEffect, useState } from 'react';
import type { RunBudget, RunSpending } from '#shared/agent-events.ts';
import { formatCompact, formatCount } from '../ui/index.ts';
import styles from './meter.module.css';

const NEARLY_SPENT = 0.8;
const seconds = (ms: number) => formatCount(ms < 10_000 ? Math.round(ms / 100) / 10 : Math.round(ms / 1000));

const gauges: { key: keyof RunSpending; label: string; format: (amount: number) => string; unit?: string }[] = [
  { key: 'statements', label: 'Statements', format: formatCount },
  { key: 'turns', label: 'Turns', format: formatCount },
  { key: 'tokens', label: 'Tokens', format: formatCompact },
  { key: 'databaseMs', label: 'Database', format: seconds, unit: ' s' },
  { key: 'runMs', label: 'Time', format: seconds, unit: ' s' },
];

interface MeterProps {
  budget: RunBudget;
  spent?: Partial<RunSpending>;
}

export function Meter({ budget, spent }: MeterProps) {
  return (
    <div className={styles.meter} role="group" aria-label="Budget">
      {gauges.map(({ key, label, format, unit = '' }) => {
        const used = spent?.[key] ?? 0;
        const share = Math.min(1, used / budget[key]);
        return (
          <div
            key={key}
            role="meter"
            aria-label={label}
            aria-valuenow={Math.min(used, budget[key])}
            aria-valuemax={budget[key]}
            aria-valuetext={`${format(used)} of ${format(budget[key])}${unit}`}
            data-tone={share < NEARLY_SPENT ? 'accent' : 'warning'}
          >
            <span>{label}</span>
            <span className={styles.track}>
              <span style={{ width: `${share * 100}%` }} />
            </span>
            <span>
              <b>{format(used)}</b>/{format(budget[key])}
              {unit}
            </span>
          </div>
        );
      })}
    </div>
  );
}

/** The run's time goes on between events, so the meter keeps its own clock. */
export function LiveMeter({ budget, spent, since }: MeterProps & { since: number }) {
  const [runMs, setRunMs] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setRunMs(performance.now() - since), 500);
    return () => clearInterval(timer);
  }, [since]);
  return (
    <div className={styles.live}>
      <Meter budget={budget} spent={{ ...spent, runMs: Math.max(runMs, spent?.runMs ?? 0) }} />
    </div>
  );
}
