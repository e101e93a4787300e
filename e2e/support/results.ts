import { expect as expectSoon } from '@playwright/test';
import { openStudio } from './studio.ts';

/** Soak tests run outside Playwright, and so without its configured wait. */
const expect = expectSoon.configure({ timeout: 20_000 });

/** The studio, with what a person does in the results pane. */
export async function openResults(target: string) {
  const studio = await openStudio(target);
  const { app, page, grid } = studio;
  const pane = page.getByRole('region', { name: 'Results' });
  const header = (name: string) => grid.getByRole('columnheader', { name: new RegExp(`^${name}( |$)`) });
  const choose = (name: string) => page.getByRole('menuitem', { name }).click();

  /** Answers the host's question about quitting with this button from now on, and counts how often it is asked. */
  async function answerQuit(button: string) {
    // The host answers for the page. Without a listener, Playwright would try to as well.
    page.removeAllListeners('dialog').on('dialog', () => {});
    await app.evaluate(({ dialog }, answer) => {
      globalThis.timesAsked = 0;
      dialog.showMessageBoxSync = (_window, { buttons }) => {
        globalThis.timesAsked++;
        return buttons.indexOf(answer);
      };
    }, button);
    return () => app.evaluate(() => globalThis.timesAsked);
  }

  return {
    ...studio,
    pane,
    header,
    choose,
    answerQuit,
    cell: (text: string) => grid.getByRole('gridcell', { name: text, exact: true }),
    button: (name: string) => page.getByRole('button', { name, exact: true }),
    activeCell: grid.locator('[role=gridcell][data-active]'),
    async columnAction(column: string, action: string) {
      await header(column).click({ button: 'right' });
      await choose(action);
    },
    /** What `copy` puts on the clipboard. */
    async copied(copy: () => Promise<unknown>) {
      const read = () => app.evaluate(({ clipboard }) => clipboard.readText());
      await app.evaluate(({ clipboard }) => clipboard.writeText('nothing yet'));
      await copy();
      await expect.poll(read).not.toBe('nothing yet');
      return read();
    },
    async close() {
      await answerQuit('Quit');
      await studio.close();
      expect(studio.errors).toEqual([]);
    },
  };
}

export type Results = Awaited<ReturnType<typeof openResults>>;

/** On DuckDB, reads more rows than an element could be tall, and goes to them by scrollbar, number and wheel. */
export async function reachAnyRow(s: Results, rowCount: number) {
  const { keyboard, mouse } = s.page;
  await s.run(`SELECT range + 1 AS n FROM range(${rowCount})`);
  await expect(s.pane).toContainText(/Paused after the first 10\d,\d{3} rows/);
  await keyboard.press('ControlOrMeta+J');
  await keyboard.press('ControlOrMeta+End');
  await expect(s.pane).toContainText(/Paused after the first 20\d,\d{3} rows/);
  await s.button('Read all').click();
  await expect(s.status).toContainText(`${rowCount.toLocaleString('en')} rows·`, { timeout: 100_000 });

  await s.grid.evaluate((grid) => grid.scrollTo({ top: grid.scrollHeight }));
  await expect(s.cell(String(rowCount))).toBeInViewport({ ratio: 0.9 });

  const row = rowCount - 123_457;
  await keyboard.press('ControlOrMeta+J');
  await keyboard.press('ControlOrMeta+G');
  await s.page.getByRole('textbox', { name: 'Row' }).fill(row.toLocaleString('en'));
  await keyboard.press('Enter');
  await expect(s.activeCell).toHaveText(String(row));
  await expect(s.grid).toBeFocused();

  await s.grid.hover();
  await mouse.wheel(0, 48);
  await expect.poll(async () => (await s.gridRows())[0]).toEqual([String(row + 2)]);
}
