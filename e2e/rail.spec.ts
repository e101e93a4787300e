import { expect, test } from '@playwright/test';
import { createDatabase } from '../test/support/core.ts';
import { fenced, read, report, startModel } from '../test/support/model.ts';
import { railOf, savedText } from './support/rail.ts';
import { openStudio, type Studio } from './support/studio.ts';

test.describe.configure({ mode: 'serial' });

let model: Awaited<ReturnType<typeof startModel>>;
let studio: Studio;
let rail: ReturnType<typeof railOf>;

const shop = `
  CREATE TABLE orders (id INTEGER PRIMARY KEY, channel TEXT, email TEXT, total INTEGER);
  CREATE TABLE "order notes" (id INTEGER PRIMARY KEY, note TEXT);
  INSERT INTO orders VALUES (1, 'web', 'a@example.test', 1200), (2, 'web', 'b@example.test', 300), (3, 'store', NULL, 450)`;
const byChannel = 'SELECT channel, sum(total) AS revenue FROM orders GROUP BY channel ORDER BY revenue DESC';
const revenueRows = [
  ['web', '1500'],
  ['store', '450'],
];
let location: string;

test.beforeAll(async () => {
  model = await startModel();
  ({ location } = await createDatabase('sqlite', shop));
  studio = await openStudio(location);
  rail = railOf(studio);
});

test.afterEach(() => expect(studio.errors).toEqual([]));

test.afterAll(async () => {
  await studio.close();
  await model.close();
});

const check = (title: string) =>
  rail.pane.getByRole('list', { name: 'Checks' }).last().getByRole('listitem').filter({ hasText: title });

async function statementAction(name: string) {
  await studio.page.getByRole('button', { name: 'Query actions' }).click();
  await studio.page.getByRole('menuitem', { name }).click();
}

test('with no model, the rail says how to add one and still checks the editor’s statement', async () => {
  await expect(rail.pane).toContainText('Add a model to ask questions');
  await studio.type('SELECT totl FROM orders');
  await rail.button('Check my statement').click();
  await expect(check('Compile')).toContainText(/Objected.*Closest: total/);
  await expect(check('Read-only guard')).toContainText('Passed');
  await rail.button('Back').click();
});

test('a model is listed, tested and saved', async () => {
  await rail.button('Add a model').click();
  const form = studio.page.getByRole('form', { name: 'Model' });
  await form.getByRole('radio', { name: 'Ollama' }).click();
  await expect(form.getByLabel('Endpoint')).toHaveValue('http://localhost:11434/v1');
  await form.getByRole('radio', { name: 'Other' }).click();
  await form.getByLabel('Endpoint').fill(model.baseUrl);
  await form.getByRole('button', { name: 'List models' }).click();
  await form.getByLabel('Listed models').selectOption('scripted-mini');

  model.play([{ status: 401, message: 'That key has expired' }, 'ready']);
  await form.getByRole('button', { name: 'Test' }).click();
  await expect(form.getByRole('alert')).toContainText('That key has expired');
  await form.getByRole('button', { name: 'Test' }).click();
  await expect(form).toContainText('The model replied in');
  await form.getByRole('button', { name: 'Save model' }).click();
  await expect(rail.pane).toContainText('It runs nothing');

  const budgets = studio.page.getByRole('form', { name: 'Budgets' });
  await budgets.getByLabel('Statements').fill('1.5');
  await expect(budgets.getByRole('button', { name: 'Save budgets' })).toBeDisabled();
  await budgets.getByLabel('Statements').fill('12');
  await budgets.getByRole('button', { name: 'Save budgets' }).click();
  await expect(studio.page.getByText('Budgets saved')).toBeVisible();
  await studio.page.keyboard.press('ControlOrMeta+W');
});

test('a draft is repaired, applied without running, and undone', async () => {
  model.play([fenced('SELECT sum(totl) FROM orders'), `${fenced(byChannel)}\nIt adds up each channel.`]);
  await studio.type('SELECT 1;');
  await rail.question.pressSequentially('Revenue with @note');
  await rail.question.press('Enter');
  await expect(rail.question).toHaveValue('Revenue with @"order notes" ');
  await rail.question.press('Enter');

  await expect(rail.lastRun.getByRole('list', { name: 'Timeline' })).toContainText(
    /Draft 1 sent back for repair.*totl/,
  );
  await expect(rail.lastRun).toContainText('not what your role is permitted to read');
  await rail.button('Checks passed. Apply to editor').click();
  await expect.poll(studio.editorText).toContain(byChannel);
  await expect(studio.grid).toHaveCount(0);
  await studio.page.keyboard.press('ControlOrMeta+Z');
  await expect.poll(studio.editorText).toBe('SELECT 1;');

  await rail.button('What was sent').click();
  const sent = studio.page.getByRole('dialog', { name: 'What was sent' });
  expect(await sent.locator('code').allTextContents()).toEqual(
    model.requests[1].messages.map(({ content }) => content),
  );
  await studio.page.keyboard.press('Escape');
});

