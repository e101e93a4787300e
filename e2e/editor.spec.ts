import { expect, test } from '@playwright/test';
import { createShop } from './support/shop.ts';
import { openStudio, type Studio } from './support/studio.ts';

let studio: Studio;
const press = (keys: string) => studio.page.keyboard.press(keys);
const typeKeys = (text: string) => studio.page.keyboard.type(text);
const suggestion = (name: string) => studio.editor.locator('.suggest-widget').getByText(name, { exact: true });
const problems = () => studio.page.getByRole('status', { name: 'Problems' });

/** The text that each mark of this class lies over. */
const textUnder = (selector: string) =>
  studio.editor.evaluate((editor, marks) => {
    return [...editor.querySelectorAll(marks)].map((mark) => {
      const box = mark.getBoundingClientRect();
      const range = document.createRange();
      const caret = (x: number) => document.caretPositionFromPoint(x, box.top + box.height / 2)!;
      const [start, end] = [caret(box.left + 1), caret(box.right - 1)];
      range.setStart(start.offsetNode, start.offset);
      range.setEnd(end.offsetNode, end.offset);
      return range.toString().replaceAll('\u00a0', ' ');
    });
  }, selector);

test.beforeAll(async () => {
  studio = await openStudio(await createShop('postgres'));
  await expect(studio.treeItem('orders')).toBeVisible();
});

test.afterEach(() => expect(studio.errors).toEqual([]));
test.afterAll(() => studio.close());

test('Run takes the highlighted statement, or the selection', async () => {
  await studio.type('SELECT 1; SELECT 20 + 2');
  await expect.poll(() => textUnder('.view-overlays [class*=statement]')).toEqual(['SELECT 20 + 2']);
  await press('ControlOrMeta+Enter');
  await studio.expectRows([['22']]);

  await press('Home');
  await expect.poll(() => textUnder('.view-overlays [class*=statement]')).toEqual(['SELECT 1']);
  await press('ControlOrMeta+Enter');
  await studio.expectRows([['1']]);

  await studio.type('SELECT 30 + 3');
  for (const key of ['ArrowLeft', 'ArrowLeft', 'ArrowLeft', 'Shift+Home', 'ControlOrMeta+Enter']) await press(key);
  await studio.expectRows([['30']]);
});

test('a blank line does not cut a statement short', async () => {
  await studio.type('SELECT id FROM orders\n\nWHERE id = 2');
  await press('ArrowUp');
  await press('ArrowUp');
  await press('ControlOrMeta+Enter');
  await studio.expectRows([['2']]);
});

test('an error is underlined where it is, in place of the last result, until the next edit', async () => {
  await studio.run("SELECT 'é€';\nSELECT 'ü', 'x'::integer FROM orders");
  await expect.poll(() => textUnder('.squiggly-error')).toContain("'x'");
  await expect(studio.grid).toBeHidden();
  await studio.type('SELECT 1');
  await expect(studio.editor.locator('.squiggly-error')).toHaveCount(0);
});

test('completion knows tables, aliases, joins and CTEs', async () => {
  await studio.type('');
  await typeKeys('SELECT * FROM orders o JOIN cust');
  await suggestion('customers').click();
  await typeKeys(' c ON o');
  await suggestion('o.customer_id = c.id').click();
  await expect.poll(studio.editorText).toBe('SELECT * FROM orders o JOIN customers c ON o.customer_id = c.id');

  await studio.type('WITH big AS (SELECT total AS "Amount" FROM orders) SELECT 1 FROM big b WHERE b');
  await typeKeys('.');
  await expect(suggestion('Amount')).toBeVisible();
  await press('Tab');
  await expect.poll(studio.editorText).toMatch(/WHERE b\."Amount"$/);
});

test('Enter takes a table or a member, but never replaces an alias', async () => {
  await studio.type('');
  await typeKeys('SELECT 1 AS t FROM ord');
  await expect(suggestion('orders')).toBeVisible();
  await press('Enter');
  await typeKeys(' a');
  await expect(suggestion('and')).toBeVisible();
  await press('Enter');
  await typeKeys('ORDER BY a.ci');
  await expect(suggestion('city')).toBeVisible();
  await press('Enter');
  await typeKeys(', t');
  await expect(suggestion('total')).toBeVisible();
  await press('Enter');
  await typeKeys(', a.');
  await expect(suggestion('total')).toBeVisible();
  await typeKeys('id');
  await press('Enter');
  await expect.poll(studio.editorText).toBe('SELECT 1 AS t FROM orders a\nORDER BY a.city, t\n, a.id\n');
});

