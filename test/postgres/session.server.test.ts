import { beforeAll, expect, test } from 'vitest';
import { createPostgresDatabase, until } from '../support/servers.ts';
import { connect, openSession, signal } from './support.ts';

let url;
beforeAll(async () => {
  ({ url } = await createPostgresDatabase(`
    CREATE TYPE size AS ENUM ('s', 'm');
    CREATE TABLE item (id int PRIMARY KEY, label text);
    INSERT INTO item VALUES (1, 'one'), (2, NULL);`));
});

const running = (observer, text) =>
  observer.value(`SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND query = $$${text}$$`);

test('cells are the server’s text, and types have their real names', async () => {
  const { run } = await openSession(connect(url));
  const casts = ['numeric(30,2)', 'numeric(5,-2)', 'character varying(7)', 'character(3)', 'bit(1)', 'money', 'bigint'];
  const typed = await run(`SELECT ${casts.map((type) => `1::${type}`).join()}, 'm'::size, '{s}'::size[]`);
  expect(typed.columns.map(({ type }) => type)).toEqual([...casts, 'size', 'size[]']);
  const { rows } = await run(`SELECT 9007199254740993, 'NaN'::float8, '', NULL, '😀', repeat('é', 200000)`);
  expect(rows).toEqual([['9007199254740993', 'NaN', '', null, '😀', 'é'.repeat(200_000)]]);
});

test('a type that only this transaction can see is named', async () => {
  const { run } = await openSession(connect(url));
  await run('BEGIN');
  await run("CREATE TYPE fresh AS ENUM ('x')");
  expect((await run("SELECT 'x'::fresh AS f")).columns).toEqual([{ name: 'f', type: 'fresh', kind: 'text' }]);
});

test('reports commands, counts and notices', async () => {
  const { run } = await openSession(connect(url));
  expect(await run('CREATE TEMP TABLE t AS SELECT 1 AS n')).toMatchObject({ affected: 1, columns: [] });
  expect(await run('INSERT INTO t VALUES (2), (3)')).toMatchObject({ command: 'INSERT', affected: 2 });
  expect(await run('DELETE FROM t WHERE false')).toMatchObject({ command: 'DELETE', affected: 0 });
  expect(await run('SELECT FROM t')).toMatchObject({ command: 'SELECT', rows: [[], [], []] });
  expect((await run("DO $$ BEGIN RAISE NOTICE 'hello'; END $$")).notices).toEqual(['NOTICE: hello']);
});

test('a notification that came between statements is shown with the next', async () => {
  const provider = connect(url);
  const [listener, sender] = [await openSession(provider), await openSession(provider)];
  await listener.run('LISTEN news');
  await sender.run("NOTIFY news, 'hello'");
  expect(await until(async () => (await listener.run('SELECT 1')).notices[0])).toBe('NOTIFY news: hello');
});

test('an error is placed in UTF-16 units of the text as written', async () => {
  const { run } = await openSession(connect(url));
  const text = "SELECT '😀😀', $12::int, nope FROM item";
  await expect(run(text, { parameters: { $12: '1' } })).rejects.toMatchObject({
    details: { position: text.indexOf('nope'), engineCode: '42703' },
  });
  await expect(run('SELECT 1\0; DROP TABLE item')).rejects.toMatchObject({ code: 'syntax_error' });
});

test('binds parameters by their written names', async () => {
  const { run } = await openSession(connect(url));
  const parameters = { $3: "it's", $10: null };
  expect((await run('SELECT $3::text, $10::int, $3::text', { parameters })).rows).toEqual([["it's", null, "it's"]]);
});

test('the transaction state is the server’s, and a failed COMMIT says so', async () => {
  const { run, session } = await openSession(connect(url));
  await run('BEGIN');
  expect(session.transaction).toBe('open');
  await expect(run('SELECT 1 / 0')).rejects.toThrow('division by zero');
  expect(session.transaction).toBe('failed');
  expect(await run('COMMIT')).toMatchObject({ command: 'ROLLBACK', notices: [expect.stringContaining('Nothing was')] });
  expect(session.transaction).toBe('idle');
});

