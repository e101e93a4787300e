import { Fragment, useMemo } from 'react';
import type { Claim, Exhibit } from '#shared/agent-events.ts';
import type { Connection } from '#shared/connection.ts';
import type { Table } from '#shared/result.ts';
import { Chart } from '../charts/chart.tsx';
import { formatCount, plural } from '../ui/index.ts';
import styles from './answer.module.css';
import { openEvidence } from './evidence.ts';
import { looks } from './looks.ts';
import { ModelText } from './model-text.tsx';
import { figuresWords } from './report-markdown.ts';
import { type EventOf, evidenceOf, type Run } from './run.ts';
import { StatementCard } from './statement-card.tsx';

const TABLE_ROWS = 10;

interface Place {
  run: Run;
  connection: Connection;
}

function Citation({ id, run, connection }: Place & { id: string }) {
  return (
    <button
      type="button"
      className={styles.citation}
      aria-label={`Open ${id}: its statement and rows`}
      title={evidenceOf(run, id)?.statement}
      onClick={() => openEvidence(connection.id, run, id)}
    >
      {id}
    </button>
  );
}

function ClaimView({ claim: { text, evidence, figures }, ...place }: Place & { claim: Claim }) {
  const { icon: Icon, tone } = figures.kind === 'matched' ? looks.passed : looks.objected;
  return (
    <li>
      <ModelText text={text} marks={figures.kind === 'unmatched' ? figures.missing : []} />
      <div className={styles.sources}>
        {evidence.map((id) => (
          <Citation key={id} id={id} {...place} />
        ))}
        {figures.kind !== 'none' && (
          <span className={styles.figures} data-tone={tone}>
            <Icon />
            {figuresWords(figures)}
          </span>
        )}
      </div>
    </li>
  );
}

function SmallTable({ table: { columns, rows, truncated }, label }: { table: Table; label: string }) {
  const first = `The first ${formatCount(Math.min(TABLE_ROWS, rows.length))}`;
  return (
    <>
      <div className={styles.table} role="group" aria-label={label} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map(({ name, kind }, index) => (
                <th key={index} data-kind={kind}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, TABLE_ROWS).map((row, rowIndex) => (
              <tr key={rowIndex}>
                {row.map((cell, index) => (
                  <td key={index} data-kind={columns[index]?.kind} title={cell ?? undefined}>
                    {cell ?? <i>NULL</i>}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {(truncated || rows.length > TABLE_ROWS) && (
        <p className={styles.note}>
          {first} of {truncated && 'more than '}
          {plural(rows.length, 'row')}.
        </p>
      )}
    </>
  );
}

function ExhibitChart({
  exhibit: { kind, x, y },
  table,
}: {
  exhibit: Exclude<Exhibit, { kind: 'table' }>;
  table: Table;
}) {
  const spec = useMemo(() => {
    const names = table.columns.map(({ name }) => name);
    return { kind, x: names.indexOf(x), y: y.map((name) => names.indexOf(name)) };
  }, [kind, x, y, table]);
  return <Chart className={styles.chart} table={table} spec={spec} />;
}

function ExhibitView({ exhibit, ...place }: Place & { exhibit: Exhibit }) {
  const table = evidenceOf(place.run, exhibit.evidence)?.table;
  if (!table) return null;
  const title = exhibit.title ?? (exhibit.kind === 'table' ? 'Rows' : `${exhibit.y.join(', ')} by ${exhibit.x}`);

  return (
    <figure className={styles.exhibit}>
      <figcaption>
        {title}
        <Citation id={exhibit.evidence} {...place} />
      </figcaption>
      {exhibit.kind === 'table' ? (
        <SmallTable table={table} label={title} />
      ) : (
        <ExhibitChart exhibit={exhibit} table={table} />
      )}
    </figure>
  );
}

export function Answer({ report, ...place }: Place & { report: EventOf<'report-composed'> }) {
  return (
    <>
      {report.claims.length > 0 && (
        <ul className={styles.claims} aria-label="Answer">
          {report.claims.map((claim, index) => (
            <ClaimView key={index} claim={claim} {...place} />
          ))}
        </ul>
      )}
      {report.exhibits.map((exhibit, index) => (
        <ExhibitView key={index} exhibit={exhibit} {...place} />
      ))}
      {report.proposals.map(({ statement, verdict, why }, index) => (
        <Fragment key={index}>
          <ModelText text={`**Proposed, not run.** ${why}`} />
          <StatementCard
            statement={statement}
            verdict={verdict}
            connection={place.connection}
            label="Proposed statement"
          />
        </Fragment>
      ))}
    </>
  );
}
