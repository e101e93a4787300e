import AxeBuilder from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { overHttp, sdkClient } from '../test/gateway/support.ts';
import { openStudio } from './support/studio.ts';

test('a shared connection serves an agent, shows its calls live, and can be taken back', async () => {
  const studio = await openStudio('sample');
  const { page, status } = studio;
  await studio.command('Open the audit trail');
  await studio.command('Share with agents…');
  const dialog = page.getByRole('dialog', { name: 'Share with agents' });
  const toggle = dialog.getByRole('switch');
  await expect(toggle).not.toBeChecked();
  await toggle.click();
  await dialog.getByRole('button', { name: 'Copy configuration' }).click();
  await expect(page.getByText('Configuration copied')).toBeVisible();
  const axe = new AxeBuilder({ page }).setLegacyMode().include('[role=dialog]');
  expect((await axe.analyze()).violations).toEqual([]);
  const copied = await studio.app.evaluate(({ clipboard }) => clipboard.readText());
  const { url, headers } = JSON.parse(copied).mcpServers['candor-sample-shop'];
  expect(new URL(url).hostname).toBe('127.0.0.1');
  await dialog.getByRole('button', { name: 'Done' }).click();

  const agent = await sdkClient(overHttp(url, headers.Authorization.replace('Bearer ', '')));
  const run = (sql: string) => agent.call('run_query', { server: 'Sample shop', database: 'main', sql });
  expect((await run('SELECT count(*) > 0 FROM orders')).rows).toEqual([['1']]);
  expect((await run('DELETE FROM orders')).code).toBe('forbidden_sql');
  await expect(studio.grid.getByRole('row').filter({ hasText: 'DELETE FROM orders' })).toContainText('forbidden_sql');
  await expect(studio.grid.getByRole('row').filter({ hasText: 'count(*) > 0' })).toContainText('gateway');

  await status.getByRole('button', { name: 'Sharing Sample shop' }).click();
  await expect(dialog).not.toContainText('dbmcp_svc_');
  await dialog.getByRole('button', { name: 'Replace token' }).click();
  await expect(dialog).toContainText('dbmcp_svc_');
  await expect(run('SELECT 1')).rejects.toThrow(/invalid_token|401|unauthorized/i);
  await toggle.click();
  await expect(toggle).not.toBeChecked();
  await expect(fetch(url)).rejects.toThrow('fetch failed');
  await dialog.getByRole('button', { name: 'Done' }).click();
  await expect(status).not.toContainText('Sharing');

  expect(studio.errors).toEqual([]);
  await agent.client.close();
  await studio.close();
});
