import { once } from 'node:events';
import { launchStudio } from '../../e2e/support/app.ts';
import { studioPage } from '../../e2e/support/studio.ts';
import { startCandor } from '../../test/support/cli.ts';
import { inputToFrame, shown } from './frames.ts';

const editorLine = 'main .monaco-editor .view-line';
const cell = 'main [role=gridcell]';

function actions(currentPage) {
  const page = () => currentPage();
  return {
    cell,
    openEditor: () => studioPage(page()).treeItem('events').waitFor(),
    type: (text) => studioPage(page()).type(text),
    run: () => page().keyboard.press('ControlOrMeta+Enter'),
    async reachLastRow(rows) {
      await page().getByRole('button', { name: 'Read all' }).click();
      await shown(page(), 'footer', `${rows.toLocaleString('en')} rows`);
      await studioPage(page()).grid.focus();
      await page().keyboard.press('ControlOrMeta+ArrowDown');
      await shown(page(), cell, `^${rows}$`);
    },
    async listTables(location) {
      await page().keyboard.press('ControlOrMeta+Shift+N');
      await page().getByLabel('Connection string or path').fill(location);
      const connect = () => page().getByRole('button', { name: 'Save and connect' }).click();
      await page().waitForTimeout(500);
      return inputToFrame(page(), connect, '[role=treeitem]', 'table_0000');
    },
  };
}

/** `candor web`, in a browser that is already open. */
export function candorWeb(page, url: string) {
  let host;
  return {
    ...actions(() => page),
    async start() {
      host = startCandor(['web', url]);
      const [address] = await once(host.child.stdout, 'data');
      await page.goto(address.trim(), { waitUntil: 'commit' });
      await shown(page, editorLine);
    },
    async stop() {
      host.child.kill();
      await host.ended;
    },
  };
}

/** The Electron window, which has to start its own browser. */
export function candorElectron(url: string, home: string) {
  let studio;
  return {
    ...actions(() => studio.page),
    page: () => studio.page,
    async start() {
      studio = await launchStudio({ args: [url], home });
      await shown(studio.page, editorLine);
    },
    stop: () => studio.close(),
  };
}
