import { engineNames, engines } from '#shared/engine.ts';
import { candor } from '../test/support/cli.ts';
import { createDatabase } from '../test/support/core.ts';
import { testStudio } from '../test/support/studio.ts';
import { bareRead, runInTab, wholeTable } from './bare.ts';
import { wide } from './data.ts';
import { startGateway } from './gateway.ts';
import { figure, printTable, timed } from './measure.ts';

const times = (length, make) => Array.from({ length }, (_, i) => make(i));
const nested = (depth) => (depth === 0 ? 'leaf' : { depth, tags: ['a', 'b'], next: nested(depth - 1) });
const insert = (collection, documents) => JSON.stringify({ collection, operation: 'insertMany', documents });

/** A table `shape` of so many copies of one record. */
function filled(engine, record, count) {
  if (engine === 'mongodb')
    return createDatabase(
      engine,
      times(count / 10, () =>
        insert(
          'shape',
          times(10, () => record),
        ),
      ).join('\n'),
    );
  const text = (value) => (typeof value === 'object' ? JSON.stringify(value) : value);
  const columns = Object.entries(record).map(([name, value]) => `'${text(value)}' AS ${name}`);
  const series = `WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < ${count})`;
  return createDatabase(engine, `CREATE TABLE shape AS ${series} SELECT ${columns.join()} FROM s`);
}

async function inWindow(location, work) {
  await using studio = testStudio();
  const { id } = await studio.api.connections.open({ target: location });
  return await timed(() => work(studio.api, id));
}

const onCommandLine = (args, input = '') =>
  timed(async () => {
    const { code, stderr } = await candor(args, { input });
    if (code !== 0) throw new Error(stderr);
  });

async function overMcp(engine, location, tool, input = {}) {
  await using gateway = await startGateway(engine === 'mongodb' ? 'mongo' : engine, location);
  const database = URL.parse(location)?.pathname.slice(1) ?? 'main';
  return await timed(() => gateway.call(tool, { server: 'bench', database, ...input }));
}

const reading = (record, count) => async (engine) => {
  const { location } = await filled(engine, record, count);
  const text = wholeTable(engine, 'shape');
  return [
    await inWindow(location, (api, id) => runInTab(api, id, text)),
    await onCommandLine(['query', location, text, '--format', 'json']),
    await overMcp(engine, location, 'run_query', { sql: engine === 'mongodb' ? '{"find": "shape"}' : text }),
    await timed(() => bareRead[engine](location, 'shape')),
  ];
};

const schemaOf = (tables) => async (engine) => {
  if (engine === 'mongodb') return undefined;
  const location = await wide(engine, tables);
  return [
    await inWindow(location, (api, connectionId) => api.connections.schema({ connectionId })),
    await onCommandLine(['schema', location, '--json']),
    await overMcp(engine, location, 'describe_schema'),
  ];
};

/** Ten megabytes in ten thousand inserts. */
async function longScript(engine) {
  const body = 'word '.repeat(195);
  const isMongo = engine === 'mongodb';
  const { location } = await createDatabase(engine, isMongo ? '' : 'CREATE TABLE notes (n integer, body text)');
  const inserts = times(10_000, (n) =>
    isMongo ? insert('notes', [{ n, body }]) : `INSERT INTO notes VALUES (${n}, '${body}');`,
  ).join('\n');
  const script = isMongo ? inserts : `BEGIN;\n${inserts}\nCOMMIT;`;
  return [
    await inWindow(location, (api, id) => runInTab(api, id, script)),
    await onCommandLine(['query', location], script),
  ];
}

const SHAPES = {
  'Schema of 500 tables': schemaOf(500),
  'Schema of 5,000 tables': schemaOf(5000),
  '1,000 rows of 500 columns': reading(Object.fromEntries(times(500, (i) => [`c${i}`, `value ${i}`])), 1000),
  '20 cells of 1 MB': reading({ body: 'ten bytes '.repeat(100_000) }, 20),
  '1,000 documents 50 deep': reading({ body: nested(50) }, 1000),
  'A 10 MB script': longScript,
};

export async function run() {
  const rows = [];
  for (const [shape, measure] of Object.entries(SHAPES)) {
    for (const engine of engines) {
      const taken = await measure(engine);
      if (taken) rows.push([shape, engineNames[engine], ...taken.map((time) => figure(time))]);
    }
  }
  printTable(
    'Awkward inputs, from a cold connection',
    ['Input', 'Engine', "The window's calls", 'Command line', 'MCP', 'Bare driver'],
    rows,
  );
}
