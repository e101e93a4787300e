import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Locator, test } from '@playwright/test';
import { fenced, read, report, startModel } from '../test/support/model.ts';
import { scratchDir } from '../test/support/run.ts';
import { railOf } from './support/rail.ts';
import { createShop } from './support/shop.ts';
import { openStudio, type Studio } from './support/studio.ts';

/** Name a folder here to get a picture of every screen in both themes. */
const pictures = process.env.CANDOR_SCREENSHOTS;

let model: Awaited<ReturnType<typeof startModel>>;
let studio: Studio;
let theme: 'light' | 'dark' = 'light';

const press = (keys: string) => studio.page.keyboard.press(keys);
const main = () => studio.page.getByRole('main');
const dialog = () => studio.page.getByRole('dialog').or(studio.page.getByRole('alertdialog'));
const click = (role: Parameters<Locator['getByRole']>[0], name: string | RegExp) =>
  studio.page.getByRole(role, { name, exact: true }).last().click();

/** Waits for the screen, and then fails the test on any serious or critical finding in either theme. */
async function audit(screen: string, shown: Locator) {
  await expect(shown.first()).toBeVisible();
  for (const isSecond of [false, true]) {
    if (isSecond) await studio.setTheme((theme = theme === 'light' ? 'dark' : 'light'));
    const axe = new AxeBuilder({ page: studio.page }).options({ resultTypes: ['violations'] }).setLegacyMode();
    const findings = (await axe.analyze()).violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes: [first] }) => `${id}: ${first.html.slice(0, 200)} ${first.failureSummary}`);
    expect.soft(findings, `${screen}, ${theme}`).toEqual([]);
    if (pictures) await studio.page.screenshot({ path: join(pictures, `${screen.replaceAll(' ', '-')}-${theme}.png`) });
  }
}

async function auditDialog(screen: string, shown = dialog()) {
  await audit(screen, shown);
  await press('Escape');
  await expect(dialog()).toBeHidden();
}

test.beforeAll(async () => {
  model = await startModel();
  studio = await openStudio('sample', { env: model.env });
  await studio.setTheme(theme);
});

test.afterEach(() => expect(studio.errors).toEqual([]));

test.afterAll(async () => {
  await studio.close();
  await model.close();
});

test('the editor and its results', async () => {
  await studio.treeItem('orders').click();
  await audit('first start', main().getByText('No results yet'));
  await press('ControlOrMeta+1');
  await press('ControlOrMeta+Enter');
  await studio.grid.getByRole('gridcell').nth(1).click();
  await studio.command('Inspect the cell');
  await audit('result', main().getByRole('group', { name: 'Value' }));
  await click('radio', 'Chart');
  await audit(
    'chart',
    main()
      .getByRole('img', { name: /chart of/ })
      .locator('svg, canvas'),
  );
  await click('radio', 'Table');
  await studio.grid.getByRole('columnheader', { name: /^revenue/ }).click({ button: 'right' });
  await click('menuitem', 'Summarise');
  await auditDialog('column summary', dialog().getByRole('list', { name: 'Histogram' }));
  await click('button', 'Add a filter');
  await auditDialog('filter');
  await click('button', 'Query actions');
  await auditDialog('menu');
  await press('ControlOrMeta+E');
  await audit('plan', main().getByRole('table', { name: 'Plan' }));
  await press('ControlOrMeta+W');

  await studio.run('SELECT 1;\nSELECT o.statsu FROM orders AS o');
  await audit('error', main().getByRole('button', { name: 'Change to status' }));
  await studio.type('SELECT * FROM orders o WHERE o');
  await press('.');
  await audit('completion', studio.editor.locator('.suggest-widget.visible'));
  await studio.run('DELETE FROM reviews');
  await auditDialog('confirmation');
  await studio.run('SELECT :status, :least');
  await auditDialog('parameters');
  await press('ControlOrMeta+K');
  await auditDialog('palette');
});

