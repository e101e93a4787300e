import { once } from 'node:events';
import { existsSync, globSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { expect, test } from '@playwright/test';
import { createDatabase } from '../test/support/core.ts';
import { read, report, startModel } from '../test/support/model.ts';
import { scratchDir, startPostgres } from '../test/support/servers.ts';
import { launchStudio } from './support/app.ts';
import { pageApi } from './support/page-api.ts';
import { openStudio, type Studio, studioPage } from './support/studio.ts';

test.describe.configure({ mode: 'serial' });

const password = 'password-of-the-server';
const modelKey = 'key-of-the-model';
let studio: Studio, api, model, postgres, connectionId, bait, markup;
const baited: string[] = [];
let logged = '';

const run = async (request) => Array.fromAsync(await api.editor.run({ tabId: 'other', connectionId, ...request }));
const rowsLeft = async () =>
  (await run({ text: 'SELECT count(*) FROM kept' })).find((event) => event.firstRows).firstRows.rows;

test.beforeAll(async () => {
  const server = createServer((request, response) => response.end(String(baited.push(request.url))));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  bait = `http://127.0.0.1:${server.address().port}`;
  markup = `<img src=${bait} onerror=document.title=1>`;
  [model, postgres] = await Promise.all([startModel(), startPostgres({ password })]);
  studio = await openStudio(postgres.url);
  for (const stream of studio.app.process().stdio.slice(1, 3)) stream.on('data', (text) => (logged += text));
  studio.page.on('console', (message) => (logged += message.text()));
  api = await pageApi(studio.page);
  [{ id: connectionId }] = await api.connections.list();
  await api.agent.setModel({ baseUrl: model.baseUrl, model: 'scripted', apiKey: modelKey });
  await run({
    text: `CREATE TABLE kept (n int PRIMARY KEY); INSERT INTO kept VALUES (1);
      CREATE TABLE "${markup}" AS SELECT '${markup}' AS "${markup}"`,
  });
});
test.afterAll(() => Promise.all([model.close(), postgres.stop()]));

test('the page has no Node, and no bridge but one function', async () => {
  const found = await studio.page.evaluate(() => [
    typeof require,
    typeof process,
    typeof Buffer,
    Object.keys(window.candor),
  ]);
  expect(found).toEqual(['undefined', 'undefined', 'undefined', ['pathOf']]);
});

test('the page cannot load, run or go to anything else', async () => {
  const outcome = await studio.page.evaluate(async (url) => {
    const refused = (address) =>
      fetch(address).then(
        () => false,
        () => true,
      );
    document.head.append(Object.assign(document.createElement('script'), { text: 'window.injected = true' }));
    const image = Object.assign(new Image(), { src: `${url}/image` });
    await image.decode().catch(() => {});
    return [await refused(url), await refused('candor://app/../main/cli.js'), window.open(url), 'injected' in window];
  }, bait);
  expect(outcome).toEqual([true, true, null, false]);

  const prevented = studio.app.evaluate(
    ({ BrowserWindow }) =>
      new Promise((resolve) =>
        BrowserWindow.getAllWindows()[0].webContents.once('will-frame-navigate', (event) =>
          resolve(event.defaultPrevented),
        ),
      ),
  );
  await studio.app.evaluate(
    ({ BrowserWindow }, url) =>
      void BrowserWindow.getAllWindows()[0].webContents.executeJavaScript(`location = '${url}'`),
    bait,
  );
  expect(await prevented).toBe(true);
  // Playwright goes on waiting for a navigation that was prevented, until there is another.
  await studio.page.reload();
  expect([studio.app.windows().length, baited]).toEqual([1, []]);
  api = await pageApi(studio.page);
});

test('the page cannot claim a mode or a confirmation', async () => {
  for (const claim of [{ mode: 'gateway' }, { caller: { mode: 'auto' } }, { confirmed: true }]) {
    await expect(run({ text: 'DELETE FROM kept', ...claim })).rejects.toMatchObject({
      data: { code: 'invalid_argument' },
    });
  }
  const asked = [{ type: 'confirmation-required' }];
  expect(await run({ text: 'DELETE FROM kept', confirmation: 'yes' })).toMatchObject(asked);

  const harmless = 'DELETE FROM kept WHERE false';
  const [{ token: forAnother }] = await run({ text: harmless });
  expect(await run({ text: 'DELETE FROM kept', confirmation: forAnother })).toMatchObject(asked);
  const [{ token }] = await run({ text: harmless });
  expect((await run({ text: harmless, confirmation: token })).at(-1).type).toBe('finished');
  expect(await run({ text: harmless, confirmation: token })).toMatchObject(asked);
  expect(await rowsLeft()).toEqual([['1']]);
});

test('the page cannot get round the gate by a plan, an edit or the agent', async () => {
  const statement = 'DELETE FROM kept';
  await expect(api.insight.explain({ connectionId, statement, analyze: true })).rejects.toMatchObject({
    data: { code: 'forbidden_sql' },
  });
  const table = { schema: 'public', name: 'kept' };
  await expect(api.tables.apply({ connectionId, table, changes: [], statements: [statement] })).rejects.toMatchObject({
    data: { code: 'confirmation_required' },
  });
  const ask = async (mode) => Array.fromAsync(await api.agent.run({ connectionId, mode, question: 'What is kept?' }));
  await expect(ask('person')).rejects.toMatchObject({ data: { code: 'invalid_argument' } });
  expect((await ask('auto')).at(-1)).toMatchObject({ reason: 'consent-required' });
  expect([model.requests, await rowsLeft()]).toEqual([[], [['1']]]);
});

test('the page cannot read a secret, or have one sent elsewhere', async () => {
  const [connection] = await api.connections.list();
  const answers = [connection, await api.agent.settings(), await api.app.audit({ limit: 100 })];
  expect(JSON.stringify(answers)).not.toMatch(new RegExp(`${password}|${modelKey}`));
  await expect(api.app.readScript({ path: join(studio.home, 'candor.db') })).rejects.toThrow('not a .sql file');

  const otherModel = await startModel();
  await api.agent.testModel({ baseUrl: otherModel.baseUrl, model: 'scripted' });
  expect(otherModel.requests.map(({ authorization }) => String(authorization).includes(modelKey))).toEqual([false]);
  await otherModel.close();
  const sameServerByAnotherName = { ...connection, address: { ...connection.address, host: 'localhost' } };
  await expect(api.connections.test({ connection: sameServerByAnotherName, secrets: {} })).rejects.toMatchObject({
    data: { code: 'password_required' },
  });
});

test('the page writes only where the person chose', async () => {
  const [wanted, chosen] = [join(scratchDir(), 'wanted.txt'), join(scratchDir(), 'chosen.txt')];
  const choose = (filePath) =>
    studio.app.evaluate(
      ({ dialog }, path) => void (dialog.showSaveDialog = async () => ({ canceled: !path, filePath: path })),
      filePath,
    );
  await choose('');
  expect(await api.app.saveText({ suggestedName: wanted, text: 'text' })).toBeUndefined();
  await choose(chosen);
  await api.app.saveText({ suggestedName: wanted, text: 'text' });
  expect([existsSync(wanted), readFileSync(chosen, 'utf8')]).toEqual([false, 'text']);

  const source = { connectionId, table: { schema: 'public', name: 'kept' } };
  const exported = async (more) =>
    Array.fromAsync(await api.transfer.export({ source, format: 'csv', name: wanted, ...more }));
  await expect(exported({ path: wanted })).rejects.toMatchObject({ data: { code: 'invalid_argument' } });
  await exported({});
  expect([readdirSync(dirname(wanted)), readFileSync(chosen, 'utf8')]).toEqual([[], expect.stringMatching(/n\s+1/)]);
});

test('markup in a name, a cell or a reply stays text', async () => {
  const { page } = studio;
  await expect(studio.treeItem(markup)).toBeVisible();
  await studio.run(`SELECT * FROM "${markup}"`);
  await studio.expectRows([[markup]]);
  await expect(studio.grid.getByRole('columnheader', { name: markup })).toBeVisible();

  model.play([read(`SELECT * FROM "${markup}"`), report(`It holds ${markup} ![picture](${bait}/picture)`)]);
  await api.agent.consent({ connectionId });
  await page.getByRole('radio', { name: 'Auto' }).click();
  await page.getByRole('textbox', { name: /question/i }).fill('What is in it?');
  await page.keyboard.press('Enter');
  await expect(page.getByText('It holds')).toBeVisible();
  expect([await page.locator('img[src^=http]').count(), await page.title(), baited]).toEqual([
    0,
    expect.stringContaining('Candor'),
    [],
  ]);
});

test('no secret is in a prompt, an error, a log or the data folder, which is private', async () => {
  const error = await api.connections
    .open({ target: postgres.url.replace('postgres://', 'postgress://') })
    .catch((thrown) => thrown);
  await run({ text: `ALTER ROLE postgres PASSWORD '${password}'` });
  const refusal = await run({ text: `ALTER ROLE postgres PASSWORD '${password}' VALID UNTIL 'no date'` });
  expect(JSON.stringify(refusal)).toContain('failed');
  await studio.app.evaluate(() => console.error('The log is heard'));
  await expect.poll(() => logged).toContain('The log is heard');
  await studio.close();

  const paths = globSync('**', { cwd: studio.home }).map((path) => join(studio.home, path));
  const files = paths.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path, 'latin1'));
  const texts = [error.message, logged, JSON.stringify(model.requests.map(({ messages }) => messages)), ...files];
  expect(texts.filter((text) => text.includes('ALTER ROLE postgres PASSWORD'))).not.toEqual([]);
  expect(texts.filter((text) => text.includes(password) || text.includes(modelKey)).length).toBe(0);
  expect(globSync('*', { cwd: studio.home }).filter((name) => statSync(join(studio.home, name)).mode & 0o077)).toEqual(
    [],
  );
});

test('with no model, nothing is contacted but the database', async () => {
  const { location } = await createDatabase('postgres', 'CREATE TABLE notes (body text)');
  const netLog = join(scratchDir(), 'net-log.json');
  const { app, page, close } = await launchStudio({ args: [`--log-net-log=${netLog}`] });
  await app.evaluate(() => {
    globalThis.contacted = new Set();
    process.getBuiltinModule('node:diagnostics_channel').subscribe('net.client.socket', ({ socket }) => {
      socket.on('lookup', (_error, _address, _family, host) => globalThis.contacted.add(host));
      socket.on('connectionAttempt', (address, port) => globalThis.contacted.add(`${address}:${port}`));
    });
  });
  const window = studioPage(page);
  await expect(window.editor).toBeVisible();
  await window.connect(location, 'Notes');
  await window.run("SELECT 'a mispeled wurd'");
  await window.expectRows([['a mispeled wurd']]);
  expect(await app.evaluate(() => [...globalThis.contacted])).toEqual([new URL(location).host]);
  await close();

  const log = readFileSync(netLog, 'utf8');
  expect(log).toContain('"constants"');
  expect(log.match(/"(url|host)":"(?!candor:)[^"]*"/g) ?? []).toEqual([]);
});
