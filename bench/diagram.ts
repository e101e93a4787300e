import { engineNames } from '#shared/engine.ts';
import { studioPage } from '../e2e/support/studio.ts';
import { scratchDir } from '../test/support/run.ts';
import { wide } from './data.ts';
import { figure, inTurn, printTable } from './measure.ts';
import { candorElectron } from './studios/candor.ts';
import { inputToFrame } from './studios/frames.ts';

/** From choosing the command until the first diagram of a new window is drawn. */
const drawing = (engine, tables) => async () => {
  const studio = candorElectron(await wide(engine, tables), scratchDir());
  await studio.start();
  const page = studio.page();
  await studioPage(page).treeItem('table_0000').waitFor();
  await page.keyboard.press('ControlOrMeta+K');
  await page.getByRole('combobox').fill('Show the diagram');
  const choose = () => page.getByRole('option', { name: 'Show the diagram' }).click();
  const time = await inputToFrame(page, choose, '[aria-label=Diagram] [role=button]', 'table_');
  await studio.stop();
  return { time };
};

export async function run(rounds: number) {
  const rows = [];
  for (const engine of ['postgres', 'sqlite', 'duckdb']) {
    const { few, many } = await inTurn(rounds, { few: drawing(engine, 20), many: drawing(engine, 5000) });
    rows.push([engineNames[engine], figure(few.time), figure(many.time)]);
  }
  printTable('The diagram in Electron', ['Engine', '20 tables', '5,000 tables'], rows);
}
