import { setTimeout as sleep } from 'node:timers/promises';
import { MongoClient } from 'mongodb';
import { Client } from 'pg';
import { engineNames, engines } from '../src-shared/engine.ts';
import { testStudio } from '../test/support/studio.ts';
import { events } from './data.ts';
import { figure, median, printTable, timed } from './measure.ts';

const crossJoin = 'SELECT max(a.id + b.id + c.id) FROM events a, events b, events c';
const spread = [{ $project: { n: { $range: [0, 10_000] } } }, { $unwind: '$n' }];
const pipeline = [...spread, ...spread, { $match: { n: -1 } }];

/** Asks a server, on a connection of its own, whether the statement still runs. An embedded engine is idle once it answers. */
async function observer(engine, location) {
  if (engine === 'postgres') {
    const client = new Client(location);
    await client.connect();
    const isBusy = async () =>
      (await client.query("SELECT FROM pg_stat_activity WHERE state = 'active' AND query = $1", [crossJoin])).rowCount >
      0;
    return { isBusy, close: () => client.end() };
  }
  if (engine !== 'mongodb') return undefined;
  const client = new MongoClient(location);
  const isBusy = async () =>
    (await client.db('admin').command({ currentOp: 1, 'command.aggregate': 'events' })).inprog.length > 0;
  return { isBusy, close: () => client.close() };
}

export async function run(rounds: number) {
  const table = [];
  for (const engine of engines) {
    await using studio = testStudio();
    const location = await events(engine, 10_000);
    const { id: connectionId } = await studio.api.connections.open({ target: location });
    const server = await observer(engine, location);
    const text =
      engine === 'mongodb' ? JSON.stringify({ collection: 'events', operation: 'aggregate', pipeline }) : crossJoin;
    const times = [];
    for (let round = 0; round < rounds * 3; round++) {
      const ended = Array.fromAsync(await studio.api.editor.run({ tabId: 'tab', connectionId, text }));
      await sleep(1000);
      if (server && !(await server.isBusy())) throw new Error(`The statement is not running on ${engine}.`);
      times.push(
        await timed(async () => {
          await studio.api.editor.cancel({ tabId: 'tab' });
          await ended;
          while (await server?.isBusy());
        }),
      );
      if ((await ended).at(-2).statements[0].state !== 'cancelled')
        throw new Error(`The statement was not cancelled on ${engine}.`);
    }
    await server?.close();
    table.push([
      engineNames[engine],
      figure(median(times)),
      figure(Math.max(...times)),
      engine === 'mongodb' ? '100 ms' : '50 ms',
    ]);
  }
  printTable('Cancel until the engine is idle', ['Engine', 'Median', 'Worst', 'Target'], table);
}
