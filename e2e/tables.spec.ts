import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { createDatabase } from '../test/support/core.ts';
import { openStudio, type Studio } from './support/studio.ts';

const script = `
  CREATE TABLE teams (id integer PRIMARY KEY, title text NOT NULL);
  CREATE TABLE players (id bigint PRIMARY KEY, name text, goals integer DEFAULT 0, team_id integer REFERENCES teams (id));
  CREATE INDEX players_goals ON players (goals);
  CREATE TABLE ticks (n integer);
  INSERT INTO teams VALUES (1, 'Herons'), (2, 'Otters');
  INSERT INTO players VALUES (9007199254740992, 'Ada', 10, 1), (9007199254740993, 'Bo', 9, 2), (3, 'Cy', 100, NULL);
  INSERT INTO ticks WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 700) SELECT n FROM c`;

let studio: Studio;
const press = (keys: string) => studio.page.keyboard.press(keys);
const main = () => studio.page.getByRole('main');
const cell = (text: string) => studio.grid.getByRole('gridcell').filter({ hasText: new RegExp(`^${text}$`) });
const column = (index: number) => async () => (await studio.gridRows()).map((row) => row[index]);
const review = () => studio.page.getByRole('dialog', { name: /^Apply/ });

async function open(table: string) {
  await studio.treeItem(table).dblclick();
  await expect(main().getByRole('grid', { name: new RegExp(`of ${table}$`) })).toBeFocused();
}

async function edit(from: string, to: string) {
  await cell(from).dblclick();
  await main().getByRole('textbox', { name: /^Edit/ }).fill(to);
  await press('Enter');
  await expect(cell(to)).toHaveAttribute('data-mark', /changed|added/);
}

async function choose(text: string, action: string | RegExp) {
  await cell(text).click({ button: 'right' });
  await studio.page.getByRole('menuitem', { name: action }).click();
}

async function apply(shown: string) {
  await press('ControlOrMeta+S');
  await expect(review().getByRole('list')).toContainText(shown);
  await review().getByRole('button', { name: 'Apply' }).click();
}

async function expectAccessible() {
  const { violations } = await new AxeBuilder({ page: studio.page }).setLegacyMode().include('main').analyze();
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);
}

test.describe.configure({ mode: 'serial' });
test.beforeAll(async () => (studio = await openStudio((await createDatabase('sqlite')).location)));
test.afterEach(() => expect(studio.errors).toEqual([]));
test.afterAll(() => studio.close());

for (const engine of ['postgres', 'duckdb', 'sqlite'] as const) {
  test(`${engine}: an edit follows its row through a sort, and changes apply together`, async () => {
    await studio.connect((await createDatabase(engine, script)).location, engine);
    await open('players');
    await edit('Bo', 'Bea');
    await studio.grid.getByRole('columnheader', { name: /goals/ }).click();
    await expect.poll(column(1)).toEqual(['Bea', 'Ada', 'Cy']);
    await cell('Cy').click();
    await press('Delete');
    await expect(cell('Cy')).toHaveAttribute('data-mark', 'removed');
    await press('ControlOrMeta+N');
    await studio.grid.getByRole('gridcell').first().dblclick();
    await main().getByRole('textbox', { name: 'Edit id' }).fill('4');
    await press('Enter');
    await choose('Ada', 'Set to empty text');
    await edit('10', 'ten');
    await expect(main().getByText(/^goals .* takes a .*number, not “ten”/)).toBeVisible();
    await press('ControlOrMeta+Z');
    await expect(main().getByText('4 staged changes')).toBeVisible();
    await apply('id = 9007199254740993');
    await expect(review()).toBeHidden();
    await studio.expectRows([
      ['4', 'NULL', '0', 'NULL'],
      ['9007199254740993', 'Bea', '9', '2'],
      ['9007199254740992', '', '10', '1'],
    ]);
  });
}

