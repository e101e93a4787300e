import { expect, test } from '@playwright/test';
import { createDatabase } from '../test/support/core.ts';
import { savedText } from './support/rail.ts';
import { openStudio, type Studio } from './support/studio.ts';

test.describe.configure({ mode: 'serial' });

let studio: Studio;
test.beforeAll(async () => void (studio = await openStudio()));
test.afterEach(() => expect(studio.errors).toEqual([]));
test.afterAll(() => studio.close());

const main = () => studio.page.getByRole('main');
const button = (name: string) => main().getByRole('button', { name, exact: true });

async function chart(statement: string) {
  await studio.run(statement);
  await main().getByRole('radio', { name: 'Chart' }).click();
}

test('a result is drawn as a line, bars or points, and says what is left out', async () => {
  await chart(
    "SELECT '2024-01' AS month, 3 AS orders, 10.50 AS revenue UNION ALL VALUES ('2024-02', 4, NULL), ('<b>', 5, 7)",
  );
  await expect(main().getByRole('img', { name: 'line chart of revenue by month' })).toContainText('2024-02');
  await expect(main().getByRole('note')).toHaveText('1 value is left out, being NULL or not a finite number.');
  await main().getByRole('radio', { name: 'Bar' }).click();
  await main().getByRole('checkbox', { name: 'orders' }).check();
  const bars = main().getByRole('img', { name: 'bar chart of orders, revenue by month' });
  const { width, height } = await bars.boundingBox();
  await bars.hover({ position: { x: width * 0.85, y: height / 2 } });
  await expect(bars.locator('strong')).toHaveText('<b>');

  await chart('SELECT quantity, unit_price FROM order_items LIMIT 12000');
  await expect(main().getByRole('img', { name: 'scatter chart of unit_price by quantity' })).toBeVisible();
  await expect(main().getByRole('note')).toHaveText('Only the first 10,000 of 12,000 rows are drawn.');
});

test('history is searched, and a statement is saved and opened from it', async () => {
  await studio.command('Search the history');
  const entries = main().getByRole('listbox', { name: 'History' }).getByRole('option');
  await expect(entries).toHaveCount(2);
  await main().getByRole('searchbox').fill('unit_price');
  await expect(entries).toHaveText([/FROM order_items.*12,000 rows/]);
  await button('Add to saved queries').click();
  await studio.page.getByRole('dialog').getByLabel('Name').fill('Prices');
  await studio.page.keyboard.press('Enter');
  await expect(studio.page.getByRole('dialog')).toBeHidden();

  await studio.command('Show saved queries');
  await main().getByRole('searchbox').fill('pric');
  await expect(main().getByRole('option')).toHaveCount(1);
  await studio.page.keyboard.press('Enter');
  await expect(studio.tab('Prices')).toHaveAttribute('aria-selected', 'true');
  await expect.poll(studio.editorText).toBe('SELECT quantity, unit_price FROM order_items LIMIT 12000');
  await expect(studio.grid).toHaveCount(0);

  await studio.tab('Saved queries').click();
  await button('Delete').click();
  await studio.page.getByRole('alertdialog').getByRole('button', { name: 'Delete' }).click();
  await expect(main()).toContainText('No saved queries yet');
});

test('the diagram shows a schema or a table’s neighbours, and exports as SVG', async () => {
  const tables = main().getByRole('group', { name: 'Diagram' }).getByRole('button');
  await studio.command('Show the diagram');
  await expect(main()).toContainText('8 tables and 9 foreign keys.');
  await tables.filter({ hasText: 'shipments' }).press('Enter');
  await expect(tables).toHaveText([/^shipments/, /^orders/]);

  const svg = await savedText(studio, () => button('Export as SVG').click());
  const titles = await studio.page.evaluate(
    (text) =>
      [...new DOMParser().parseFromString(text, 'image/svg+xml').querySelectorAll('title')].map(
        (title) => title.textContent,
      ),
    svg,
  );
  expect(titles).toEqual(['shipments (order_id) refers to orders (id)']);
  expect(svg).not.toContain('var(--');
});

test('analysing can be stopped, and a write is never analysed', async () => {
  await studio.tab('Prices').click();
  await studio.type('WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n');
  await studio.page.keyboard.press('ControlOrMeta+E');
  await button('Run and analyse').click();
  await expect(main()).toContainText('Running the statement to measure it');
  await button('Stop').click();
  await expect(main()).toContainText('Estimated, not measured');

  await studio.tab(/^Prices/).click();
  await studio.type('DELETE FROM reviews');
  await studio.page.keyboard.press('ControlOrMeta+E');
  await button('Run and analyse').click();
  await expect(main().getByRole('alert')).toContainText('No plan');
  await studio.tab(/^Prices/).click();
  await studio.run('SELECT count(*) > 0 FROM reviews');
  await studio.expectRows([['1']]);
});

const table = 'CREATE TABLE events (n INTEGER); INSERT INTO events VALUES (1), (2), (3)';
const query = 'SELECT n FROM events WHERE n > 1 ORDER BY n';
const engines = [
  ['postgres', table, query, 'Own cost'],
  ['duckdb', table, query, 'Share of rows'],
  ['sqlite', table, query, 'Sorts without an index'],
  [
    'mongodb',
    '{"collection": "events", "operation": "insertMany", "documents": [{"n": 1}, {"n": 2}, {"n": 3}]}',
    '{"collection": "events", "operation": "find", "filter": {"n": {"$gt": 1}}}',
    'COLLSCAN',
  ],
] as const;

for (const [engine, script, statement, sign] of engines) {
  test(`a plan on ${engine} is estimated, and measured only when asked`, async () => {
    await studio.connect((await createDatabase(engine, script)).location, engine);
    await studio.type(statement);
    await studio.page.keyboard.press('ControlOrMeta+E');
    const plan = main().getByRole('table', { name: 'Plan' });
    await expect(plan.getByRole('row').filter({ hasText: 'Full scan' })).toContainText('events');
    await expect(plan).toContainText(sign);
    await expect(plan).not.toContainText('Actual rows');

    await button('Run and analyse').click();
    await expect(main()).toContainText('Measured');
    await expect(plan).toContainText('Actual rows');
    await expect(plan.getByRole('cell', { name: '2', exact: true }).first()).toBeVisible();
  });
}

test('documents are charted by their fields', async () => {
  await studio.page.keyboard.press('ControlOrMeta+T');
  await chart('{"collection": "events", "operation": "find"}');
  await expect(main().getByRole('img', { name: 'bar chart of n by _id' })).toBeVisible();
});
