import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { chromium, expect, type Page, test } from '@playwright/test';
import Database from 'better-sqlite3';
import { proxyTo } from '../test/faults/proxy.ts';
import { createLedger, endless, entry, ledgerScript, readLedger } from '../test/faults/statements.ts';
import { analysts, auditIn, startGateway } from '../test/gateway/support.ts';
import { candor } from '../test/support/cli.ts';
import { targetOf, testCore } from '../test/support/core.ts';
import { startModel } from '../test/support/model.ts';
import { scratchDir, startMongo, startPostgres } from '../test/support/servers.ts';
import { openStudio, type Studio, studioPage } from './support/studio.ts';

let studio: Studio;
test.afterEach(async () => {
  expect(studio.errors).toEqual([]);
  await studio.close();
});

const failure = () => studio.page.getByRole('region', { name: 'Results' }).getByRole('alert');
const notifications = (page: Page) => page.getByRole('region', { name: 'Notifications' });
const outcomeOf = (word: string) =>
  auditIn(studio.home).findLast(({ sql, tool }) => tool === 'db.statement.run' && sql.includes(word))?.outcome;

async function runUntilBusy(script: string) {
  await studio.run(script);
  await expect.poll(() => outcomeOf('endless')).toBe('running');
}

async function expectLedger(engine, marks = ['first'], window = studio) {
  await window.run(readLedger(engine));
  await window.expectRows(marks.map((mark) => [mark]));
}

/** Kills those of the app's own processes whose type or name matches. */
async function kill(kind: string) {
  const all = await studio.app.evaluate(({ app }) => app.getAppMetrics());
  const matching = all.filter(({ type, name }) => [type, name].includes(kind));
  expect(matching).not.toEqual([]);
  for (const { pid } of matching) process.kill(pid, 'SIGKILL');
}

test('a crashed page comes back with its text, and its statement, transaction and agent run are ended', async () => {
  const model = await startModel([{ text: 'Thinking', end: 'stall' }]);
  studio = await openStudio((await createLedger('postgres')).location, { env: model.env });
  await studio.page.getByRole('textbox', { name: /question/i }).fill('What is in it?');
  await studio.page.keyboard.press('Enter');
  await expect.poll(() => model.requests).toHaveLength(1);
  const script = `BEGIN; ${entry('postgres', 'lost')}; LOCK ledger; ${endless('postgres')}`;
  await runUntilBusy(script);
  const store = new Database(join(studio.home, 'candor.db'), { readonly: true });
  await expect.poll(() => store.prepare('SELECT text FROM tab_texts').pluck().all()).toContain(script);

  await kill('Tab');
  const lastEvent = store.prepare("SELECT event ->> 'reason' FROM run_events ORDER BY id DESC").pluck();
  await expect.poll(() => lastEvent.get()).toBe('interrupted');
  store.close();
  await expect.poll(() => outcomeOf('endless')).toBe('cancelled');
  // Playwright gives up on a page that has crashed, so the new one is reached over a connection of its own.
  const [port] = readFileSync(join(studio.home, 'window/DevToolsActivePort'), 'utf8').split('\n');
  await expect
    .poll(() => studio.app.evaluate(({ webContents }) => webContents.getAllWebContents()[0].isLoading()))
    .toBe(false);
  const [page] = (await chromium.connectOverCDP(`http://127.0.0.1:${port}`)).contexts()[0].pages();
  await expect(notifications(page)).toContainText('The window stopped (killed) and was opened again.');
  const window = studioPage(page);
  await expect.poll(window.editorText).toBe(script);
  await expectLedger('postgres', ['first'], window);
});

test('a page that stops twice in a row is opened again only if the person says so', async () => {
  studio = await openStudio((await createLedger('sqlite')).location);
  const steps = await studio.app.evaluate(async ({ dialog, webContents }) => {
    const [page] = webContents.getAllWebContents();
    const seen = [];
    dialog.showMessageBox = async (_, { message, buttons }) => {
      seen.push(message);
      return { response: buttons.indexOf('Open it again') };
    };
    for (const crash of ['first', 'second']) {
      process.kill(page.getOSProcessId(), 'SIGKILL');
      await new Promise((resolve) => page.once('did-finish-load', resolve));
      seen.push(crash);
    }
    return seen;
  });
  expect(steps).toEqual(['first', 'The window stopped again (killed).', 'second']);
});

