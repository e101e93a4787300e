import { expect, test } from '@playwright/test';
import { engineNames, engines } from '#shared/engine.ts';
import { fenced, startModel } from '../test/support/model.ts';
import { createShop } from './support/shop.ts';
import { openStudio, type Studio } from './support/studio.ts';

const sql = 'SELECT city, sum(total) AS revenue FROM orders GROUP BY city ORDER BY city';
const envelope = `{
  "collection": "orders",
  "operation": "aggregate",
  "pipeline": [{ "$group": { "_id": "$shipping.city", "revenue": { "$sum": "$total" } } }, { "$sort": { "_id": 1 } }]
}`;

let model: Awaited<ReturnType<typeof startModel>>;
let studio: Studio;

test.beforeAll(async () => {
  model = await startModel();
  studio = await openStudio('sample', { env: model.env });
});

test.afterAll(async () => {
  await studio.close();
  await model.close();
});

test('the sample opens with a query that runs', async () => {
  await expect(studio.treeItem('order_items')).toContainText('100K');
  await studio.page.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(studio.grid.getByRole('columnheader', { name: /app_orders/ })).toBeVisible();
  await expect.poll(async () => (await studio.gridRows())[0]?.[0]).toMatch(/^\d{4}-\d\d$/);
});

for (const engine of engines) {
  test(`${engineNames[engine]}: sidebar, plan, apply, run, grid`, async () => {
    const { page } = studio;
    const isMongo = engine === 'mongodb';
    const [statement, column] = isMongo ? [envelope, 'shipping.city'] : [sql, 'city'];
    await studio.connect(await createShop(engine), `Shop on ${engine}`);
    await studio.treeItem('orders').click();
    await expect(studio.treeItem(column)).toBeVisible();
    await expect(studio.status).toContainText(engineNames[engine]);

    model.play([fenced(statement, isMongo ? 'json' : 'sql')]);
    await page.getByRole('textbox', { name: 'Question' }).fill('Revenue by city?');
    await page.getByRole('button', { name: 'Ask', exact: true }).click();
    const checks = isMongo ? 'SQL checks did not look' : 'Checks passed';
    await page.getByRole('button', { name: new RegExp(`^${checks}.*Apply to editor`) }).click();
    expect(JSON.stringify(model.requests)).toContain(column);
    expect(JSON.stringify(model.requests)).not.toContain('Oslo');

    await expect.poll(studio.editorText).toBe(`${statement}\n`);
    await expect(studio.grid).toBeHidden();
    await page.keyboard.press('ControlOrMeta+Z');
    await expect.poll(studio.editorText).toBe('');
    await page.keyboard.press('ControlOrMeta+Shift+Z');
    await page.keyboard.press('ControlOrMeta+Enter');
    const quoted = (city: string) => expect.stringContaining(city);
    await studio.expectRows([
      [quoted('Lima'), '5'],
      [quoted('Oslo'), '42'],
    ]);
    expect(studio.errors).toEqual([]);
  });
}