test('the agent', async () => {
  const rail = railOf(studio);
  const sql = 'SELECT channel, round(sum(total)) AS revenue\nFROM orders\nGROUP BY channel';
  model.play([fenced(sql)]);
  await rail.ask('Plan', 'Which channel earns most?');
  await audit('draft', rail.button('Apply to editor'));
  await rail.button('What was sent').click();
  await auditDialog('what was sent');

  const exhibits = [{ kind: 'bar', evidence: 'r1', title: 'Revenue by channel', x: 'channel', y: ['revenue'] }];
  model.play([read(sql), report('The web leads, by 12 points.', ['r1'], { exhibits })]);
  await rail.ask('Auto', 'And by how much?');
  await audit('consent', rail.button('Allow and run'));
  await rail.button('Withhold columns').click();
  await auditDialog('withheld columns');
  await rail.button('Allow and run').click();
  await rail.button('Open r1').first().click();
  await audit('answer', main().getByRole('group', { name: 'Cited statement' }));
  await press('ControlOrMeta+W');
});

test('a table', async () => {
  await studio.tableAction('customers', 'Open');
  await studio.grid.getByRole('gridcell').nth(1).dblclick();
  await studio.page.keyboard.type(' Ltd');
  await press('Enter');
  await audit('table', studio.grid.getByText(/Ltd$/));
  await press('ControlOrMeta+S');
  await auditDialog('staged changes', dialog().getByRole('list', { name: 'Statements' }));
  await studio.command('Discard the staged changes');
  await click('radio', 'Structure');
  await audit('structure', main().getByText('Referred to by'));
  await click('radio', 'Definition');
  await audit('definition', main().getByText('CREATE'));
});

test('export and import', async () => {
  const path = join(scratchDir(), 'visits.csv');
  writeFileSync(path, 'day,code,visits\n2025-01-31,007,12\n2025-02-01,010,\n');
  await studio.app.evaluate((electron, chosen) => {
    electron.dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [chosen] });
  }, path);
  await studio.tableAction('customers', 'Export');
  await auditDialog('export');
  await studio.command('Import a file');
  await auditDialog('import', dialog().getByText('007'));
});

test('the other tabs', async () => {
  await studio.command('Show the diagram');
  await audit('diagram', main().getByRole('button', { name: /^order_items/ }));
  await studio.command('Search the history');
  await audit('history', main().getByText('statsu'));
  await studio.command('Show saved queries');
  await audit('saved queries', main().getByText(/^No saved/));
  await studio.command('Open the audit trail');
  await audit('audit trail', main().getByText('db.schema.read'));
  await press('ControlOrMeta+,');
  const sections = main().getByRole('navigation', { name: 'Settings' }).getByRole('button');
  await expect(sections.first()).toBeVisible();
  for (const section of await sections.all()) {
    await section.click();
    await audit(`settings ${await section.innerText()}`, main().getByRole('heading', { level: 3 }));
  }
});

test('connections', async () => {
  await press('ControlOrMeta+Shift+N');
  await dialog().locator('summary', { hasText: 'TLS' }).click();
  await dialog().getByText('SSH tunnel').click();
  await dialog()
    .getByRole('switch', { name: /SSH server/ })
    .check();
  await click('button', 'Test');
  await auditDialog('connection form', dialog().getByRole('alert'));

  await studio.connect(await createShop('mongodb'), 'Documents');
  await studio.treeItem('orders').click();
  await studio.run('{"collection": "orders", "operation": "find"}');
  await click('radio', 'Tree');
  await audit('documents', main().getByRole('treeitem'));

  await studio.connect(await createShop('postgres'), 'Live');
  await studio.command('Edit connection');
  await dialog().getByRole('switch', { name: 'Production' }).check();
  await click('button', 'Save');
  await studio.run('BEGIN; SELECT * FROM orders');
  await audit('production', studio.status.getByRole('button', { name: 'Commit' }));
  await studio.command('Show server activity');
  await audit('activity', main().getByRole('region', { name: 'Server activity' }).getByRole('listitem'));
  await press('ControlOrMeta+W');
  await studio.command('Roll back the transaction');
  await studio.command('Share with agents');
  await auditDialog('sharing');

  await studio.tab(/./).last().click({ button: 'right' });
  await click('menuitem', 'Close others');
  await expect(studio.tab(/./)).toHaveCount(1);
  await press('ControlOrMeta+W');
  await studio.command('Disconnect');
  await audit('no tab', main().getByText('No tab is open'));
});