for (const [engine, name] of [
  ['sqlite', 'SQLite'],
  ['duckdb', 'DuckDB'],
]) {
  test(`a ${name} file that is damaged or locked, and a process that is killed, are named and got over`, async () => {
    const { location } = await createLedger(engine);
    const whole = readFileSync(location);
    writeFileSync(location, Buffer.from(whole).fill('damage', 200));
    studio = await openStudio(location);
    await expect(studio.sidebar).toContainText('is damaged');
    await studio.run(readLedger(engine));
    await expect(failure()).toContainText('is damaged');
    await studio.command('Disconnect');
    writeFileSync(location, whole);

    const other =
      engine === 'sqlite' ? new Database(location).exec('BEGIN EXCLUSIVE') : await DuckDBInstance.create(location);
    await studio.run(entry(engine, 'blocked'));
    await expect(failure()).toContainText('is locked by');
    if (engine === 'sqlite') other.close();
    else other.closeSync();
    await expectLedger(engine);
    await expect(studio.treeItem('ledger')).toBeVisible();

    await runUntilBusy(`${entry(engine, 'kept')}; BEGIN; ${entry(engine, 'lost')}; ${endless(engine)}`);
    await kill(`Candor ${engine}-worker`);
    await expect(failure()).toContainText(`The ${name} process ended unexpectedly.`);
    await expect(failure()).toContainText('The open transaction was rolled back.');
    await expectLedger(engine, ['first', 'kept']);
  });
}

for (const [engine, name, startServer] of [
  ['postgres', 'PostgreSQL', startPostgres],
  ['mongodb', 'MongoDB', startMongo],
]) {
  test(`${name} stopping under a statement, staying down and falling silent are named and got over`, async () => {
    const server = await startServer();
    {
      await using core = testCore();
      await core.run(targetOf(server.url), ledgerScript(engine));
    }
    using proxy = await proxyTo(server.url);
    const sooner = engine === 'mongodb' ? '?connectTimeoutMS=3000&serverSelectionTimeoutMS=6000' : '';
    studio = await openStudio(proxy.url + sooner);
    await expectLedger(engine);

    await runUntilBusy(endless(engine));
    await server.stop();
    await expect(failure()).toContainText(new RegExp(`connection to ${name} was lost|${name} cannot be reached`));
    await studio.run(entry(engine, 'refused'));
    await expect.poll(() => outcomeOf('refused')).toBe('unavailable');
    await expect(failure()).toContainText('the server is running');
    await server.restart();
    await expectLedger(engine);

    proxy.cut();
    await studio.run(entry(engine, 'unheard'));
    await expect.poll(() => outcomeOf('unheard')).toBe('running');
    await studio.page.keyboard.press('ControlOrMeta+.');
    await expect(studio.page.getByText('The database did not confirm that it stopped')).toBeVisible();
    proxy.mend();
    await expectLedger(engine);
    await server.stop();
  });
}

test('a damaged store is set aside whole, and the window says where', async () => {
  const home = scratchDir();
  const damaged = 'not a database'.repeat(500);
  writeFileSync(join(home, 'candor.db'), damaged);
  studio = await openStudio((await createLedger('sqlite')).location, { home });
  const aside = join(
    home,
    readdirSync(home).find((file) => /damaged.*Z$/.test(file)),
  );
  await expect(notifications(studio.page)).toContainText("Candor's own store was damaged");
  await expect(notifications(studio.page)).toContainText(aside);
  await expectLedger('sqlite');
  expect(readFileSync(aside, 'utf8')).toBe(damaged);
});

test('the window, commands and a gateway work in one data folder at once', async () => {
  const { location } = await createLedger('sqlite');
  studio = await openStudio(location);
  const { home } = studio;
  const servers = [{ name: 'files', kind: 'sqlite', databases: [{ name: 'ledger', path: location }] }];
  await using gateway = await startGateway({ servers, ...analysts({}) }, { CANDOR_HOME: home });
  const reads = (client: string) => Array.from({ length: 200 }, (_, n) => `SELECT '${client} ${n}' AS together`);
  const script = (client: string) => reads(client).join(';\n');

  let isDone = false;
  const answers = [];
  async function keepCalling() {
    while (!isDone) {
      const sql = `SELECT 'gateway ${answers.length}' AS together`;
      answers.push(await gateway.call('run_query', { server: 'files', database: 'ledger', sql }));
    }
  }
  const calling = keepCalling();
  const command = candor(['query', location, script('cli')], { home });
  await studio.run(script('studio'));
  await studio.expectRows([['studio 199']]);
  expect((await command).code).toBe(0);
  isDone = true;
  await calling;

  expect(answers.map(({ rows }) => rows)).toEqual(answers.map((_, n) => [[`gateway ${n}`]]));
  const rows = auditIn(home).filter(({ tool }) => ['db.statement.run', 'run_query'].includes(tool));
  const recorded = Object.groupBy(rows, ({ sql, outcome }) => `${/'(\w+)/.exec(sql)[1]} ${outcome}`);
  expect(Object.fromEntries(Object.entries(recorded).map(([key, group]) => [key, group.length]))).toEqual({
    'studio success': 200,
    'cli success': 200,
    'gateway success': answers.length,
  });
});