test('a follow-up remembers the draft, and a write is marked, not blocked', async () => {
  model.play([fenced("DELETE FROM orders WHERE channel = 'web'")]);
  await rail.ask('Plan', 'Now delete the best one');
  await expect(rail.button(/^Changes or removes data\. Apply to editor/)).toBeEnabled();
  expect(JSON.stringify(model.requests[0].messages)).toContain(byChannel);
});

test('a reply streams, and Stop ends it', async () => {
  model.play([{ text: 'Let me think about', end: 'stall' }]);
  await rail.ask('Plan', 'Something hard');
  await expect(rail.lastRun).toContainText('Let me think about');
  await rail.button('Stop').click();
  await expect(rail.lastRun.getByRole('region', { name: 'Ending' })).toContainText('Stopped');
});

test('one click asks to fix an error', async () => {
  model.play([fenced('SELECT total FROM orders')]);
  await studio.run('SELECT totl FROM orders');
  await studio.page.getByRole('button', { name: 'Fix this error' }).click();
  await expect(rail.lastRun.getByRole('region', { name: 'Drafted statement' })).toContainText(
    'SELECT total FROM orders',
  );
  expect(model.requests[0].messages.at(-1).content).toContain('no such column: totl');
});

test('auto mode asks first, then gives a cited answer with a chart', async () => {
  const { promise: metered, resolve: goOn } = Promise.withResolvers<void>();
  const claims = [
    { text: 'The web channel leads with **1,500**. ![chart](http://127.0.0.1/leak.png) <b>bold</b>', evidence: ['r1'] },
    { text: 'Stores made 450, or 45 a day.', evidence: ['r1'] },
  ];
  const exhibits = [{ kind: 'bar', evidence: 'r1', title: 'Revenue by channel', x: 'channel', y: ['revenue'] }];
  const replies = [read('SELECT email AS e FROM orders'), read(byChannel), report('', [], { claims, exhibits })];
  model.play(async (turn) => {
    if (turn === 2) await metered;
    return replies[turn];
  });

  await rail.button('New conversation').click();
  await rail.ask('Auto', 'Which channel earns most?');
  await expect(rail.lastRun.getByRole('region', { name: 'Consent' })).toContainText(model.baseUrl);
  expect(model.requests).toEqual([]);
  await rail.button('Withhold columns').click();
  await studio.page.getByRole('checkbox', { name: 'orders.email' }).check();
  await studio.page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(rail.button('1 column withheld')).toBeVisible();
  await rail.button('Allow and run').click();

  await expect(rail.pane.getByRole('meter', { name: 'Statements' })).toHaveAttribute('aria-valuetext', '2 of 12');
  await expect(rail.lastRun).toContainText(/Refused: .*email/);
  goOn();

  const answer = rail.lastRun.getByRole('list', { name: 'Answer' });
  await expect(answer).toContainText('45: not found in the cited result');
  await expect(answer.locator('mark')).toHaveText(['45']);
  await expect(answer).toContainText('<b>bold</b>');
  await expect(answer.locator('img, b, a')).toHaveCount(0);
  await expect(rail.lastRun.getByRole('img', { name: 'bar chart of revenue by channel' })).toContainText('store');
  await expect(rail.lastRun.getByRole('status').last()).toHaveText('Answered');
  expect(JSON.stringify(model.requests)).not.toContain('@example.test');

  await rail.button('What was sent').click();
  const sent = await studio.page.getByRole('dialog', { name: 'What was sent' }).locator('code').allTextContents();
  expect(sent).toEqual(expect.arrayContaining(model.requests[0].tools.map((tool) => JSON.stringify(tool.function))));
  await studio.page.keyboard.press('Escape');

  await answer.getByRole('button', { name: 'Open r1' }).first().click();
  await expect(studio.page.getByRole('group', { name: 'Cited statement' })).toHaveText(byChannel);
  await studio.expectRows(revenueRows);

  const markdown = await savedText(studio, () => rail.button('Export as Markdown').click());
  expect(markdown).toContain('**45: not found in the cited result.**');
  expect(markdown).toContain('| web | 1500 |');
});

