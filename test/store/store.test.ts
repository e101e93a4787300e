import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { audited } from '#main/calls/audited.ts';
import { prune } from '#main/store/retention.ts';
import { openStore } from '#main/store/store.ts';
import { scratchDir } from '../support/run.ts';

const caller = { mode: 'person', subject: 'local:test' };
const address = {
  engine: 'postgres',
  host: 'db.example',
  port: 5432,
  database: 'shop',
  user: 'app',
  sslMode: 'prefer',
};
const shop = { id: 'shop', name: 'Shop', address, secrets: { password: 'hunter2' } };
const keychain = {
  encrypt: (text) => Buffer.from(text).reverse(),
  decrypt: (bytes) => Buffer.from(bytes).reverse().toString(),
};
const everyByte = (home) =>
  readdirSync(home)
    .map((name) => readFileSync(join(home, name), 'latin1'))
    .join();
const record = (store, statement) => audited(store.audit, { caller, tool: 'test', statement }, async () => {});

test('the data folder and its files are private', () => {
  const home = join(scratchDir(), 'new');
  openStore(home).settings.set('theme', 'dark');
  const paths = [home, ...readdirSync(home).map((name) => join(home, name))];
  expect(paths.map((path) => statSync(path).mode & 0o077)).toEqual([0, 0, 0, 0]);
});

test('a secret is kept only under a keychain', () => {
  const [plain, locked] = [scratchDir(), scratchDir()];
  openStore(plain).connections.save(shop);
  openStore(locked, keychain).connections.save(shop);
  expect(openStore(plain).connections.target('shop')).toEqual({ ...shop, secrets: {} });
  expect(openStore(locked, keychain).connections.target('shop')).toEqual(shop);
  expect(everyByte(plain) + everyByte(locked)).not.toContain('hunter2');
});

test('a stored password is not sent to another server or user', () => {
  const { connections } = openStore(scratchDir());
  connections.save(shop);
  const secretsFor = (change) => connections.withSecrets({ ...shop, address: { ...address, ...change } }, {}).secrets;
  expect(secretsFor({ database: 'other' })).toEqual(shop.secrets);
  expect([secretsFor({ host: 'other.example' }), secretsFor({ port: 1 }), secretsFor({ user: 'root' })]).toEqual([
    {},
    {},
    {},
  ]);
});

test('passwords inside statements are masked wherever statements are kept', async () => {
  const home = scratchDir();
  const store = openStore(home);
  const statement = "CREATE ROLE app LOGIN PASSWORD 'hunter2'";
  store.tabs.saveText('tab', statement);
  store.library.saveQuery({ id: 'query', name: 'Role', text: statement });
  store.library.record({ connectionId: 'shop', statement, ranAt: '', elapsedMs: 0, rowCount: null, failed: false });
  await record(store, statement);
  expect(everyByte(home)).toContain('CREATE ROLE app');
  expect(everyByte(home)).not.toContain('hunter2');
});

test('a closed tab reopens with its text', () => {
  const { tabs } = openStore(scratchDir());
  const tab = { id: 'a', kind: 'query', title: 'A', position: 1 };
  tabs.save(tab);
  tabs.saveText('a', 'SELECT 1');
  tabs.close('a');
  expect(tabs.listOpen()).toEqual([]);
  expect([tabs.reopenLast(), tabs.text('a'), tabs.reopenLast()]).toEqual([tab, 'SELECT 1', undefined]);
});

test('a damaged store is set aside whole', () => {
  const home = scratchDir();
  const garbage = 'not a database'.repeat(500);
  writeFileSync(join(home, 'candor.db'), garbage);
  const { problem, connections } = openStore(home);
  const aside = join(
    home,
    readdirSync(home).find((name) => name.includes('damaged')),
  );
  expect([readFileSync(aside, 'utf8'), connections.list()]).toEqual([garbage, []]);
  expect(problem.hint).toContain(aside);
});

test('a store from a newer version is refused and left as it is', () => {
  const home = scratchDir();
  const { db } = openStore(home);
  db.pragma('user_version = 999');
  db.close();
  const before = everyByte(home);
  expect(() => openStore(home)).toThrow(/newer version/);
  expect(everyByte(home)).toBe(before);
});

