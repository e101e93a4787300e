import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { createDatabase } from '../test/support/core.ts';
import { scratchDir } from '../test/support/run.ts';
import { openStudio, type Studio } from './support/studio.ts';

let studio: Studio;
let folder: string;

test.describe.configure({ mode: 'serial' });
test.beforeAll(async () => {
  studio = await openStudio((await createDatabase('duckdb', 'CREATE TABLE visits (n INTEGER)')).location);
});
test.afterAll(async () => {
  await studio.close();
  expect(studio.errors).toEqual([]);
});
test.beforeEach(() => {
  folder = scratchDir();
});

/** Answers the system's file dialogs with a path in this test's folder. */
async function choose(name: string, content?: string) {
  const path = join(folder, name);
  if (content !== undefined) writeFileSync(path, content);
  await studio.app.evaluate(({ dialog }, chosen) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath: chosen });
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [chosen] });
  }, path);
  return path;
}

async function expectAccessible() {
  for (const theme of ['dark', 'light'] as const) {
    await studio.setTheme(theme);
    const { violations } = await new AxeBuilder({ page: studio.page })
      .setLegacyMode()
      .include('[role=dialog]')
      .analyze();
    expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);
  }
}

async function exportAs(format: string) {
  const dialog = studio.page.getByRole('dialog', { name: 'Export' });
  await dialog.getByText(format).click();
  await dialog.getByRole('button', { name: 'Export' }).click();
}

const exportButton = () => studio.page.getByRole('main').getByRole('button', { name: 'Export' });

test('a messy file is previewed, asked about, retyped and imported', async () => {
  await choose(
    'Spring sales.csv',
    'Spring sales\n\nzip;shop;total;day;till\n01234;Köln;1.234,50;01/02/2031;7\n90210;Graz;7,25;03/04/2031;\n',
  );
  await studio.command('Import a file…');
  const dialog = studio.page.getByRole('dialog', { name: 'Import Spring sales.csv' });
  await expect(dialog.getByText('Line 4 has "01/02/2031" in day')).toBeVisible();
  await expect(dialog.getByRole('button', { name: 'Import 2 rows' })).toBeDisabled();
  await expectAccessible();

  await dialog.getByRole('button', { name: '1 February 2031' }).click();
  await dialog.getByLabel('Type of shop').selectOption('Date');
  await expect(dialog.getByRole('alert')).toContainText('Line 4 has "Köln" in shop, which is not a date');
  await dialog.getByLabel('Type of shop').selectOption('Skip');
  await dialog.getByLabel('Type of till').selectOption('Text');
  await dialog.getByRole('button', { name: 'Import 2 rows' }).click();

  await expect(studio.treeItem('spring_sales')).toBeVisible();
  await studio.run('SELECT *, typeof(till) FROM spring_sales LIMIT 1');
  await studio.expectRows([['01234', '1234.50', '2031-02-01', '7', 'VARCHAR']]);
});

test('a bad row is named, and nothing is imported', async () => {
  await choose('more.csv', 'n\n1\n2.5\n');
  await studio.tableAction('visits', 'Import rows…');
  const dialog = studio.page.getByRole('dialog', { name: 'Import more.csv' });
  await dialog.getByRole('button', { name: 'Import 2 rows' }).click();
  await expect(dialog.getByRole('alert')).toContainText('Line 3: n has "2.5"');
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await studio.run('SELECT count(*) FROM visits');
  await studio.expectRows([['0']]);
});

test('a result is exported whole, beyond the rows that were read ahead', async () => {
  const path = await choose('all.csv');
  await studio.run('FROM range(250000)');
  await expect(studio.grid.getByRole('columnheader', { name: /range/ })).toBeVisible();
  await exportButton().click();
  await expectAccessible();
  await exportAs('Exact CSV');
  await expect(studio.page.getByText('Exported 250,000 rows to all.csv')).toBeVisible();
  expect(readFileSync(path, 'utf8').split('\n').slice(-2)).toEqual(['249999', '']);
});

test('a table is exported, and what the format changed is said', async () => {
  const path = await choose('formulas.csv');
  await studio.run(`CREATE TABLE formulas AS SELECT '=1+1' AS f`);
  await studio.tableAction('formulas', 'Export…');
  await exportAs('CSV for spreadsheets');
  const outcome = studio.page.getByRole('dialog', { name: 'Exported 1 row' });
  await expect(outcome).toContainText('Escaped 1 cell');
  await outcome.getByRole('button', { name: 'Done' }).click();
  expect(readFileSync(path, 'utf8')).toBe(`\ufefff\n"'=1+1"\n`);
});

test('an export shows its progress, and cancelling leaves no file', async () => {
  await choose('endless.jsonl');
  await studio.run('CREATE VIEW endless AS FROM range(1000000000000)');
  await studio.tableAction('endless', 'Export…');
  await exportAs('JSON Lines');
  await expect(studio.status).toContainText(/Exporting endless: [\d,]+ rows/);
  await studio.status.getByRole('button', { name: 'Cancel the export of endless' }).click();
  await expect.poll(() => readdirSync(folder)).toEqual([]);
});

test('a dropped data file can be queried at once', async () => {
  await studio.drop(await choose('tides.csv', '\ufeffport;height\r\nCork;3,5\r\n\r\nBrest;6,25\r\n'));
  await expect(studio.treeItem('tides')).toBeVisible();
  await studio.run('SELECT sum(height) FROM tides');
  await studio.expectRows([['9.75']]);
});
