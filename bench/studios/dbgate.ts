import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { freePort, until } from '../../test/support/run.ts';
import { peer } from '../peers.ts';
import { inputToFrame, shown } from './frames.ts';

/** DbGate's web edition, with one connection to the server of `url`. */
export async function dbgate(page, url: string) {
  const { hostname, port, username } = new URL(url);
  const { file, env } = peer('dbgate');
  const home = `http://127.0.0.1:${await freePort()}`;
  const connection = { LABEL_c: 'bench', SERVER_c: hostname, PORT_c: port, USER_c: username, PASSWORD_c: 'unused' };
  const settings = {
    WORKSPACE_DIR: env.HOME,
    PORT: new URL(home).port,
    CONNECTIONS: 'c',
    ENGINE_c: 'postgres@dbgate-plugin-postgres',
  };
  await page.route(/cloud\/refresh-public-files|config\/changelog/, (route) => route.fulfill({ json: '' }));
  const list = page.getByTestId('ConnectionList_container');
  const database = (location) => list.getByText(new URL(location).pathname.slice(1));
  const tables = '[data-testid=SqlObjectList_container] .main';
  let child;

  return {
    cell: 'td[data-row]',
    /** It opens on its list of connections, which is counted as usable. */
    async start() {
      child = spawn(process.execPath, [file], {
        cwd: env.HOME,
        stdio: 'ignore',
        env: { ...env, ...settings, ...connection },
      });
      await until(() => fetch(home));
      await page.goto(home, { waitUntil: 'commit' });
      await shown(page, '[data-testid=ConnectionList_container]', 'bench');
    },
    async openEditor() {
      await list.getByText('bench').click();
      await database(url).click();
      await shown(page, tables, 'events');
      await page.getByTestId('TabsPanel_buttonNewObject').click();
      await page.getByTestId('NewObjectModal_query').click();
    },
    async type(text) {
      await page.locator('.ace_content').click();
      await page.keyboard.press('ControlOrMeta+A');
      await page.keyboard.insertText(text);
    },
    run: () => page.keyboard.press('F5'),
    /** Its grid loads a hundred rows a scroll, so the last row counts as reached once all are read. */
    async reachLastRow(rows) {
      await shown(page, '.statusbar', `Finished.*Rows: ${rows.toLocaleString('en')}`);
    },
    listTables: (location) => inputToFrame(page, () => database(location).click(), tables, 'table_0000'),
    async stop() {
      child.kill();
      await once(child, 'exit');
    },
  };
}
