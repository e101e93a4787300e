import type { ColumnKey, ColumnSummary } from '#shared/arrangement.ts';
import type { ResultHandle } from '#shared/statement-run.ts';
import { api } from '../api.ts';
import { Dialog, ErrorNotice, formatCount, Loading, plural, showDialog, useAsync } from '../ui/index.ts';
import styles from './dialogs.module.css';
import { countRows } from './words.ts';

interface Subject {
  result: ResultHandle;
  column: ColumnKey;
  name: string;
  /** Which rows are left out, if any are. */
  scope: string;
}

const share = (count: number, most: number) => `${(100 * count) / most}%`;

function Histogram({ buckets, values }: { buckets: NonNullable<ColumnSummary['histogram']>; values: number }) {
  const most = Math.max(...buckets.map(({ count }) => count));
  const outside = buckets.reduce((left, { count }) => left - count, values);
  return (
    <figure>
      <ol className={styles.histogram} aria-label="Histogram">
        {buckets.map(({ from, to, count }, index) => {
          const label = count === 0 ? 'None' : `${from === to ? from : `${from} to ${to}`}: ${formatCount(count)}`;
          return (
            <li key={index} title={label} aria-label={label}>
              {count > 0 && <span style={{ height: share(count, most) }} />}
            </li>
          );
        })}
      </ol>
      <figcaption className={styles.axis}>
        <span className="truncate">{buckets[0]?.from}</span>
        {outside > 0 && <span>{plural(outside, 'value')} off this scale</span>}
        <span className="truncate">{buckets.at(-1)?.to}</span>
      </figcaption>
    </figure>
  );
}

function Figures({ summary }: { summary: ColumnSummary }) {
  const { rows, nulls, distinct, min, max, commonest, histogram } = summary;
  const figures = [
    ['Values', formatCount(rows - nulls)],
    ['Nulls', formatCount(nulls)],
    ['Distinct', formatCount(distinct)],
    ['Least', min],
    ['Greatest', max],
  ];
  return (
    <>
      <dl className={styles.figures}>
        {figures.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value === '' ? '""' : (value ?? '–')}</dd>
          </div>
        ))}
      </dl>
      {histogram && <Histogram buckets={histogram} values={rows - nulls} />}
      {distinct < rows - nulls && (
        <div>
          <h3 className={styles.caption}>Commonest values</h3>
          <ol className={styles.commonest}>
            {commonest.map(({ value, count }, index) => (
              <li key={index} style={{ backgroundSize: share(count, rows) }}>
                <span className="truncate">{value || '""'}</span> <span>{formatCount(count)}</span>
              </li>
            ))}
          </ol>
        </div>
      )}
    </>
  );
}

function SummaryDialog({ result, column, name, scope, close }: Subject & { close(): void }) {
  const { value, error } = useAsync((signal) => api.results.summarise({ resultId: result.id, column }, { signal }), []);
  return (
    <Dialog title={name} description={`${countRows(result, value?.rows)}. ${scope}`} width={480} onClose={close}>
      {value ? <Figures summary={value} /> : error ? <ErrorNotice error={error} /> : <Loading label="Counting…" />}
    </Dialog>
  );
}

export function showSummary(subject: Subject): Promise<void> {
  return showDialog((close) => <SummaryDialog {...subject} close={() => close()} />);
}
