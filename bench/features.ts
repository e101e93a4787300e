import { join } from 'node:path';
import { engineNames, engines } from '#shared/engine.ts';
import { exportFormats } from '#shared/transfer.ts';
import { testStudio } from '../test/support/studio.ts';
import { bareRead, runInTab, wholeTable } from './bare.ts';
import { events } from './data.ts';
import { figure, printTable, timed } from './measure.ts';

const sizes = [20_000, 200_000];

/** Each feature once, through the calls that the window makes. */
async function timeFeatures(engine, rows) {
  const location = await events(engine, rows);
  const times = { 'Bare driver reads all': await timed(() => bareRead[engine](location, 'events')) };
  const time = async (work, run) => void (times[work] = await timed(run));
  await using studio = testStudio();
  const { api, folder } = studio;
  const { id: connectionId } = await api.connections.open({ target: location });
  const { schema } = (await api.connections.schema({ connectionId })).tables[0];
  const isMongo = engine === 'mongodb';
  const text = wholeTable(engine, 'events');

  let resultId;
  await time('Read all', async () => ({ id: resultId } = await runInTab(api, connectionId, text)));
  const column = isMongo ? 'amount' : 3;
  await time('Sort the result', () =>
    api.results.arrange({ resultId, arrangement: { sort: { column, descending: true }, filters: [] } }),
  );
  await time('Search it', () =>
    api.results.arrange({ resultId, arrangement: { filters: [{ operator: 'contains', value: 'note, 77' }] } }),
  );
  await time('Summarise a column', () => api.results.summarise({ resultId, column }));
  const sorted = { sort: { column: 'amount', descending: true }, filters: [] };
  await time('Table view, sorted', () =>
    api.tables.rows({
      connectionId,
      tabId: 'table',
      table: { schema, name: 'events' },
      arrangement: sorted,
      limit: 1000,
    }),
  );
  await time('Check a statement', () => api.editor.check({ connectionId, statement: text }));
  await time('Plan it', () => api.insight.explain({ connectionId, statement: text, analyze: false }));

  const files = {};
  for (const format of exportFormats.filter((name) => !(isMongo && name === 'sql'))) {
    await time(`Export ${format}`, async () => {
      const outcome = (
        await Array.fromAsync(await api.transfer.export({ source: { resultId }, format, name: 'events' }))
      ).at(-1);
      files[format] = join(folder, outcome.file.name);
    });
  }
  for (const format of ['csv', 'json', 'jsonl', 'parquet']) {
    await time(`Import ${format}`, async () => {
      const request = { connectionId, path: files[format], table: { name: `from_${format}` } };
      const outcome = (await Array.fromAsync(await api.transfer.import(request))).at(-1);
      if (outcome.rows !== rows) throw new Error(`${format} brought ${outcome.rows} of ${rows} rows.`);
    });
  }
  return times;
}

export async function run() {
  const columns = [];
  for (const engine of engines)
    columns.push([await timeFeatures(engine, sizes[0]), await timeFeatures(engine, sizes[1])]);
  const cell = (pair, work) => (work in pair[0] ? pair.map((times) => figure(times[work], '')).join(' / ') : '');
  printTable(
    `Features, in ms at ${sizes.map((size) => size.toLocaleString('en')).join(' / ')} rows`,
    ['Work', ...engines.map((engine) => engineNames[engine])],
    Object.keys(columns[0][0]).map((work) => [work, ...columns.map((pair) => cell(pair, work))]),
  );
}
