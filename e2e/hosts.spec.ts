import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { expect, test } from '@playwright/test';
import { root } from '../scripts/prepare.js';
import { startCandor } from '../test/support/cli.ts';
import { createDatabase } from '../test/support/core.ts';
import { until } from '../test/support/run.ts';
import { openInBrowser, windowEnv } from './support/app.ts';
import { openStudio, studioPage } from './support/studio.ts';

test('with no display, the studio says so and is served to a browser', async () => {
  const host = startCandor(['sample'], { env: { DISPLAY: '', WAYLAND_DISPLAY: '' } });
  const { page, close } = await openInBrowser(await until(() => host.output.stdout.trim()));
  expect(host.output.stderr).toContain('no display');
  const studio = studioPage(page);
  await expect(studio.treeItem('orders')).toBeVisible();
  await studio.run('SELECT count(*) FROM order_items');
  await studio.expectRows([['100000']]);
  await close();
  host.child.kill('SIGINT');
  expect((await host.ended).code).toBe(0);
});

test('a second start opens its file in the first window, whose size is remembered', async () => {
  const first = await openStudio();
  const { location } = await createDatabase('sqlite', 'CREATE TABLE handed_over (n)');
  const env = { ...(await windowEnv()), CANDOR_HOME: first.home };
  const second = spawn(process.execPath, [join(root, 'bin/candor.js'), 'test.sqlite'], {
    cwd: dirname(location),
    env,
    stdio: 'ignore',
  });
  expect(await once(second, 'exit')).toEqual([0, null]);
  await expect(first.treeItem('handed_over')).toBeVisible();

  const bounds = { x: 40, y: 30, width: 1100, height: 700 };
  const window = await first.app.browserWindow(first.page);
  await window.evaluate((own, wanted) => own.setBounds(wanted), bounds);
  await expect.poll(() => window.evaluate((own) => own.getBounds())).toEqual(bounds);
  await first.close();
  const again = await openStudio('sample', { home: first.home });
  expect(await (await again.app.browserWindow(again.page)).evaluate((own) => own.getBounds())).toEqual(bounds);
  await again.close();
});
