import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from '@playwright/test';
import { createDatabase, targetOf, testCore } from '../test/support/core.ts';
import { scratchDir, startPostgres } from '../test/support/servers.ts';
import { createShop } from './support/shop.ts';
import { openStudio, type Studio } from './support/studio.ts';

let studio: Studio;
const press = (keys: string) => studio.page.keyboard.press(keys);
const form = () => studio.page.getByRole('dialog', { name: /connection$/ });
const listed = () =>
  studio.sidebar.getByRole('treeitem').evaluateAll((items) => items.map((item) => item.dataset.name));
const current = (name: string) => studio.sidebar.getByRole('button', { name: `Connection: ${name}` });

test.beforeAll(async () => {
  studio = await openStudio(await createShop('postgres'));
});

test.afterEach(() => expect(studio.errors).toEqual([]));
test.afterAll(() => studio.close());

test('a table shows its types, keys and indexes, from the keyboard', async () => {
  await expect(studio.treeItem('orders')).toBeVisible();
  await press('ControlOrMeta+Shift+O');
  await expect(studio.sidebar.getByRole('searchbox')).toBeFocused();
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowRight', 'End', 'ArrowRight']) await press(key);
  await expect(studio.treeItem('id')).toHaveAttribute('title', /integer\nprimary key/);
  await expect(studio.treeItem('customer_id')).toHaveAttribute('title', /references customers/);
  await expect(studio.treeItem('orders_by_city')).toBeVisible();
  for (const key of ['ArrowLeft', 'ArrowLeft', 'ArrowLeft']) await press(key);
  await expect.poll(listed).toEqual(['customers', 'orders']);
});

test('DDL refreshes the tree, and partitions nest under their parent', async () => {
  await studio.run(`CREATE SCHEMA logs; CREATE TABLE events (day integer) PARTITION BY LIST (day);
    CREATE TABLE logs.events_1 PARTITION OF events FOR VALUES IN (1); CREATE TABLE logs."Odd.Name" (x integer)`);
  await expect.poll(listed).toEqual(['public', 'customers', 'events', 'orders', 'logs']);
  await studio.treeItem('events').click();
  await studio.treeItem('Partitions').click();
  await expect(studio.treeItem('events_1')).toHaveAttribute('aria-level', '4');

  await studio.treeItem('logs').click();
  await studio.tableAction('Odd.Name', 'New query');
  await expect.poll(studio.editorText).toBe('SELECT *\nFROM logs."Odd.Name";\n');
});

test('5,000 tables are drawn a screen at a time, and found by name or column', async () => {
  const tables = Array.from({ length: 5000 }, (_, n) => `CREATE TABLE t${n} (id integer, only_in_${n} text);`);
  await studio.connect((await createDatabase('sqlite', `BEGIN; ${tables.join('')} COMMIT`)).location, 'Wide');
  await studio.treeItem('t0').click();
  await press('End');
  await expect(studio.treeItem('t4999')).toBeInViewport();
  expect((await listed()).length).toBeLessThan(80);
  await studio.sidebar.getByRole('searchbox').fill('IN_4321');
  await expect.poll(listed).toEqual(['t4321', 'only_in_4321']);
});

test('MongoDB’s fields are labelled a sample, and a cap is reported', async () => {
  const document = Object.fromEntries(Array.from({ length: 210 }, (_, n) => [`f${n}`, n]));
  const { location } = await createDatabase(
    'mongodb',
    JSON.stringify({ collection: 'wide', operation: 'insertOne', document }),
  );
  await studio.connect(location, 'Documents');
  await expect(studio.sidebar).toContainText('Fields come from a sample');
  await expect(studio.sidebar).toContainText('A cap was hit');
  await studio.treeItem('wide').click();
  await press('End');
  await expect(studio.treeItem('Sample of 1 document; fields cut off')).toBeVisible();
});

