import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { engineNames, engines } from '#shared/engine.ts';
import { candor } from '../test/support/cli.ts';
import { fenced, read, report, startModel } from '../test/support/model.ts';
import { scratchDir } from '../test/support/run.ts';
import { testStudio } from '../test/support/studio.ts';
import { wholeTable } from './bare.ts';
import { events } from './data.ts';
import { startGateway } from './gateway.ts';
import { figure, median, printTable, timed } from './measure.ts';

async function typical(rounds, work) {
  const times = [];
  for (let round = 0; round <= rounds; round++) times.push(await timed(() => work(round)));
  return figure(median(times.slice(1)));
}

/** From process start to exit, on ten rows. The model is scripted, so that only Candor's own time counts. */
async function startUps(rounds) {
  const [home, model] = [scratchDir(), await startModel()];
  const csv = join(home, 'small.csv');
  writeFileSync(csv, 'id,name\n1,one\n2,two\n');
  async function command(args, replies = ['']) {
    model.play(replies);
    const { code, stderr } = await candor(args, { home, env: model.env });
    if (code !== 0) throw new Error(stderr);
  }
  const rows = [];
  for (const engine of engines) {
    const target = await events(engine, 10);
    const text = wholeTable(engine, 'events');
    const works = [
      () => command(['query', target, text]),
      () => command(['schema', target]),
      () => command(['check', target, text]),
      () => command(['plan', target, 'Every event'], [fenced(text, '')]),
      engine !== 'mongodb' && (() => command(['auto', target, 'Any events?'], [read(text), report('There are.')])),
      (round) => command(['import', target, csv, '--table', `small_${round}`]),
      async () => (await startGateway(engine === 'mongodb' ? 'mongo' : engine, target))[Symbol.asyncDispose](),
    ];
    const cells = [];
    for (const work of works) cells.push(work ? await typical(rounds, work) : '');
    rows.push([engineNames[engine], ...cells]);
  }
  await model.close();
  printTable(
    'Commands, start to exit',
    ['Engine', 'query', 'schema', 'check', 'plan', 'auto', 'import', 'gateway'],
    rows,
  );
  const bare = await typical(rounds, () => spawnSync(process.execPath, ['-e', '']));
  const [help, audit] = [
    await typical(rounds, () => command(['--help'])),
    await typical(rounds, () => command(['audit'])),
  ];
  console.log(`\nNode alone takes ${bare}, \`candor --help\` ${help} and \`candor audit\` ${audit}.`);
}

async function searches(rounds) {
  await using studio = testStudio();
  const series = 'WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 1000000)';
  const statement = "'SELECT total FROM orders WHERE customer_id = ' || n";
  studio.core.store.db.exec(`
    ${series} INSERT INTO history (connection_id, ran_at, elapsed_ms, failed, statement) SELECT 'c', date(), 1, 0, ${statement} FROM s;
    ${series} INSERT INTO audit_calls (request_id, occurred_at, user_sub, groups, mode, tool, outcome, process_id, sql)
      SELECT n, date(), 'local', '[]', 'person', 'db.statement.run', 'success', 1, ${statement} FROM s`);
  const rows = [];
  for (const [log, search] of [
    ['History', studio.api.library.history],
    ['Audit trail', studio.api.app.audit],
  ]) {
    const finding = (text) => typical(rounds, () => search({ text, limit: 100 }));
    rows.push([log, await finding('orders'), await finding('no such text')]);
  }
  printTable('Searching a million entries', ['Log', 'A common word', 'No match'], rows);
}

export async function run(rounds: number) {
  await startUps(rounds);
  await searches(rounds);
}