test('a wrong name is underlined while typing, and one key mends it', async () => {
  await studio.type('SELECT o.totl FROM orders o WHERE id = 1');
  await expect(problems()).toContainText('o.totl does not exist');
  await expect.poll(() => textUnder('.squiggly-error')).toEqual([expect.stringMatching(/totl$/)]);
  await press('Alt+Enter');
  await expect.poll(studio.editorText).toBe('SELECT o.total FROM orders o WHERE id = 1');
  await expect(problems()).toBeEmpty();
});

test('parameters are asked for and bound, never spliced', async () => {
  const dialog = studio.page.getByRole('dialog', { name: 'Parameters' });
  await studio.run('SELECT $1::text, $2::integer IS NULL');
  await dialog.getByRole('textbox', { name: '$1' }).fill("it's; --");
  await dialog.getByRole('checkbox', { name: '$2 is NULL' }).check();
  await dialog.getByRole('button', { name: 'Run' }).click();
  await studio.expectRows([["it's; --", expect.stringMatching(/^t/)]]);

  await press('ControlOrMeta+Enter');
  await expect(dialog.getByRole('textbox', { name: '$1' })).toHaveValue("it's; --");
  await press('Escape');
});

test('a secret that came back masked is not written unasked', async () => {
  await studio.run("ALTER ROLE nobody_here PASSWORD '***'");
  await expect(studio.page.getByRole('alertdialog')).toContainText('in place of a secret');
  await press('Escape');
  await studio.run("SELECT '***'");
  await studio.expectRows([['***']]);
});

test('shortcuts still work with the find bar open', async () => {
  await studio.type('SELECT 77');
  await press('ControlOrMeta+F');
  await expect(studio.editor.getByRole('textbox', { name: 'Find' })).toBeFocused();
  await press('ControlOrMeta+Shift+Enter');
  await studio.expectRows([['77']]);
  await press('Escape');
});

test('formatting changes the statement at the cursor, undoably', async () => {
  await studio.type('select 1,2;\nselect id from orders');
  await press('ControlOrMeta+Shift+F');
  await expect.poll(studio.editorText).toBe('select 1,2;\nselect\n  id\nfrom\n  orders');
  await press('ControlOrMeta+Z');
  await expect.poll(studio.editorText).toBe('select 1,2;\nselect id from orders');
});

test.describe('on MongoDB', () => {
  test.beforeAll(async () => {
    await studio.connect(await createShop('mongodb'), 'Documents');
    await expect(studio.treeItem('orders')).toBeVisible();
  });

  test('completion writes the envelope, operators and sampled paths', async () => {
    await studio.type('');
    await typeKeys('fin');
    await suggestion('find').click();
    await typeKeys('ord');
    await suggestion('orders').click();
    await press('Tab');
    await typeKeys('"tot');
    await suggestion('total').click();
    await typeKeys('{"$gt');
    await suggestion('$gte').click();
    await typeKeys('30');
    await expect.poll(studio.editorText).toContain('"filter": {"total": {"$gte": 30}}');
    await press('ControlOrMeta+Enter');
    await expect.poll(async () => (await studio.gridRows()).map(([id]) => id)).toEqual(['1']);
  });

  test('shell syntax converts in one click', async () => {
    await studio.type("db.orders.find({ 'shipping.city': 'Oslo' }).sort({ total: 1 })");
    await problems().getByRole('button', { name: 'Convert to the envelope' }).click();
    await expect.poll(studio.editorText).toContain('"operation": "find"');
    await press('ControlOrMeta+Enter');
    await expect.poll(async () => (await studio.gridRows()).map(([id]) => id)).toEqual(['3', '1']);
  });

  test('a path that the sample lacks is underlined, with the closest one', async () => {
    await studio.type(
      '{"collection": "orders", "operation": "aggregate",\n"pipeline": [{"$sortByCount": "$shipping.region"}]}',
    );
    await expect(problems()).toContainText('sampled documents');
    await expect.poll(() => textUnder('.squiggly-warning')).toEqual([expect.stringContaining('shipping.region')]);
    await problems().getByRole('button', { name: 'Change to shipping.city' }).click();
    await expect.poll(studio.editorText).toContain('"$shipping.city"');
  });
});
