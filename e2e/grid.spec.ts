import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { createDatabase } from '../test/support/core.ts';
import { openResults, reachAnyRow, type Results } from './support/results.ts';

let s: Results;
test.beforeAll(async () => {
  s = await openResults((await createDatabase('duckdb')).location);
});
test.afterAll(() => s.close());

const press = async (...keys: string[]) => {
  for (const key of keys) await s.page.keyboard.press(key);
};
const firstColumn = async () => (await s.gridRows()).map(([cell]) => cell);

test('values are exact, typed and aligned, and NULL is not text', async () => {
  await s.run(
    `SELECT 9007199254740993 AS big, NULL::text AS none, 'NULL' AS word, '' AS empty, '<b>a' || chr(10) || 'b' AS lines`,
  );
  await s.expectRows([['9007199254740993', 'NULL', 'NULL', '', '<b>a↵b']]);
  await expect(s.header('big')).toContainText('BIGINT');
  await expect(s.cell('9007199254740993')).toHaveCSS('text-align', 'right');
  await expect(s.cell('NULL').first()).toHaveCSS('font-style', 'italic');
  await expect(s.cell('NULL').first()).toHaveAccessibleDescription('no value');
  await expect(s.cell('NULL').last()).toHaveCSS('font-style', 'normal');
  await expect(s.status).toContainText('1 row');
});

test('a range is selected by keys or by dragging, and copied whole in each format', async () => {
  const long = 'x'.repeat(1000);
  await s.run(`SELECT * FROM (VALUES (1.50, '=1+1'), (2.00, repeat('x', 1000)), (3.00, NULL)) t (n, note)`);
  await s.cell('1.50').click();
  await press('Shift+ArrowRight', 'Shift+ArrowDown');
  await expect(s.grid.getByRole('gridcell', { selected: true })).toHaveCount(4);
  expect(await s.copied(() => press('ControlOrMeta+C'))).toBe(`1.50\t'=1+1\n2.00\t${long}`);

  await s.cell('2.00').dragTo(s.cell('NULL'));
  const copyAs = (format: string) => s.copied(() => press('Shift+F10').then(() => s.choose(`Copy as ${format}`)));
  expect(await copyAs('JSON')).toBe(`[\n  {"n": 2.00, "note": "${long}"},\n  {"n": 3.00, "note": null}\n]\n`);
  await expect(s.grid).toBeFocused();
  expect(await copyAs('Markdown')).toBe(`| n | note |\n| ---: | --- |\n| 2.00 | ${long} |\n| 3.00 | *NULL* |\n`);
});

test('the inspector loads a long cell and formats JSON without rounding', async () => {
  await s.run(`SELECT ('{"id":12345678901234567890,"pad":"' || repeat('p', 900) || '","price":1.10}')::json AS doc`);
  await s.header('doc').waitFor();
  await press('ControlOrMeta+J', 'Space');
  const value = s.page.getByRole('region', { name: 'Cell inspector' }).locator('code');
  await expect
    .poll(() => value.textContent())
    .toBe(`{\n  "id": 12345678901234567890,\n  "pad": "${'p'.repeat(900)}",\n  "price": 1.10\n}`);
  await press('Escape');
  await expect(value).toBeHidden();
});

test('a column is resized by its edge and fitted by a double click', async () => {
  await s.run(`SELECT TIMESTAMP '2024-03-31 14:00:00.123456' AS moment, 1 AS n`);
  const cell = s.cell('2024-03-31 14:00:00.123456');
  const isCut = () => cell.evaluate((element) => element.scrollWidth > element.clientWidth);
  expect(await isCut()).toBe(false);
  const { x, y, width } = await s.header('moment').boundingBox();
  await s.page.mouse.move(x + width - 2, y + 10);
  await s.page.mouse.down();
  await s.page.mouse.move(x + width - 102, y + 10);
  await s.page.mouse.up();
  await expect(cell).toHaveCSS('width', `${width - 100}px`);
  expect(await isCut()).toBe(true);
  await s.page.mouse.dblclick(x + width - 102, y + 10);
  await expect(cell).toHaveCSS('width', `${width}px`);
});

