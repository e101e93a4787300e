import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import Database from 'better-sqlite3';
import { startCandor } from '../test/support/cli.ts';
import { scratchDir, until } from '../test/support/run.ts';
import { openInBrowser } from './support/app.ts';
import { createShop } from './support/shop.ts';
import { openStudio, type Studio, studioPage } from './support/studio.ts';

let studio: Studio;
const press = (keys: string) => studio.page.keyboard.press(keys);
const titles = () => studio.tab(/./).allTextContents();
const sidebarWidth = async () => Math.round((await studio.sidebar.boundingBox())!.width);

test.describe.configure({ mode: 'serial' });

test.beforeAll(async () => {
  studio = await openStudio(await createShop('sqlite'));
  await expect(studio.treeItem('orders')).toBeVisible();
});

test.afterEach(() => expect(studio.errors).toEqual([]));
test.afterAll(() => studio.close());

test('tabs keep their own text; a closed one reopens; they are renamed and reordered', async () => {
  await studio.type('SELECT 1');
  await press('ControlOrMeta+T');
  await expect.poll(studio.editorText).toBe('');
  await studio.page.keyboard.type('-- second');
  await press('ControlOrMeta+W');
  await expect.poll(studio.editorText).toBe('SELECT 1');
  await press('ControlOrMeta+Shift+T');
  await expect.poll(studio.editorText).toBe('-- second');

  await studio.tab('Query 2').dblclick();
  await studio.page.getByRole('dialog').getByLabel('Name').fill('Notes');
  await press('Enter');
  await studio.tab('Notes').dragTo(studio.tab('Query 1'));
  await expect.poll(titles).toEqual(['Notes', 'Query 1']);
  await press('Control+Tab');
  await expect.poll(studio.editorText).toBe('SELECT 1');
});

test('the palette finds commands and tables by a few letters', async () => {
  const search = async (text: string) => {
    await press('ControlOrMeta+K');
    await studio.page.getByRole('dialog').getByRole('combobox').fill(text);
    await press('Enter');
  };
  await search('run stat');
  await studio.expectRows([['1']]);
  await search('custmrs');
  await expect(studio.tab('customers')).toHaveAttribute('aria-selected', 'true');
  await expect(studio.grid).toContainText('Harbour Books');
  await press('ControlOrMeta+W');
});

test('the application menu runs the same commands', async () => {
  await studio.app.evaluate(({ Menu }) => Menu.getApplicationMenu()!.getMenuItemById('query.new')!.click());
  await expect.poll(titles).toEqual(['Notes', 'Query 1', 'Query 2']);
  await press('ControlOrMeta+W');
});

test('a script is opened, changed and saved', async () => {
  const path = join(scratchDir(), 'report.sql');
  writeFileSync(path, '\uFEFFSELECT 41\r\n');
  await studio.app.evaluate(({ dialog }, chosen) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [chosen] });
    dialog.showSaveDialog = async () => ({ canceled: false, filePath: chosen });
  }, path);
  await press('ControlOrMeta+O');
  await expect.poll(studio.editorText).toBe('SELECT 41\n');
  await press('End');
  await studio.page.keyboard.type(' + 1');
  await press('ControlOrMeta+Shift+S');
  await expect(studio.page.getByText('Saved report.sql')).toBeVisible();
  expect(readFileSync(path, 'utf8')).toBe('SELECT 41 + 1\r\n');
  await press('ControlOrMeta+W');

  await studio.drop(path);
  await expect.poll(studio.editorText).toBe('SELECT 41 + 1\n');
});

test('settings change the theme, and ask before shortening retention', async () => {
  const { page } = studio;
  await press('ControlOrMeta+,');
  await page.getByRole('radio', { name: 'Dark' }).click();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');

  await page.getByRole('button', { name: 'Retention' }).click();
  await page.getByLabel('Query history').fill('0');
  await expect(page.getByRole('button', { name: 'Save', exact: true })).toBeDisabled();
  await page.getByLabel('Query history').fill('7');
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  await expect(page.getByText('Saved', { exact: true })).toBeVisible();
});

test('after a kill, tabs, text, panes and settings are back, and nothing has run', async () => {
  await studio.tab('Notes').click();
  await studio.page.getByRole('separator', { name: 'Resize the sidebar' }).press('ArrowRight');
  await expect.poll(sidebarWidth).toBeGreaterThan(280);
  const width = await sidebarWidth();
  await studio.type('CREATE TABLE never_run (id)');
  const store = new Database(join(studio.home, 'candor.db'), { readonly: true });
  const isStored = store.prepare(`SELECT (SELECT count(*) FROM tab_texts WHERE text LIKE '%never_run%')
    AND (SELECT count(*) FROM settings WHERE key LIKE '%sidebar.size')`);
  await expect.poll(() => isStored.pluck().get()).toBe(1);
  store.close();
  const killed = studio.app.process();
  killed.kill('SIGKILL');
  await once(killed, 'exit');

  studio = await openStudio(join(studio.home, 'missing.sqlite'), { home: studio.home });
  await expect(studio.page.getByRole('region', { name: 'Notifications' })).toContainText('There is no file at');
  expect(await titles()).toEqual(['Notes', 'Query 1', 'report.sql', 'Settings']);
  await expect.poll(studio.editorText).toBe('CREATE TABLE never_run (id)');
  await expect(studio.treeItem('orders')).toBeVisible();
  await expect(studio.treeItem('never_run')).toBeHidden();
  await expect(studio.page.locator('html')).toHaveAttribute('data-theme', 'dark');
  expect(Math.abs((await sidebarWidth()) - width)).toBeLessThanOrEqual(1);
  await studio.tab('Settings').click();
  await expect(studio.page.getByLabel('Query history')).toHaveValue('7');
});

test('in a browser, a page that is taken over or left behind says so', async () => {
  const host = startCandor(['web']);
  const url = await until(() => host.output.stdout.trim());
  const { page, close } = await openInBrowser(url);
  await expect(studioPage(page).editor).toBeVisible();
  const newer = await page.context().browser()!.newPage();
  await newer.goto(url);
  await expect(page.getByText('Candor is open in another page')).toBeVisible();
  await expect(studioPage(newer).editor).toBeVisible();
  host.child.kill('SIGINT');
  await expect(newer.getByText('Candor has stopped')).toBeVisible();
  await close();
});