test('COPY to the client gives rows, and COPY from it an error', async () => {
  const { run, value } = await openSession(connect(url));
  expect((await run('COPY item TO STDOUT (FORMAT csv)')).rows).toEqual([['1,one'], ['2,']]);
  await expect(run('COPY item FROM STDIN')).rejects.toMatchObject({ code: 'unsupported' });
  expect(await value('SELECT count(*) FROM item')).toBe('2');
});

test('text stays UTF-8 when a script sets another encoding', async () => {
  const { run, value } = await openSession(connect(url));
  await run("SET client_encoding = 'LATIN1'");
  expect(await value("SELECT length('é') || chr(233)")).toBe('1é');
});

test.each([true, false])('cancel stops the server and keeps the session (already running: %s)', async (wait) => {
  const provider = connect(url);
  const [tab, observer] = [await openSession(provider), await openSession(provider)];
  const controller = new AbortController();
  const outcome = tab.run('SELECT pg_sleep(600)', { signal: controller.signal }).catch((error) => error.code);
  if (wait) await until(async () => (await running(observer, 'SELECT pg_sleep(600)')) === '1');
  controller.abort();
  expect(await outcome).toBe('cancelled');
  expect(await running(observer, 'SELECT pg_sleep(600)')).toBe('0');
  expect(await tab.value('SELECT 1 FROM pg_sleep(0.05)')).toBe('1');
});

test('a busy sink holds the server back, and can still be cancelled', async () => {
  const provider = connect(url);
  const [tab, observer] = [await openSession(provider), await openSession(provider)];
  const controller = new AbortController();
  let batches = 0;
  const sink = { columns() {}, rows: () => (batches++, new Promise(() => {})) };
  const outcome = tab.session.run('SELECT generate_series(1, 2000000000)', sink, { signal: controller.signal });
  const blocked =
    "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'ClientWrite' AND datname = current_database()";
  await until(async () => (await observer.value(blocked)) === '1');
  expect(batches).toBe(1);
  controller.abort();
  await expect(outcome).rejects.toMatchObject({ code: 'cancelled' });
  expect(await tab.value('SELECT 1')).toBe('1');
});

test('a failing sink stops the statement with its own error', async () => {
  const tab = await openSession(connect(url));
  const sink = { columns() {}, rows: () => Promise.reject(new Error('disk full')) };
  await expect(tab.session.run('SELECT generate_series(1, 2000000000)', sink, { signal })).rejects.toThrow('disk full');
  await expect(tab.session.run('SELECT 1', sink, { signal })).rejects.toThrow('disk full');
  expect(await tab.value('SELECT 1')).toBe('1');
});

test('a lost connection ends the session, and the provider connects again', async () => {
  const provider = connect(url);
  const [tab, idle] = [await openSession(provider), await openSession(provider)];
  await provider.getSchema(signal);
  const others = 'FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()';
  await tab.run(`SELECT pg_terminate_backend(pid, 5000) ${others}`);
  await until(() => idle.session.closed);
  await expect(tab.run('SELECT pg_terminate_backend(pg_backend_pid())')).rejects.toMatchObject({
    code: 'unavailable',
    message: expect.stringContaining('administrator command'),
    details: { sessionLost: true },
  });
  expect(tab.session.closed).toBe(true);
  expect((await provider.getSchema(signal)).tables).toHaveLength(1);
});

test('lists running statements and cancels exactly the one named', async () => {
  const provider = connect(url);
  const outcome = (await openSession(provider)).run('SELECT pg_sleep(601)').catch((error) => error);
  const find = async () => (await provider.listActivity(signal)).find(({ statement }) => statement.includes('601'));
  await until(find);
  const { id, state } = await find();
  expect(state).toBe('active');
  expect(await provider.cancelActivity(id.replace(/@.*/, '@1'), signal)).toBe(false);
  expect(await provider.cancelActivity(id, signal)).toBe(true);
  expect((await outcome).details.engineCode).toBe('57014');
  expect(await provider.cancelActivity(id, signal)).toBe(false);
});
