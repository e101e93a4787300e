import { expect, test } from '@playwright/test';
import { MongoClient } from 'mongodb';
import { createDatabase, testCore } from '../test/support/core.ts';
import { openResults, type Results } from './support/results.ts';

let s: Results;
let postgres;
/** Looks at the databases from outside the studio. */
let outside;
const ask = async (database, statement: string) => (await outside.run(database.target, statement)).rows;

test.beforeAll(async () => {
  outside = testCore();
  postgres = await createDatabase('postgres', 'CREATE TABLE notes (id int PRIMARY KEY)');
  s = await openResults(postgres.location);
});
test.afterAll(async () => {
  await s.close();
  await outside[Symbol.asyncDispose]();
});

const question = () => s.page.getByRole('alertdialog');
const answer = (name: string) => question().getByRole('button', { name, exact: true }).click();
const cancel = () => s.pane.getByRole('button', { name: 'Cancel' }).click();
const hasNote = async (id: number) => (await ask(postgres, `SELECT id FROM notes WHERE id = ${id}`)).length === 1;
const sleepers = () =>
  ask(postgres, `SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'`);

async function beginWithNote(id: number) {
  await s.run(`BEGIN; INSERT INTO notes VALUES (${id}); SELECT ${id} AS added`);
  await s.expectRows([[String(id)]]);
  await expect(s.status).toContainText('Transaction open');
}

test.describe('a run', () => {
  test('shows each result of a script, its notices and its statements', async () => {
    await s.run(
      `SELECT 'one'; DO $$ BEGIN RAISE NOTICE 'hello'; END $$; INSERT INTO notes VALUES (1), (2); SELECT 'two'`,
    );
    await answer('Run');
    await s.expectRows([['two']]);
    await expect(s.pane.getByRole('log')).toHaveText(/Statement 2: .*hello/);
    await s.pane.getByRole('radio', { name: 'Result 1' }).click();
    await s.expectRows([['one']]);
    await s.pane.getByRole('radio', { name: '4 statements' }).click();
    await expect
      .poll(async () => (await s.gridRows()).map(([outcome]) => outcome))
      .toEqual(['1 row', 'Done', '2 rows affected', '1 row']);
  });

  test('replaces the old result with an error, and says what did not run', async () => {
    await s.run('SELECT 1; SELECT idd FROM notes; SELECT 3');
    const error = s.pane.getByRole('alert');
    await expect(error).toContainText('column "idd" does not exist');
    await expect(error.locator('mark')).toHaveText('idd');
    await expect(error).toContainText('1 later statement did not run');
    await expect(s.grid).toBeHidden();
  });

  test('asks at the gate, and keeps the old result until the answer is yes', async () => {
    await s.run(`INSERT INTO notes VALUES (3); SELECT 'kept'`);
    await s.expectRows([['kept']]);
    const deletion = 'WITH gone AS (DELETE FROM notes WHERE id = 3 RETURNING id) SELECT * FROM gone';
    await s.run(deletion);
    await expect(question()).toContainText(deletion);
    await s.page.keyboard.press('Enter');
    await s.expectRows([['kept']]);
    expect(await hasNote(3)).toBe(true);
    await s.run(deletion);
    await answer('Run');
    await s.expectRows([['3']]);
    expect(await hasNote(3)).toBe(false);
  });

  test('is listed in the audit trail, which filters and follows calls under way', async () => {
    await s.run('SELECT audited_mistake');
    await expect(s.pane.getByRole('alert')).toContainText('audited_mistake');
    await ask(postgres, 'SELECT pg_advisory_lock(7)');
    await s.run('SELECT pg_advisory_xact_lock(7) AS audited_wait');
    await s.command('Open the audit trail');
    const outcomes = async () => (await s.gridRows()).map(([, outcome]) => outcome);
    await s.page.getByRole('searchbox', { name: 'Search the trail' }).fill('audited_');
    await expect.poll(outcomes).toEqual(['running', 'database_error']);
    await ask(postgres, 'SELECT pg_advisory_unlock(7)');
    await expect.poll(outcomes).toEqual(['success', 'database_error']);
    await s.page.getByRole('combobox', { name: 'Outcome' }).selectOption('problems');
    await expect.poll(outcomes).toEqual(['database_error']);
    await s.page.keyboard.press('ControlOrMeta+W');
  });
});

