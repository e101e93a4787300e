import { arrange } from '#main/calls/artifacts/arranged-rows.ts';
import { ResultArtifact } from '#main/calls/artifacts/result-artifact.ts';
import { inSlices } from '#main/calls/artifacts/slices.ts';
import { decodeRows, encodeRows } from '#main/providers/row-batch.ts';
import { scratchDir } from '../support/run.ts';

export const column = (kind, type = '') => ({ name: 'c', kind, type });

export function artifactOf(columns, rows, batchRows = 1000) {
  const artifact = new ResultArtifact(home);
  artifact.columns(columns);
  for (let i = 0; i < rows.length; i += batchRows)
    artifact.rows(encodeRows(rows.slice(i, i + batchRows), columns.length));
  return artifact;
}
const home = scratchDir();

export const allRows = (stored) => [...stored.batches()].flatMap(decodeRows);

/** The values of one column after an arrangement. */
export async function arranged(described, values, arrangement) {
  using artifact = artifactOf(
    [described],
    values.map((value) => [value]),
  );
  return allRows(await inSlices(arrange(artifact, { filters: [], ...arrangement }))).flat();
}

/** Runs text in a tab and gathers its statements as the window does. */
export function runInTab(api, request) {
  const run = { statements: [], events: [] };
  const ended = (async () => {
    for await (const event of await api.editor.run({ tabId: 'tab', ...request })) {
      run.events.push(event);
      if (event.type === 'progress')
        for (const statement of event.statements) run.statements[statement.index] = statement;
    }
    return run;
  })();
  return { ...run, ended, last: () => run.statements.at(-1) };
}
