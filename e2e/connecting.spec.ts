import { homedir } from 'node:os';
import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { MongoClient } from 'mongodb';
import pg from 'pg';
import { createAuthority } from '../test/support/certificates.ts';
import { createMongoDatabase, createPostgresDatabase, startPostgres } from '../test/support/servers.ts';
import { createKey, sshHome, sshUser, startSshd } from '../test/support/sshd.ts';
import { openStudio, type Studio } from './support/studio.ts';

test.describe.configure({ mode: 'serial' });

let studio: Studio;
let orders, stock;

test.beforeAll(async () => {
  orders = await createPostgresDatabase('CREATE TABLE orders AS SELECT 1 AS id');
  stock = await createPostgresDatabase('CREATE TABLE stock (id int)');
  // The developer's own SSH settings must play no part.
  const env = {
    HOME: sshHome(),
    SSH_AUTH_SOCK: '',
    XAUTHORITY: process.env.XAUTHORITY ?? join(homedir(), '.Xauthority'),
  };
  studio = await openStudio(orders.url, { env });
});
test.afterAll(() => studio.close());
test.afterEach(() => expect(studio.errors).toEqual([]));

/** Opens the connection form, filled in from a pasted string. */
async function paste(text: string) {
  await studio.page.keyboard.press('ControlOrMeta+Shift+N');
  const form = studio.page.getByRole('dialog', { name: 'New connection' });
  await form.getByLabel('Connection string or path').fill(text);
  await studio.page.keyboard.press('Enter');
  await expect(form.getByLabel('Connection string or path')).toHaveValue('');
  return {
    form,
    field: (label: string) => form.getByLabel(label, { exact: true }),
    press: (name: string) => form.getByRole('button', { name, exact: true }).click(),
  };
}

async function stopInActivity(text: string) {
  const row = studio.page
    .getByRole('region', { name: 'Server activity' })
    .getByRole('listitem')
    .filter({ hasText: text });
  await row.getByRole('button', { name: /^Stop/ }).click();
  await studio.page.getByRole('button', { name: 'Stop the statement' }).click();
  await expect(row.getByRole('button', { name: /^Stop/ })).toBeHidden();
}

test('shows what runs on PostgreSQL and what it blocks, and stops it', async () => {
  const clients = [new pg.Client(orders.url), new pg.Client(orders.url)];
  for (const client of clients) await client.connect();
  await clients[0].query('BEGIN; LOCK orders');
  const holding = clients[0].query('SELECT pg_sleep(600) AS holding').catch((error) => error.code);
  const waiting = clients[1].query("SELECT count(*) AS waiting\nFROM orders\nWHERE id > 0 AND 'a' <> 'b'");

  await studio.command('Show server activity');
  await expect(studio.page.getByRole('listitem').filter({ hasText: 'AS waiting' })).toContainText('blocked by');
  for (const theme of ['dark', 'light'] as const) {
    await studio.setTheme(theme);
    const axe = new AxeBuilder({ page: studio.page }).setLegacyMode().include('[aria-label="Server activity"]');
    await expect.poll(async () => (await axe.analyze()).violations).toEqual([]);
  }
  await stopInActivity('AS holding');
  expect(await holding).toBe('57014');
  expect((await waiting).rows).toEqual([{ waiting: '1' }]);
  for (const client of clients) await client.end();
});

test('switches to another database of the server', async () => {
  await studio.page.keyboard.press('ControlOrMeta+K');
  await studio.page.getByRole('dialog').getByRole('combobox').fill('Switch database');
  await studio.page.getByRole('option', { name: 'Switch database' }).first().click();
  await studio.page.getByRole('dialog', { name: 'Switch to a database' }).getByRole('combobox').fill(stock.name);
  await studio.page.getByRole('option', { name: stock.name }).click();
  await expect(studio.treeItem('stock')).toBeVisible();
  await studio.run('SELECT current_database()');
  await studio.expectRows([[stock.name]]);
});

test('reads keyword, JDBC and SRV strings into the form', async () => {
  for (const text of [
    `host=127.0.0.1 port=${orders.port} dbname='${orders.name}' user=postgres`,
    `jdbc:postgresql://127.0.0.1:${orders.port}/${orders.name}?user=postgres`,
  ]) {
    const { form, field, press } = await paste(text);
    await expect(field('Database')).toHaveValue(orders.name);
    await press('Test');
    await expect(form).toContainText(/Connected to PostgreSQL \d/);
    await press('Cancel');
  }
  // Only read, never connected to.
  const { form, field, press } = await paste('mongodb+srv://ana:p%40ss@cluster.example.invalid/shop');
  await expect(field('Password')).toHaveValue('p@ss');
  await expect(form.getByRole('checkbox', { name: /mongodb\+srv/ })).toBeChecked();
  await press('Cancel');
});

test('connects with a client certificate through SSH, once the host is trusted', async () => {
  const [authority, key] = [await createAuthority(), await createKey()];
  const tls = { ...authority.issue('localhost'), ca: authority.ca };
  const server = await startPostgres({ tls, hba: 'hostssl all all 127.0.0.1/32 cert' });
  const sshd = await startSshd([key]);
  const { cert, key: certKey } = authority.issue('postgres');
  const { form, field, press } = await paste(
    `host=localhost port=${server.port} sslmode=verify-full sslrootcert=${authority.ca} sslcert=${cert} sslkey=${certKey}`,
  );
  await form.getByText('SSH tunnel').click();
  await form.getByText('Connect through an SSH server').click();
  await field('SSH host').fill(`${sshUser}@127.0.0.1`);
  await field('SSH port').fill(String(sshd.port));
  await form.getByLabel('Sign in with').selectOption('Key file');
  await field('Private key').fill(key.path);

  await press('Test');
  await expect(form).toContainText(sshd.hostKeys[0].fingerprint);
  expect(sshd.output()).not.toContain('Accepted');
  await press('Trust this host');
  await expect(form).toContainText('Connected to PostgreSQL');
  await field('Name').fill('Tunnelled');
  await press('Save and connect');
  await expect(studio.sidebar.getByRole('button', { name: 'Connection: Tunnelled' })).toBeVisible();
  await studio.run('SELECT client_dn FROM pg_stat_ssl WHERE pid = pg_backend_pid()');
  await studio.expectRows([['/CN=postgres']]);
  expect(sshd.output()).toContain('Accepted publickey');
  await Promise.all([sshd.stop(), server.stop()]);
});

test('shows what runs on MongoDB, and stops it', async () => {
  const { url, name } = await createMongoDatabase();
  await using client = new MongoClient(url);
  const collection = client.db().collection('jobs');
  await collection.insertMany(Array.from({ length: 600 }, () => ({})));
  const slow = collection.findOne({ $where: `sleep(100) || '${name}' == ''` }).catch((error) => error.codeName);
  await studio.connect(url, 'Jobs');
  await studio.command('Show server activity');
  await stopInActivity(`'${name}'`);
  expect(await slow).toBe('Interrupted');
});
