import { ChartColumn } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { Row, Table } from '#shared/result.ts';
import type { ResultHandle } from '#shared/statement-run.ts';
import { api } from '../api.ts';
import type { ResultTarget } from '../app/feature.ts';

import { Checkbox, Empty, ErrorState, Loading, Segmented, Select, useAsync } from '../ui/index.ts';
import styles from './chart.module.css';
import { Chart } from './chart.tsx';
import { flattenDocuments } from './documents.ts';
import { type ChartSpec, isNumeric, MOST_ROWS } from './plot.ts';
import { suggestChart } from './suggest.ts';

const MOST_CHARACTERS = 32_000_000;

const kinds = [
  { value: 'bar', label: 'Bar' },
  { value: 'line', label: 'Line' },
  { value: 'scatter', label: 'Scatter' },
] as const;

/** The person's last choice, which holds for as long as a result has the same columns. */
let remembered: { columns: string; spec: ChartSpec } | undefined;

function ChosenChart({ table, total }: { table: Table; total: number }) {
  const [chosen, setChosen] = useState(remembered);
  const suggested = useMemo(() => suggestChart(table), [table]);
  const measures = useMemo(() => [...table.columns.keys()].filter((index) => isNumeric(table, index)), [table]);
  const columns = JSON.stringify(table.columns);
  const spec = chosen?.columns === columns ? chosen.spec : suggested;
  if (!spec) {
    return (
      <Empty icon={ChartColumn} title="Nothing to draw">
        A chart needs rows and a column of numbers. Add a count or a sum to the statement.
      </Empty>
    );
  }

  const change = (changes: Partial<ChartSpec>) => {
    remembered = { columns, spec: { ...spec, ...changes } };
    setChosen(remembered);
  };
  const options = table.columns.map(({ name }, index) => ({ value: String(index), label: name }));
  return (
    <div className={styles.view}>
      <Chart table={table} spec={spec} total={total} />
      <div className={styles.controls}>
        <Segmented label="Kind of chart" value={spec.kind} options={kinds} onChange={(kind) => change({ kind })} />
        <Select label="Along" value={String(spec.x)} options={options} onChange={(x) => change({ x: Number(x) })} />
        <fieldset>
          <legend>Values</legend>
          {measures.map((index) => (
            <Checkbox
              key={index}
              checked={spec.y.includes(index)}
              onChange={(checked) =>
                change({ y: measures.filter((other) => (other === index ? checked : spec.y.includes(other))) })
              }
            >
              {table.columns[index]?.name}
            </Checkbox>
          ))}
        </fieldset>
        <Select
          label="A series for each"
          value={String(spec.split ?? '')}
          options={[{ value: '', label: 'None' }, ...options]}
          onChange={(split) => change({ split: split ? Number(split) : undefined })}
        />
      </div>
    </div>
  );
}

/** The first rows, or fewer where they are very large. The chart then says how many it has. */
async function firstRows({ id: resultId, columns }: ResultHandle, wanted: number, signal: AbortSignal): Promise<Row[]> {
  const rows: Row[] = [];
  const range = { resultId, bottom: wanted - 1, left: 0, right: columns.length - 1 };
  for (let characters = 0; rows.length < wanted && characters < MOST_CHARACTERS;) {
    const more = await api.results.read({ ...range, top: rows.length }, { signal });
    if (more.length === 0) break;
    rows.push(...more);
    characters += more.flat().reduce((sum, cell) => sum + (cell?.length ?? 0), 0);
  }
  return rows;
}

export function ResultChart({ result, complete }: ResultTarget) {
  const wanted = Math.min(result.rowCount, MOST_ROWS.line);
  const { value, error } = useAsync(
    async (signal) => {
      const rows = await firstRows(result, wanted, signal);
      return { id: result.id, table: flattenDocuments({ columns: result.columns, rows, truncated: !complete }) };
    },
    [result.id, wanted, complete],
  );
  if (error) return <ErrorState error={error} />;
  return value?.id === result.id ? <ChosenChart table={value.table} total={result.rowCount} /> : <Loading />;
}