test('a store in the first format opens as a current one, with all that it held', async () => {
  const home = scratchDir();
  new Database(join(home, 'candor.db')).exec(readFileSync(join(import.meta.dirname, 'format-1.sql'), 'utf8')).close();
  const { db, problem, connections, tabs, library, audit, runs, settings } = openStore(home, keychain);
  const layout = (of) =>
    of.prepare('SELECT name, sql FROM sqlite_schema ORDER BY name').raw().all().join().replaceAll(/\s+/g, ' ');
  expect([problem, layout(db)]).toEqual([undefined, layout(openStore(scratchDir()).db)]);

  const statement = 'SELECT mark FROM ledger';
  expect(connections.target('shop')).toMatchObject({ ...shop, address: { ...address, sslMode: 'verify-full' } });
  expect([...tabs.listOpen(), tabs.reopenLast()].map(({ id }) => tabs.text(id))).toEqual([statement, '-- Größe']);
  expect(await library.history({ text: '', limit: 9 })).toMatchObject([{ statement, rowCount: 1 }]);
  expect(library.savedQueries()).toMatchObject([{ name: 'Marks', text: statement }]);
  expect(await audit.search({ limit: 9 })).toMatchObject([{ mode: 'auto' }, { mode: 'auto' }, { sql: statement }]);
  expect(runs.conversation(runs.conversations('ledger')[0].id)[0].at(-1)).toMatchObject({ reason: 'answered' });
  expect(settings.get('preference:theme')).toBe('dark');
});

test('a call is abandoned once its process has gone, and not before', async () => {
  const store = openStore(scratchDir());
  await record(store, 'gone');
  await record(store, 'alive');
  const own = store.db.prepare("UPDATE audit_calls SET outcome = 'running', process_id = ? WHERE sql = ?");
  own.run(spawnSync(process.execPath, ['--version']).pid, 'gone');
  own.run(process.ppid, 'alive');
  expect((await store.audit.search({ limit: 9 })).map((row) => [row.sql, row.outcome])).toEqual([
    ['alive', 'running'],
    ['gone', 'abandoned'],
  ]);
});

test('the audit trail is searched by plain text, and pages in both directions', async () => {
  const store = openStore(scratchDir());
  for (const statement of ['100% one', '1000 two', '100% three', '100% four']) await record(store, statement);
  const texts = (rows) => [...rows].map((row) => row.sql);
  const page = await store.audit.search({ text: '0%', limit: 2 });
  expect(texts(page)).toEqual(['100% four', '100% three']);
  expect(texts(await store.audit.search({ text: '0%', limit: 2, beforeId: page[1].id }))).toEqual(['100% one']);
  expect(texts(store.audit.oldestFirst({ text: '0%' }, 2))).toEqual(['100% three', '100% four']);
  expect(texts(store.audit.oldestFirst({}))).toHaveLength(4);
});

test('retention removes only what has outlived it', async () => {
  const store = openStore(scratchDir());
  await record(store, 'SELECT 1');
  const ranAt = new Date().toISOString();
  store.library.record({ connectionId: 'shop', statement: '', ranAt, elapsedMs: 0, rowCount: null, failed: false });
  store.runs.begin('shop', { runId: 'run', conversationId: 'talk', mode: 'plan', question: 'Why?' });
  store.runs.append('run', { type: 'run-finished' });
  store.settings.set('retention', { auditDays: 30, historyDays: 20, runDays: 10 });
  const rowsAfter = async (days) => {
    await prune(store, Date.now() + days * 86_400_000);
    const tables = ['audit_calls', 'history', 'runs', 'run_events'];
    return tables.map((table) => store.db.prepare(`SELECT count(*) FROM ${table}`).pluck().get());
  };
  expect(await rowsAfter(9)).toEqual([1, 1, 1, 1]);
  expect(await rowsAfter(11)).toEqual([1, 1, 0, 0]);
  expect(await rowsAfter(21)).toEqual([1, 0, 0, 0]);
  expect(await rowsAfter(31)).toEqual([0, 0, 0, 0]);
});
