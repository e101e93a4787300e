import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { seededRandom } from '#main/sample/random.ts';
import { launchStudio } from '../e2e/support/app.ts';
import { pageApi } from '../e2e/support/page-api.ts';
import { studioPage } from '../e2e/support/studio.ts';
import {
  createLedger,
  endless,
  engines,
  entry,
  ledgerScript,
  manyRows,
  readLedger,
} from '../test/faults/statements.ts';
import { runInTab } from '../test/results/support.ts';
import { targetOf, testCore } from '../test/support/core.ts';
import { read, startModel } from '../test/support/model.ts';
import { descendantsOf, survivors } from '../test/support/processes.ts';
import { scratchDir, startMongo, startPostgres, until } from '../test/support/servers.ts';

const kills = Number(process.env.KILLS ?? 50);
const exportedRows = 100_000;
const marksIn = (text: string) => new Set(text.match(/mark_\d+_\d+/g));

async function setUp() {
  const postgres = await startPostgres({ args: ['--log_statement=all', '--client_connection_check_interval=500'] });
  const mongo = await startMongo();
  const locations = { postgres: postgres.url, mongodb: mongo.url };
  for (const engine of ['sqlite', 'duckdb']) locations[engine] = (await createLedger(engine)).location;
  await using core = testCore();
  await core.run(targetOf(mongo.url), ledgerScript('mongodb'));
  await core.run(targetOf(postgres.url), ledgerScript('postgres'));
  await core.run(targetOf(postgres.url), `CREATE TABLE big AS ${manyRows('postgres', exportedRows)}`);
  return {
    postgres,
    mongo,
    locations,
    model: await startModel(),
    home: scratchDir(),
    exports: scratchDir(),
    temporary: scratchDir(),
  };
}

/** Each starts work that goes on until the app is killed. */
const activities = {
  async typing({ page }, { round, typed }) {
    await studioPage(page).type('-- ');
    typed.length = 0;
    return async () => {
      for (let index = 0; ; index++) {
        const key = String((round + index) % 10);
        const stroke = { key, at: Infinity };
        typed.push(stroke);
        await page.keyboard.type(key, { delay: 20 });
        stroke.at = Date.now();
      }
    };
  },

  async querying({ api }, { round, engine, locations }) {
    const { id: connectionId } = await api.connections.open({ target: locations[engine] });
    const text = Array.from({ length: 5000 }, (_, index) => entry(engine, `mark_${round}_${index}`)).join(';\n');
    const run = runInTab(api, { tabId: 'writing', connectionId, text });
    await until(() => run.statements.length > 1);
    return () => run.ended;
  },

  async exporting({ api, app }, { round, locations, exports }) {
    const { id: connectionId } = await api.connections.open({ target: locations.postgres });
    await app.evaluate(({ dialog }, folder) => {
      dialog.showSaveDialog = async (_, { defaultPath }) => ({ canceled: false, filePath: `${folder}/${defaultPath}` });
    }, exports);
    const source = { connectionId, table: { schema: 'public', name: 'big' } };
    const format = round % 3 === 0 ? 'parquet' : 'csv';
    return async () => {
      for (;;) await Array.fromAsync(await api.transfer.export({ source, format, name: 'big' }));
    };
  },

  async 'an agent run'({ api }, { round, locations, model }) {
    const { id: connectionId } = await api.connections.open({ target: locations.postgres });
    await api.agent.consent({ connectionId });
    model.play((turn) => read(`SELECT count(*) AS mark_${round}_${turn} FROM big`));
    const asking = (async () => {
      for (;;) await Array.fromAsync(await api.agent.run({ connectionId, mode: 'auto', question: 'How many?' }));
    })();
    await Promise.race([asking, until(() => model.requests.length > 0)]);
    return () => asking;
  },
};

/** What the databases themselves say that they were sent. */
async function reached({ postgres, locations }) {
  await using core = testCore();
  const ledgers = [];
  for (const engine of engines) ledgers.push((await core.run(targetOf(locations[engine]), readLedger(engine))).rows);
  return { committed: marksIn(JSON.stringify(ledgers)), logged: marksIn(postgres.log()) };
}

