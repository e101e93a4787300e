import { CornerDownRight } from 'lucide-react';
import type { QueryPlan } from '#shared/query-plan.ts';
import { Badge, formatCount, formatDuration } from '../ui/index.ts';
import styles from './plan.module.css';
import { type Measure, type PlanLine, weigh } from './weigh.ts';

const DEEPEST_INDENT = 24;
const count = (amount?: number) => (amount === undefined ? '' : formatCount(Math.round(amount)));
const byRows = 'so the bars compare the rows that each step gives.';

const measureWords: Record<Measure, { heading: string; note: string; format?: (own: number) => string }> = {
  actualMs: {
    heading: 'Own time',
    note: 'Each bar is the time that a step took, without the measured steps under it.',
    format: formatDuration,
  },
  cost: {
    heading: 'Own cost',
    note: 'Each bar is a step’s estimated cost in the planner’s units, without the steps under it.',
    format: (own) => formatCount(Number(own.toFixed(own < 100 ? 2 : 0))),
  },
  actualRows: { heading: 'Share of rows', note: `The engine measured no time for these steps, ${byRows}` },
  estimatedRows: { heading: 'Share of rows', note: `The engine estimates no cost, ${byRows}` },
};

function Operation({ line: { node, depth, warnings } }: { line: PlanLine }) {
  return (
    <div className={styles.operation} style={{ marginLeft: Math.min(Math.max(depth - 1, 0), DEEPEST_INDENT) * 20 }}>
      {depth > 0 && <CornerDownRight role="img" aria-label={`Level ${depth + 1}`} />}
      <div>
        <p className={styles.title}>
          <strong>{node.title}</strong>
          {node.subject && <code>{node.subject}</code>}
          {warnings.map((warning) => (
            <Badge key={warning} tone="warning">
              {warning}
            </Badge>
          ))}
        </p>
        {node.details.map(([label, text], index) => (
          <p key={index} className={styles.detail}>
            {label} <code>{text}</code>
          </p>
        ))}
      </div>
    </div>
  );
}

export function PlanSteps({ plan }: { plan: QueryPlan }) {
  const { measure, lines } = weigh(plan.roots);
  const words = measure && measureWords[measure];
  const heaviest = lines.reduce<PlanLine | undefined>(
    (most, line) => ((line.share ?? 0) > (most?.share ?? 0) ? line : most),
    undefined,
  );
  const columns = (
    [
      ['estimatedRows', 'Estimated rows'],
      ['actualRows', 'Actual rows'],
    ] as const
  ).filter(([key]) => lines.some(({ node }) => node[key] !== undefined));
  return (
    <>
      <table className={styles.steps} aria-label="Plan">
        <thead>
          <tr>
            <th>Step</th>
            {columns.map(([key, heading]) => (
              <th key={key}>{heading}</th>
            ))}
            {words && <th>{words.heading}</th>}
          </tr>
        </thead>
        <tbody>
          {lines.map((line, index) => (
            <tr key={index} data-tone={line === heaviest ? 'warning' : 'accent'}>
              <td>
                <Operation line={line} />
              </td>
              {columns.map(([key]) => (
                <td key={key}>{count(line.node[key])}</td>
              ))}
              {words && (
                <td>
                  {line.own !== undefined && line.share !== undefined && (
                    <div className={styles.share}>
                      {words.format?.(line.own)}
                      <span className={styles.track}>
                        <span style={{ width: `${line.share * 100}%` }} />
                      </span>
                      <b>{Math.round(line.share * 100)}%</b>
                      {line === heaviest && <span className="visually-hidden">, the most</span>}
                    </div>
                  )}
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
      <p className={styles.note}>
        {words?.note ??
          'The engine gives no figures that tell these steps apart. Those that usually cost the most are marked.'}
      </p>
    </>
  );
}