test.describe('a transaction', () => {
  test('is committed or rolled back from the status bar', async () => {
    await beginWithNote(10);
    expect(await hasNote(10)).toBe(false);
    await s.button('Commit').click();
    await expect(s.pane).toContainText('Committed');
    await expect(s.status).not.toContainText('Transaction');
    await beginWithNote(11);
    await s.button('Roll back').click();
    await expect(s.pane).toContainText('Rolled back');
    expect([await hasNote(10), await hasNote(11)]).toEqual([true, false]);
  });

  test('that has failed says so, and its COMMIT is reported as a rollback', async () => {
    await beginWithNote(12);
    await s.run('SELECT 1 / 0');
    await expect(s.status).toContainText('Transaction failed');
    await expect(s.button('Commit')).toBeHidden();
    await s.run('COMMIT');
    await expect(s.pane).toContainText('Rolled back, not committed');
    expect(await hasNote(12)).toBe(false);
  });

  test('is asked about before a cancel loses it', async () => {
    await beginWithNote(13);
    await s.run('SELECT pg_sleep(600)');
    await expect.poll(sleepers).toHaveLength(1);
    await cancel();
    await answer('Keep running');
    expect(await sleepers()).toHaveLength(1);
    await cancel();
    await answer('Stop and lose it');
    await expect(s.status).toContainText('Transaction failed');
    await s.button('Roll back').click();
    await expect(s.status).not.toContainText('Transaction');
  });

  test('is asked about before its tab closes or the studio quits', async () => {
    await s.page.keyboard.press('ControlOrMeta+T');
    const tab = s.tab('Query 2');
    await expect(tab).toBeVisible();
    await beginWithNote(14);
    const timesAsked = await s.answerQuit('Keep working');
    await s.app.evaluate(({ app }) => app.quit());
    await expect.poll(timesAsked).toBe(1);

    await s.page.keyboard.press('ControlOrMeta+W');
    await answer('Keep it open');
    await expect(s.status).toContainText('Transaction open');
    await s.page.keyboard.press('ControlOrMeta+W');
    await answer('Commit');
    await expect(tab).toBeHidden();
    expect(await hasNote(14)).toBe(true);
  });

  test('that a dropped connection took is reported, and nothing is replayed', async () => {
    await beginWithNote(15);
    await ask(
      postgres,
      `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND state = 'idle in transaction'`,
    );
    await expect(s.status).toContainText('Connection dropped');
    await s.run('INSERT INTO notes VALUES (16)');
    await expect(s.pane.getByRole('alert')).toContainText('The open transaction');
    await s.run('SELECT count(*) FROM notes WHERE id IN (15, 16)');
    await s.expectRows([['0']]);
    await expect(s.status).not.toContainText(/transaction/i);
  });
});