test(`${kills} kills lose nothing and leave nothing behind`, { timeout: 3_600_000 }, async () => {
  const world = await setUp();
  const { home, exports, temporary, locations, model } = world;
  const random = seededRandom(8);
  const typed = [];
  const seen = { keys: 0, oldestLostKeyMs: 0, halfExports: 0, wholeExports: 0, processes: 0 };
  const leftovers = () => [
    ...readdirSync(exports).filter((name) => !/^big\.\w+$/.test(name)),
    ...readdirSync(temporary).filter((name) => name.startsWith('candor-')),
  ];
  let typingKilledAt;

  async function reopen() {
    const left = leftovers();
    const launched = await launchStudio({ home, args: ['sample'], env: { ...model.env, TMPDIR: temporary } });
    const child = launched.app.process();
    onTestFinished(() => void child.kill('SIGKILL'));
    const studio = studioPage(launched.page);
    await studio.editor.waitFor({ timeout: 120_000 });
    await expect.poll(() => leftovers().filter((name) => left.includes(name))).toEqual([]);
    if (typingKilledAt) {
      const kept = (await until(() => studio.editorText())).replace(/^-- /, '');
      expect(kept).toBe(
        typed
          .slice(0, kept.length)
          .map(({ key }) => key)
          .join(''),
      );
      seen.oldestLostKeyMs = Math.max(seen.oldestLostKeyMs, typingKilledAt - (typed[kept.length]?.at ?? Infinity));
      seen.keys += typed.length;
      typingKilledAt = undefined;
    }
    return { ...launched, child, api: await pageApi(launched.page) };
  }

  function stored(sql: string) {
    const db = new Database(join(home, 'candor.db'), { readonly: true });
    const rows = db.prepare(sql).all();
    db.close();
    return rows;
  }

  for (let round = 0; round < kills; round++) {
    const [name, activity] = Object.entries(activities)[round % 4];
    const engine = engines[Math.floor(round / 4) % 4];
    const studio = await reopen();
    expect(stored('PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);

    const { id: connectionId } = await studio.api.connections.open({ target: locations[engine] });
    runInTab(studio.api, { tabId: 'endless', connectionId, text: endless(engine) }).ended.catch(() => {});
    await until(() => stored("SELECT 1 FROM audit_calls WHERE sql LIKE '%endless%'").length > round);
    const work = await activity(studio, { ...world, round, engine, typed });
    const working = work().then(() => sleep(10_000));
    const delayMs = (name === 'typing' ? 1200 : 0) + random.between(0, 2500);
    await Promise.race([working, sleep(delayMs)]);
    working.catch(() => {});

    const family = descendantsOf(studio.child.pid);
    const exited = once(studio.child, 'exit');
    studio.child.kill('SIGKILL');
    if (name === 'typing') typingKilledAt = Date.now();
    await exited;
    try {
      await expect.poll(() => survivors(family), { interval: 250 }).toEqual([]);
    } finally {
      for (const { pid } of survivors(family)) process.kill(pid, 'SIGKILL');
    }
    seen.processes += family.length;
    if (engine === 'mongodb') await world.mongo.restart();

    seen.halfExports += readdirSync(exports).filter((file) => file.endsWith('.partial')).length;
    for (const file of readdirSync(exports).filter((each) => each.startsWith('big.'))) {
      const bytes = readFileSync(join(exports, file));
      if (file === 'big.csv') expect(bytes.toString().trim().split('\n').length).toBe(exportedRows + 1);
      else expect(bytes.subarray(-4).toString()).toBe('PAR1');
      rmSync(join(exports, file));
      seen.wholeExports++;
    }
    process.stdout.write(`Kill ${round + 1}: ${name}, after ${delayMs} ms, with ${engine} at work\n`);
  }

  const last = await reopen();
  const { id: connectionId } = await last.api.connections.open({ target: locations.postgres });
  for (const { id } of await last.api.agent.conversations({ connectionId })) {
    for (const events of await last.api.agent.conversation({ id })) expect(events.at(-1).type).toBe('run-finished');
  }
  await last.close();

  const audit = stored('SELECT sql, outcome, tool FROM audit_calls');
  const marks = (rows) => marksIn(rows.map(({ sql }) => sql).join());
  const { committed, logged } = await reached(world);
  const written = audit.filter(({ tool, outcome }) => tool === 'db.statement.run' && outcome === 'success');
  const isExport = (sql) => sql?.endsWith('SELECT * FROM "public"."big"');
  const exportsSent = world.postgres
    .log()
    .split('\n')
    .filter((line) => line.includes('LOG:') && isExport(line)).length;
  expect(committed.union(logged).difference(marks(audit))).toEqual(new Set());
  expect(marks(written).difference(committed)).toEqual(new Set());
  expect(audit.filter(({ sql }) => isExport(sql)).length).toBeGreaterThanOrEqual(exportsSent);
  expect(exportsSent).toBeGreaterThan(0);
  expect(audit.filter(({ outcome }) => outcome === 'running')).toEqual([]);
  expect(audit.filter(({ sql }) => sql?.includes('endless')).map(({ outcome }) => outcome)).toEqual(
    Array(kills).fill('abandoned'),
  );
  expect(readdirSync(home).filter((file) => file.includes('damaged'))).toEqual([]);
  const abandoned = audit.filter(({ outcome }) => outcome === 'abandoned').length;
  console.log({ ...seen, reached: committed.union(logged).size + exportsSent, abandoned });
  expect(seen.oldestLostKeyMs).toBeLessThan(1000);
});