test('of 500 columns only those in view are drawn, and the last is reached', async () => {
  await s.run(
    `SELECT ${Array.from({ length: 500 }, (_, i) => `range * 1000 + ${i} AS c${i}`).join()} FROM range(2000)`,
  );
  await expect(s.grid).toHaveAttribute('aria-colcount', '501');
  await expect(s.status).toContainText('2,000 rows');
  await expect(s.button('Cancel')).toBeHidden();
  await press('ControlOrMeta+J', 'ControlOrMeta+End');
  await expect(s.activeCell).toHaveText('1999499');
  await expect(s.activeCell).toBeInViewport({ ratio: 0.9 });
  expect(await s.grid.getByRole('gridcell').count()).toBeLessThan(600);
});

test('a long result pauses, goes on when asked, and any of its rows is reached', async () => {
  await reachAnyRow(s, 500_000);
});

test('a result is sorted, filtered and summarised by its types', async () => {
  await s.run(`SELECT n::HUGEINT AS n, fruit FROM (VALUES ('9007199254740993', 'pear'), ('10', 'Fig'), (NULL, 'pear'),
    ('9007199254740992', 'apple'), ('9', 'pear')) t (n, fruit)`);
  await s.header('fruit').waitFor();
  await s.header('n').getByText('n', { exact: true }).click();
  await expect.poll(firstColumn).toEqual(['9', '10', '9007199254740992', '9007199254740993', 'NULL']);
  await s.columnAction('n', 'Sort descending');
  await expect.poll(firstColumn).toEqual(['9007199254740993', '9007199254740992', '10', '9', 'NULL']);
  await expect(s.header('n')).toHaveAttribute('aria-sort', 'descending');

  await s.columnAction('n', 'Summarise');
  const summary = s.page.getByRole('dialog', { name: 'n' });
  await expect(summary.getByRole('definition')).toHaveText(['4', '1', '4', '9', '9007199254740993']);
  await expect(summary.getByRole('list', { name: 'Histogram' }).getByRole('listitem').first()).toHaveAccessibleName(
    '9 to 10: 2',
  );
  await press('Escape');

  await s.columnAction('n', 'Filter…');
  await s.page.getByLabel('Condition').selectOption('<');
  await s.page.getByRole('textbox', { name: 'Value' }).fill('9007199254740993');
  await press('Enter');
  await expect.poll(firstColumn).toEqual(['9007199254740992', '10', '9']);
  await s.pane.getByRole('searchbox').fill('FIG');
  await s.expectRows([['10', 'Fig']]);
  await expect(s.pane).toContainText('1 of 5 rows');

  await s.pane.getByRole('searchbox').clear();
  await s.pane.getByRole('button', { name: /^Remove the filter/ }).click();
  await expect.poll(firstColumn).toHaveLength(5);
});

test('a tab keeps its sort and its place while another is shown', async () => {
  await s.run('SELECT range AS place FROM range(5000)');
  await s.columnAction('place', 'Sort descending');
  await expect(s.cell('4999')).toBeVisible();
  await press('ControlOrMeta+J', 'ControlOrMeta+End', 'ControlOrMeta+T');
  await expect(s.pane).toContainText('No results yet');
  await press('ControlOrMeta+W');
  await expect(s.activeCell).toHaveText('0');
  await expect(s.cell('0')).toBeInViewport();
});

test('the pane has no accessibility fault in either theme', async () => {
  await s.run(`SELECT range AS n, NULL AS none, '{"a": 1}'::json AS doc FROM range(50)`);
  await s.header('doc').waitFor();
  await press('ControlOrMeta+J', 'End', 'Shift+ArrowDown', 'Shift+ArrowLeft', 'Space');
  for (const theme of ['dark', 'light'] as const) {
    await s.setTheme(theme);
    const { violations } = await new AxeBuilder({ page: s.page })
      .setLegacyMode()
      .include('[aria-label=Results]')
      .analyze();
    expect(violations.map(({ id, nodes }) => [id, nodes[0].html])).toEqual([]);
  }
});