test.describe('Cancel stops the engine', () => {
  test('on PostgreSQL', async () => {
    await s.run('SELECT pg_sleep(600)');
    await expect.poll(sleepers).toHaveLength(1);
    await s.page.keyboard.press('ControlOrMeta+.');
    await expect(s.pane).toContainText('Cancelled after');
    expect(await sleepers()).toEqual([]);
  });

  /** The processor seconds that the embedded engines' processes have used. */
  const engineSeconds = () =>
    s.app.evaluate(({ app }) =>
      app
        .getAppMetrics()
        .filter(({ name }) => name?.endsWith('-worker'))
        .reduce((sum, { cpu }) => sum + cpu.cumulativeCPUUsage, 0),
    );

  const endless = {
    sqlite: 'WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up) SELECT count(*) FROM up',
    duckdb: 'SELECT sum(hash(range)) FROM range(1000000000000)',
  };
  for (const [engine, statement] of Object.entries(endless)) {
    test(`on ${engine}`, async () => {
      await s.connect((await createDatabase(engine, 'CREATE TABLE t (a int)')).location, engine);
      await s.run(`SELECT '${engine}'`);
      await s.expectRows([[engine]]);
      const before = await engineSeconds();
      await s.run(statement);
      await expect.poll(engineSeconds).toBeGreaterThan(before + 0.4);
      await cancel();
      await expect(s.pane).toContainText('Cancelled after');

      const used = async () => {
        const start = await engineSeconds();
        await s.page.waitForTimeout(400);
        return (await engineSeconds()) - start;
      };
      await expect.poll(used).toBeLessThan(0.02);
      await s.run(`SELECT 'again'`);
      await s.expectRows([['again']]);
    });
  }

  test('on MongoDB', async () => {
    const mongodb = await createDatabase('mongodb', '{"collection": "one", "operation": "insertOne", "document": {}}');
    const client = new MongoClient(mongodb.location);
    const working = async () =>
      (
        await client
          .db('admin')
          .command({ currentOp: 1, ns: `${client.db().databaseName}.one`, 'command.aggregate': 'one' })
      ).inprog;
    const fanOut = (field: string) => [{ $set: { [field]: { $range: [0, 10000] } } }, { $unwind: `$${field}` }];
    const pipeline = [...fanOut('a'), ...fanOut('b'), ...fanOut('c'), { $count: 'all' }];
    await s.connect(mongodb.location, 'mongodb');
    await s.run(JSON.stringify({ collection: 'one', operation: 'aggregate', pipeline }));
    await expect.poll(working).toHaveLength(1);
    await cancel();
    await expect(s.pane).toContainText('Cancelled after');
    await expect.poll(working).toEqual([]);
    await client.close();
  });
});

test('documents show as a table of fields and as a tree, with their BSON types', async () => {
  const documents = [
    { _id: 1, n: { $numberLong: '9007199254740993' }, ship: { region: 'EU', on: { $date: '2024-03-31T00:00:00Z' } } },
    { _id: 2, pad: 'p'.repeat(5000), n: { $numberDecimal: '9.50' }, ship: null },
    ...Array.from({ length: 120 }, (_, i) => ({ _id: i + 3 })),
  ];
  const { location } = await createDatabase(
    'mongodb',
    JSON.stringify({ collection: 'orders', operation: 'insertMany', documents }),
  );
  await s.connect(location, 'documents');
  await s.run('{"collection": "orders", "operation": "find"}');
  await expect
    .poll(async () => (await s.gridRows()).slice(0, 2))
    .toEqual([
      ['1', '9007199254740993', '{ region: "EU", on: 2024-03-31T00:00:00.000Z }', ''],
      ['2', '9.50', 'null', expect.stringMatching(/^p{300,400}…$/)],
    ]);
  await expect(s.header('n')).toContainText('long | decimal');
  await expect(s.pane).toContainText('First 100 documents');
  await expect(s.pane.getByRole('log')).toContainText('options.limit');
  await s.columnAction('n', 'Sort ascending');
  await expect.poll(async () => (await s.gridRows()).slice(0, 3).map(([id]) => id)).toEqual(['2', '1', '3']);
  await s.columnAction('n', 'Clear sort');

  await s.pane.getByRole('radio', { name: 'Tree' }).click();
  const line = (name: RegExp) => s.pane.getByRole('treeitem', { name });
  await expect(line(/^n 9007199254740993 long$/)).toBeVisible();
  await s.page.keyboard.press('ControlOrMeta+J');
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowRight']) await s.page.keyboard.press(key);
  await expect(line(/^on 2024-03-31T00:00:00.000Z date$/)).toHaveAttribute('aria-level', '3');
});
