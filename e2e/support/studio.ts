import { expect, type Page } from '@playwright/test';
import { launchStudio } from './app.ts';

/** What a person does in the window, in Electron or in a browser. */
export function studioPage(page: Page) {
  const editor = page.locator('main .monaco-editor');
  const sidebar = page.getByRole('navigation', { name: 'Connections and schema' });
  const grid = page.getByRole('main').getByRole('grid');
  const treeItem = (name: string) =>
    sidebar.getByRole('treeitem').and(page.locator(`[data-name=${JSON.stringify(name)}]`));

  /** Replaces the editor's text as a paste would, so that nothing is closed or indented for us. */
  async function type(text: string) {
    await editor.click({ position: { x: 300, y: 14 } });
    await page.keyboard.press('ControlOrMeta+A');
    await page.keyboard.press('Backspace');
    await page.evaluate((pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', pasted);
      document.activeElement!.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
    }, text);
  }

  /** The lines on screen. */
  const editorText = () =>
    editor.locator('.view-line').evaluateAll((lines: HTMLElement[]) =>
      lines
        .toSorted((a, b) => a.offsetTop - b.offsetTop)
        .map((line) => line.textContent.replaceAll('\u00a0', ' '))
        .join('\n'),
    );

  /** The cells on screen, row by row. */
  const gridRows = () =>
    grid
      .getByRole('row')
      .evaluateAll((rows) =>
        rows
          .map((row) => [...row.querySelectorAll('[role=gridcell]')].map((cell) => cell.textContent))
          .filter((cells) => cells.length > 0),
      );

  /** Runs the palette's entry of this title: a command, a table, a tab or a connection. */
  async function command(title: string) {
    await page.keyboard.press('ControlOrMeta+K');
    const palette = page.getByRole('dialog', { name: /^Search commands/ });
    await palette.getByRole('combobox').fill(title);
    await palette.getByRole('option', { name: title }).first().click();
    await expect(palette).toBeHidden();
  }

  return {
    page,
    editor,
    sidebar,
    grid,
    status: page.getByRole('contentinfo'),
    treeItem,
    tab: (name: string | RegExp) => page.getByRole('tablist', { name: 'Open tabs' }).getByRole('tab', { name }),
    type,
    editorText,
    gridRows,
    command,
    /** Types a statement or a script and runs all of it. It does not wait for the result. */
    async run(text: string) {
      await type(text);
      await page.keyboard.press('ControlOrMeta+Shift+Enter');
    },
    expectRows: (rows: string[][]) => expect.poll(gridRows).toEqual(rows),
    /** Chooses from a table's context menu. */
    async tableAction(table: string, action: string | RegExp) {
      await treeItem(table).click({ button: 'right' });
      await page.getByRole('menuitem', { name: action }).click();
    },
    /** Opens a URL or a file as a new connection, in a query tab. */
    async connect(location: string, name: string) {
      await page.keyboard.press('ControlOrMeta+Shift+N');
      const dialog = page.getByRole('dialog', { name: 'New connection' });
      await dialog.getByLabel('Name', { exact: true }).fill(name);
      await dialog.getByLabel('Connection string or path').fill(location);
      await dialog.getByRole('button', { name: 'Save and connect' }).click();
      await expect(sidebar.getByRole('button', { name: `Connection: ${name}` })).toBeVisible();
    },
    /** Drags a file from the desktop onto the window. */
    async drop(path: string) {
      const browser = await page.context().newCDPSession(page);
      const data = { items: [], files: [path], dragOperationsMask: 1 };
      for (const step of ['dragEnter', 'dragOver', 'drop'] as const) {
        await browser.send('Input.dispatchDragEvent', { type: step, x: 600, y: 200, data });
      }
      await browser.detach();
    },
    /** Follows the system's colours, which is the default setting. */
    async setTheme(colorScheme: 'light' | 'dark') {
      await page.emulateMedia({ colorScheme });
      await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
    },
  };
}

/** Opens the studio in Electron on a target, and waits for its editor. `errors` collects what the page throws. */
export async function openStudio(target = 'sample', options: { env?: Record<string, string>; home?: string } = {}) {
  const launched = await launchStudio({ ...options, args: [target] });
  const errors: string[] = [];
  launched.page.on('pageerror', (error) => errors.push(error.message));
  const studio = { ...launched, ...studioPage(launched.page), errors };
  await expect(studio.editor).toBeVisible();
  return studio;
}

export type Studio = Awaited<ReturnType<typeof openStudio>>;