test('a mistyped path is an error, and creates nothing', async () => {
  const path = join(scratchDir(), 'mistyped.sqlite');
  await press('ControlOrMeta+Shift+N');
  await form().getByRole('radio', { name: 'SQLite' }).click();
  await form().getByLabel('File').fill(path);
  await form().getByRole('button', { name: 'Save and connect' }).click();
  await expect(form().getByRole('alert')).toContainText(`There is no file at ${path}`);
  await form().getByRole('button', { name: 'Cancel' }).click();
  expect(existsSync(path)).toBe(false);
});

test('a server is tested, saved as read-only production and switched; a missing password is asked for', async () => {
  const server = await startPostgres({ password: 'p@ss +1' });
  await using core = testCore();
  await core.run(targetOf(server.url), 'CREATE DATABASE archive');
  await press('ControlOrMeta+Shift+N');
  await form()
    .getByLabel('Connection string or path')
    .fill(`postgres://postgres:wrong@127.0.0.1:${server.port}/postgres?sslmode=disable`);
  await press('Enter');
  await expect(form().getByLabel('Port')).toHaveValue(String(server.port));
  await expect(form().getByLabel('Connection string or path')).toHaveValue('');
  await form().getByRole('button', { name: 'Test' }).click();
  await expect(form().getByRole('alert')).toContainText(/password/i);
  await form().getByLabel('Password').fill('p@ss +1');
  await form().getByRole('button', { name: 'Test' }).click();
  await expect(form().getByRole('status')).toContainText('Connected to PostgreSQL');

  await form().getByLabel('Name', { exact: true }).fill('Live');
  await expect(form().getByRole('status')).toBeHidden();
  await form().getByRole('radio', { name: 'red' }).check();
  for (const name of ['Production', 'Read-only']) await form().getByRole('switch', { name }).check();
  await form().getByRole('button', { name: 'Save and connect' }).click();
  await expect(studio.status).toContainText('ProductionRead-only');
  await expect(studio.page.locator('html')).toHaveAttribute('data-production');
  await studio.run('CREATE TABLE refused (id integer)');
  await expect(studio.page.getByRole('main').getByRole('alert')).toContainText('Only one plain read can run here');

  await studio.command('Switch database');
  await studio.page.getByRole('option', { name: 'archive' }).click();
  await expect(current('Live · archive')).toBeVisible();
  await expect(studio.status).toContainText('ProductionRead-only');
  await studio.run('SELECT current_database()');
  await studio.expectRows([['archive']]);

  await studio.command('New connection');
  await form().getByLabel('Connection string or path').fill(`postgres://postgres@127.0.0.1:${server.port}/template1`);
  await form().getByRole('button', { name: 'Save and connect' }).click();
  await studio.page
    .getByRole('dialog', { name: /^Connect to/ })
    .getByLabel('Password')
    .fill('p@ss +1');
  await press('Enter');
  await expect(studio.sidebar).toContainText('No tables found');
  await expect(studio.page.locator('html')).not.toHaveAttribute('data-production');
  await server.stop();
});

test('a dropped database opens; disconnecting releases its file; removing it closes its tabs', async () => {
  const path = await createShop('duckdb');
  const openElsewhere = () =>
    execFileSync(process.execPath, ['-e', 'require("@duckdb/node-api").DuckDBInstance.create(process.argv[1])', path], {
      stdio: 'pipe',
    });
  await studio.drop(path);
  await expect(current(basename(path))).toBeVisible();
  await studio.run('SELECT count(*) FROM orders');
  await studio.expectRows([['3']]);
  expect(openElsewhere).toThrow(/lock/i);

  await studio.command('Disconnect');
  await expect(studio.page.getByText(`Released ${basename(path)}`)).toBeVisible();
  openElsewhere();
  await studio.sidebar.getByRole('button', { name: 'Connect', exact: true }).click();
  await expect(studio.treeItem('orders')).toBeVisible();

  const tabs = await studio.tab(/Query/).count();
  await studio.command('Remove connection');
  await studio.page.getByRole('button', { name: 'Remove', exact: true }).click();
  await expect(studio.tab(/Query/)).toHaveCount(tabs - 1);
  await expect(current(basename(path))).toBeHidden();
  expect(existsSync(path)).toBe(true);
});