test('a foreign key leads to its row, and back to the same cell', async () => {
  await cell('2').click({ position: { x: 8, y: 8 } });
  await press('Alt+Enter');
  await studio.expectRows([['2', 'Otters']]);
  await press('ControlOrMeta+[');
  await expect(cell('2')).toHaveAttribute('data-active');
  await expect.poll(column(2)).toEqual(['0', '9', '10']);
});

test('a concurrent change is reported, and staged work is kept until it is discarded', async () => {
  await edit('Bea', 'Mine');
  await press('ControlOrMeta+T');
  await studio.run("UPDATE players SET name = 'Theirs' WHERE goals = 9 RETURNING name");
  await studio.page.getByRole('alertdialog').getByRole('button', { name: 'Run' }).click();
  await studio.expectRows([['Theirs']]);
  await open('players');
  await apply("'Mine'");
  await expect(review().getByRole('alert')).toContainText('changed or deleted after you read it');
  await studio.setTheme('dark');
  await press('Escape');
  await expect(review()).toBeHidden();
  await press('ControlOrMeta+W');
  await studio.page
    .getByRole('alertdialog', { name: /Discard 1 staged change/ })
    .getByRole('button', { name: 'Cancel' })
    .click();
  await expectAccessible();
  await main().getByRole('button', { name: 'Discard' }).click();
  await expect(cell('Theirs')).toBeVisible();
  await press('ControlOrMeta+Z');
  await choose('Mine', 'Revert the row');
  await expect(cell('Theirs')).toBeVisible();
});

test('structure, indexes and definition', async () => {
  await main().getByRole('radio', { name: 'Structure' }).click();
  await expect(main().getByRole('table', { name: /^Indexes/ })).toContainText('players_goals');
  await studio.setTheme('light');
  await expectAccessible();
  await main().getByRole('button', { name: 'teams (id)' }).click();
  await main().getByRole('radio', { name: 'Definition' }).click();
  await expect(main().getByRole('region', { name: 'Definition of teams' })).toContainText('CREATE TABLE teams');
});

test('a long table says how much is shown, and one with no key says why it cannot be edited', async () => {
  await open('ticks');
  await expect(main().getByText('First 500 of about 700 rows')).toBeVisible();
  await expect(main().getByText(/ticks has no primary key/)).toBeVisible();
  await main().getByRole('searchbox', { name: 'Search ticks' }).fill('699');
  await studio.expectRows([['699']]);
  await main().getByRole('searchbox').fill('');
  await expect(main().getByText(/^First 500/)).toBeVisible();
  await cell('1').click();
  await press('ControlOrMeta+End');
  await expect(main().getByText('700 rows', { exact: true })).toBeVisible();
});

test('mongodb: a cell and a whole document are edited, and keep their types', async () => {
  const documents =
    '[{"_id": 1, "price": 5.0, "big": 9007199254740993, "ship": {"city": "Oslo"}}, {"_id": 2, "price": 7.5}]';
  const { location } = await createDatabase(
    'mongodb',
    `{"collection": "orders", "operation": "insertMany", "documents": ${documents}}`,
  );
  await studio.connect(location, 'mongodb');
  await open('orders');
  await edit('7.5', '8');
  await choose('9007199254740993', /^Edit the document/);
  const text = studio.page.getByRole('textbox', { name: 'Document' });
  await text.fill((await text.inputValue()).replace('Oslo', 'Lima'));
  await press('ControlOrMeta+Enter');
  await expect(main().getByText('2 staged changes')).toBeVisible();
  await apply('"ship.city": "Lima"');
  await studio.expectRows([
    ['1', '5.0', '9007199254740993', '{ city: "Lima" }'],
    ['2', '8.0', '', ''],
  ]);
});

test('a restored tab reads nothing until it is asked to', async () => {
  await studio.page.reload();
  await main().getByRole('button', { name: 'Open the table' }).click();
  await expect(cell('8.0')).toBeVisible();
});
