import { join } from 'node:path';
import { getCurrentFuseWire, FuseV1Options } from '@electron/fuses';
import { expect as see } from '@playwright/test';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { engines } from '#shared/engine.ts';
import { sandboxArgs } from '../bin/lib/electron.js';
import { windowEnv } from '../e2e/support/app.ts';
import { createShop } from '../e2e/support/shop.ts';
import { studioPage } from '../e2e/support/studio.ts';
import { scratchDir } from '../test/support/run.ts';
import { driveWindow, freshClone, inShell } from './support.ts';

let program, window;
beforeAll(async () => {
  const clone = await freshClone();
  await inShell(clone, 'npm', ['run', 'package']);
  // Moved away, the app can borrow nothing from the clone's node_modules.
  const folder = scratchDir();
  await inShell(clone, 'mv', ['release/linux-unpacked', folder]);
  program = join(folder, 'linux-unpacked/candor');
  window = await driveWindow(program, sandboxArgs, { ...(await windowEnv()), CANDOR_HOME: scratchDir() });
});
afterAll(() => window?.child.kill());

test('the packaged app cannot be made to run as Node', async () => {
  const wire = await getCurrentFuseWire(program);
  const { RunAsNode, EnableNodeOptionsEnvironmentVariable, EnableNodeCliInspectArguments, OnlyLoadAppFromAsar } =
    FuseV1Options;
  const fuses = [RunAsNode, EnableNodeOptionsEnvironmentVariable, EnableNodeCliInspectArguments, OnlyLoadAppFromAsar];
  expect(fuses.map((fuse) => String.fromCharCode(wire[fuse]))).toEqual(['0', '0', '0', '1']);
});

test('it opens on the sample', () =>
  see(studioPage(window.page).treeItem('order_items')).toBeVisible({ timeout: 30_000 }));

test.each(engines)('it browses, checks and queries %s', async (engine) => {
  const studio = studioPage(window.page);
  await studio.connect(await createShop(engine), engine);
  await see(studio.treeItem('orders')).toBeVisible({ timeout: 30_000 });
  const statement = (table) =>
    engine === 'mongodb' ? `{"collection": "${table}", "operation": "count"}` : `SELECT count(*) FROM ${table}`;
  await studio.type(statement('ordres'));
  await see(studio.editor.locator('[class*=squiggly]').first()).toBeAttached({ timeout: 30_000 });
  await studio.run(statement('orders'));
  await expect.poll(studio.gridRows).toEqual([['3']]);
});
