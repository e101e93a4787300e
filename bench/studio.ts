import { setTimeout as sleep } from 'node:timers/promises';
import { openInBrowser, windowEnv } from '../e2e/support/app.ts';
import { scratchDir } from '../test/support/run.ts';
import { events, wide } from './data.ts';
import { childMemory, figure, inTurn, median, peakMemory, printTable, ratio, timed } from './measure.ts';
import { candorElectron, candorWeb } from './studios/candor.ts';
import { dbgate } from './studios/dbgate.ts';
import { inputToFrame } from './studios/frames.ts';

/** Whatever a studio does after typing or a result has time to end before the next timing. */
const settleMs = 1000;

/** The same steps in each studio. */
async function session(studio, page, rows) {
  const blank = childMemory();
  const start = await timed(studio.start);
  await studio.openEditor();
  async function run(statement, expected) {
    await studio.type(statement);
    await sleep(settleMs);
    return inputToFrame(page(), studio.run, studio.cell, expected);
  }

  const selects = [];
  for (let n = 700; n < 706; n++) selects.push(await run(`SELECT ${n}`, `^${n}$`));
  let first, last;
  const peak = await peakMemory(async () => {
    first = await run('SELECT * FROM events', '^kind1$');
    last = first + (await timed(() => studio.reachLastRow(rows)));
  });
  await run('SELECT 999', '^999$');
  const tables = await studio.listTables(await wide('postgres', 5000));
  await studio.stop();
  return { start, tables, select: median(selects.slice(1)), first, last, memory: peak - blank };
}

/** A new browser each time, which reaches nothing but loopback. */
const inBrowser = (open, rows) => async () => {
  const url = await events('postgres', rows);
  const { page, close } = await openInBrowser('about:blank');
  await sleep(settleMs);
  return session(await open(page, url), () => page, rows).finally(close);
};

export async function run(rounds: number) {
  const [million, tenMillion] = [1e6, 1e7];
  await Promise.all([events('postgres', million), events('postgres', tenMillion), wide('postgres', 5000), windowEnv()]);
  const { web, peer, electron, larger } = await inTurn(rounds, {
    web: inBrowser(candorWeb, million),
    peer: inBrowser(dbgate, million),
    async electron() {
      const studio = candorElectron(await events('postgres', million), scratchDir());
      return session(studio, studio.page, million);
    },
    larger: inBrowser(candorWeb, tenMillion),
  });

  const row = (work, key, target, unit = 'ms') => [
    work,
    figure(web[key], unit),
    figure(peer[key], unit),
    ratio(web[key], peer[key]),
    `${target}×`,
    figure(electron[key], unit),
  ];
  printTable(
    'The studio',
    ['Work', '`candor web`', 'DbGate', 'Ratio', 'Target', 'Electron'],
    [
      row('Process start to a usable editor', 'start', 0.38),
      row('5,000 tables listed', 'tables', 0.2),
      row('`SELECT 1`, key to paint', 'select', 0.24),
      row('First rows of a million', 'first', 0.15),
      row('Last row of a million on screen', 'last', 0.2),
      row('Memory over a blank browser then', 'memory', 0.2, 'MB'),
    ],
  );
  const scaled = (work, key, unit = 'ms') => [work, figure(larger[key], unit), ratio(larger[key], web[key])];
  printTable(
    'Ten million rows',
    ['Work', '`candor web`', 'Against one million'],
    [
      scaled('First rows', 'first'),
      scaled('Last row on screen', 'last'),
      scaled('Memory over a blank browser', 'memory', 'MB'),
    ],
  );
}
