import { useMemo } from 'react';
import type { Column, Row } from '#shared/result.ts';
import { Grid, listSource } from '../grid/index.ts';
import { formatDuration } from '../ui/index.ts';
import { paneControls } from './pane-state.ts';
import type { TabRun } from './store.ts';
import { describeOutcome } from './words.ts';

const columns: Column[] = [
  { name: 'Outcome', type: '', kind: 'text' },
  { name: 'Time', type: '', kind: 'number' },
  { name: 'Statement', type: '', kind: 'text' },
];

/** Every statement of a script that has started, one to a row. */
export function StatementLog({ run, onShow }: { run: TabRun; onShow(index: number): void }) {
  const { statements, text } = run;
  const source = useMemo(
    () =>
      listSource(columns, statements, (statement): Row => [
        describeOutcome(statement),
        formatDuration(statement.elapsedMs),
        text.slice(statement.start, statement.end),
      ]),
    [statements, text],
  );
  return (
    <Grid
      ref={paneControls.grid}
      source={source}
      label="Statements"
      decorate={({ row, column }) => {
        const { result, state } = statements[row] ?? {};
        if (column > 0 || (!result && state !== 'failed')) return undefined;
        return { tone: state === 'failed' ? 'failed' : undefined, link: { label: 'Show', run: () => onShow(row) } };
      }}
    />
  );
}
