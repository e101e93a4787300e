import { setTimeout as sleep } from 'node:timers/promises';
import { studioPage } from '../e2e/support/studio.ts';
import { scratchDir } from '../test/support/run.ts';
import { events, wide } from './data.ts';
import { figure, inTurn, printTable } from './measure.ts';
import { candorElectron } from './studios/candor.ts';
import { longestTask, shown } from './studios/frames.ts';

async function scroll(page, pane) {
  await pane.hover();
  for (let turn = 0; turn < 40; turn++) {
    await page.mouse.wheel(0, 600);
    await sleep(30);
  }
}

/** Types at a quick person's pace, through two completion lists. */
async function write(page, table, column) {
  await studioPage(page).type('');
  for (const [text, suggestion] of [
    [`SELECT * FROM ${table.slice(0, -1)}`, table.slice(0, -1)],
    [`${table.at(-1)} t WHERE t.`, column],
  ]) {
    await page.keyboard.type(text, { delay: 60 });
    await shown(page, '.suggest-widget.visible .monaco-list-row', suggestion);
  }
  await page.keyboard.press('Escape');
}

async function session() {
  const studio = candorElectron(await events('postgres', 1e7), scratchDir());
  await studio.start();
  await studio.openEditor();
  const page = studio.page();
  const { grid, sidebar } = studioPage(page);
  await studio.type('SELECT * FROM events');
  await studio.run();
  await page.getByRole('button', { name: 'Read all' }).click();
  const tasks = {
    'Scrolling a result that streams': await longestTask(page, () => scroll(page, grid)),
    'Typing and completion meanwhile': await longestTask(page, () => write(page, 'events', 'amount')),
  };
  await page.keyboard.press('ControlOrMeta+.');
  await studio.listTables(await wide('postgres', 5000));
  await sleep(1000);
  Object.assign(tasks, {
    'Scrolling 5,000 tables': await longestTask(page, () => scroll(page, sidebar.getByRole('tree'))),
    'Searching them': await longestTask(page, () =>
      sidebar.getByPlaceholder('Search').pressSequentially('column_17', { delay: 60 }),
    ),
    'Typing and completion among them': await longestTask(page, () => write(page, 'table_4321', 'column_')),
  });
  await studio.stop();
  return tasks;
}

export async function run(rounds: number) {
  const { tasks } = await inTurn(rounds, { tasks: session });
  const rows = Object.entries(tasks).map(([work, longest]) => [
    work,
    longest === 0 ? 'none over 50 ms' : figure(longest),
  ]);
  printTable('The longest task in Electron', ['Work', 'Longest task'], rows);
}