test('one click asks why a statement is slow, and the index is only proposed', async () => {
  const proposals = [{ statement: 'CREATE INDEX by_channel ON orders (channel)', why: 'It avoids the sort.' }];
  model.play([{ tool: 'explain_query', input: { sql: byChannel } }, report('It scans orders.', ['r1'], { proposals })]);
  await studio.tab(/^Query/).click();
  await studio.type(byChannel);
  await statementAction('Why is this slow?');
  await expect(rail.button(/^Not read-only.*Apply to editor/)).toBeVisible();
});

test('a run that cannot answer says so, and one left going is interrupted', async () => {
  model.play([
    { tool: 'cannot_answer', input: { missing: 'No costs are stored.' } },
    { text: 'Looking', end: 'stall' },
  ]);
  await studio.tableAction('orders', 'Profile this table');
  await expect(rail.lastRun).toContainText(/This database cannot answer that.*No costs are stored.*Not answered/);
  await rail.ask('Auto', 'And the margins?');
  await expect(rail.lastRun).toContainText('Looking');
});

test('runs and their evidence reopen after a restart', async () => {
  await studio.close();
  model.play(['unused']);
  studio = await openStudio(location, { home: studio.home });
  rail = railOf(studio);
  await studio.tab('Result r1').click();
  await studio.expectRows(revenueRows);

  await rail.button('Conversations').click();
  await rail.button(/^Profile @orders/).click();
  await expect(rail.lastRun).toContainText('Interrupted before it finished');
  await rail.button('Conversations').click();
  await rail.button(/^Which channel earns most/).click();
  await expect(rail.pane.getByRole('article')).toHaveCount(1);
  await expect(rail.lastRun.getByRole('img', { name: /^bar chart/ })).toContainText('web');
  expect(model.requests).toEqual([]);
});

test('on MongoDB, auto mode offers plan mode, where $shipping.region is caught and repaired', async () => {
  const documents = [{ shipping: { city: 'Leeds' } }, { shipping: { city: 'York' } }];
  const mongo = await createDatabase(
    'mongodb',
    JSON.stringify({ collection: 'orders', operation: 'insertMany', documents }),
  );
  const groupBy = (path: string) =>
    fenced(
      JSON.stringify({ collection: 'orders', operation: 'aggregate', pipeline: [{ $group: { _id: path } }] }),
      'json',
    );
  model.play([groupBy('$shipping.region'), groupBy('$shipping.city')]);
  await studio.connect(mongo.location, 'Documents');

  await rail.ask('Auto', 'Orders by region');
  await expect(rail.lastRun).toContainText('Auto mode does not run on this engine');
  expect(model.requests).toEqual([]);
  await rail.button('Draft it in plan mode').click();

  const steps = rail.lastRun.getByRole('list', { name: 'Timeline' }).getByRole('listitem');
  await expect(steps.nth(1)).toContainText(/not seen in the 2 sampled documents; closest: shipping\.city/);
  await expect(steps.nth(2)).toHaveText(
    /^SQL checks did not lookThe read-only guard and the table-name check read SQL only/,
  );
  await expect(rail.lastRun.getByRole('region', { name: 'Drafted statement' })).toHaveText(
    /^SQL checks did not look.*\$shipping\.city.*\$limit/,
  );
  await expect(check('Read-only guard')).toContainText('Did not look');
  await expect(check('Table names')).toContainText('Did not look');
  await expect(check('Field paths')).toContainText('Passed');
  await expect(rail.button('Apply to editor')).toHaveAccessibleName(/^SQL checks did not look\. Apply/);

  model.play([groupBy('$shipping.region')]);
  await rail.ask('Plan', 'No, by region');
  await expect(check('Field paths')).toContainText('Objected');
  await rail.button('Search orders for shipping.region').click();
  await expect(check('Field paths')).toContainText('No document in orders has shipping.region.');

  model.play([fenced('db.orders.find({})', 'js')]);
  await rail.ask('Plan', 'All orders');
  await expect(rail.lastRun).toContainText('No statement was drafted');
  await expect(rail.lastRun.getByRole('button', { name: 'Apply' })).toHaveCount(0);
});

test('turning the agent off takes its actions away', async () => {
  await rail.button('Agent settings').click();
  await studio.page.getByRole('button', { name: 'Turn off' }).click();
  await expect(rail.question).toBeHidden();
  await studio
    .tab(/^Query/)
    .first()
    .click();
  await studio.type('SELECT 1');
  await studio.page.getByRole('button', { name: 'Query actions' }).click();
  await expect(studio.page.getByRole('menuitem', { name: 'Check without running' })).toBeVisible();
  await expect(studio.page.getByRole('menuitem', { name: 'Explain this statement' })).toHaveCount(0);
});
