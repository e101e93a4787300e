import { readdirSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { MongoClient } from 'mongodb';
import { Client } from 'pg';
import { expect, test } from 'vitest';
import { createLedger, engines, manyRows } from '../test/faults/statements.ts';
import { studioOn } from '../test/faults/support.ts';
import { descendantsOf } from '../test/support/processes.ts';

const rounds = Number(process.env.ROUNDS ?? 2000);
const warmUp = rounds / 10;
const MiB = 2 ** 20;

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

/** As the server counts them, this one included. */
async function serverConnections(engine, location): Promise<number> {
  if (engine === 'mongodb') {
    await using client = new MongoClient(location);
    return (await client.db('admin').command({ serverStatus: 1 })).connections.current;
  }
  if (engine !== 'postgres') return 0;
  const client = await new Client(location).connect();
  const sql = 'SELECT 1 FROM pg_stat_activity WHERE datname = current_database()';
  return (await client.query(sql).finally(() => client.end())).rowCount;
}

const workers = () => descendantsOf(process.pid).filter(({ command }) => command.endsWith('worker.ts'));

function memory() {
  collectGarbage();
  collectGarbage();
  const { heapUsed, external } = process.memoryUsage();
  return { own: (heapUsed + external) / MiB, engine: workers().reduce((sum, { bytes }) => sum + bytes, 0) / MiB };
}

test.for(engines)(`${rounds} rounds of open, query and close leave nothing behind on %s`, async (engine) => {
  const { location } = await createLedger(engine);
  await using studio = await studioOn(location);
  const { api, connectionId } = studio;
  const held = async () => ({
    connections: await serverConnections(engine, location),
    processes: workers().length,
    // A spill file has no name, so it shows only as a descriptor.
    descriptors: readdirSync('/dev/fd').length,
    files: readdirSync(studio.core.home).length,
  });

  /** Every 20th result spills to disk, and every 100th is closed while it is paused. */
  async function round(index: number) {
    const tabId = `tab-${index}`;
    await api.tabs.save({ id: tabId, kind: 'query', title: 'Query', connectionId, position: 1 });
    const rowCount = index % 100 === 50 ? 200_000 : index % 20 === 0 ? 30_000 : 100;
    const started = studio.start(manyRows(engine, rowCount), { tabId });
    if (rowCount === 200_000) await expect.poll(() => started.last()?.state).toBe('paused');
    else expect((await started.ended).statements).toMatchObject([{ state: 'done', result: { rowCount } }]);
    await api.results.window({ resultId: started.last().result.id, offset: 50, limit: 50 });
    if (index % 10 === 0) await studio.schema();
    await api.tabs.close({ id: tabId });
    await started.ended;
  }
  /** A disconnect would hide what a tab leaks, so the first half has none, and the second one every tenth round. */
  async function play(from: number, to: number, disconnecting = false) {
    for (let index = from; index < to; index++) {
      await round(index);
      if (disconnecting && index % 10 === 9) await api.connections.disconnect({ connectionId });
    }
  }

  await play(0, warmUp);
  await api.connections.disconnect({ connectionId });
  const idle = await held();
  await play(0, warmUp);
  const [before, warm] = [memory(), await held()];
  await play(0, rounds / 2);
  const [midway, connected] = [memory(), await held()];
  await play(rounds / 2, rounds, true);
  const after = memory();
  console.log(engine, JSON.stringify({ before, midway, after, idle, warm, connected, closed: await held() }));

  // A pool may hold a connection or process more than it did.
  for (const [name, count] of Object.entries(connected)) expect(count, name).toBeLessThanOrEqual(warm[name] + 2);
  await expect.poll(async () => Object.entries(await held()).filter(([name, count]) => count > idle[name])).toEqual([]);
  expect(Math.max(midway.own, after.own) - before.own).toBeLessThan(5);
  expect(midway.engine - before.engine).toBeLessThan(64);
});
