import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createDatabase } from '../support/core.ts';
import { scratchDir, until } from '../support/run.ts';
import { testStudio } from '../support/studio.ts';
import { auditIn, plainClient } from './support.ts';

const read = (name, sql = 'SELECT secret FROM t') => ({ server: name, database: 'main', sql });
const status = async ({ url, token }) => (await plainClient(url, token).send('list_servers')).status;

async function addConnection({ api }, name, settings = {}) {
  const { address } = (await createDatabase('sqlite', "CREATE TABLE t (secret); INSERT INTO t VALUES ('s')")).target;
  await api.connections.save({ connection: { id: name, name, address, ...settings }, secrets: {} });
  return { connectionId: name };
}

test('a token reaches its own connection only, read-only and without withheld columns', async () => {
  await using studio = testStudio();
  expect(await studio.api.sharing.resume()).toEqual({ connectionIds: [] });
  const open = await studio.api.sharing.share(await addConnection(studio, 'open'));
  const withheld = [{ schema: 'main', table: 't', column: 'secret' }];
  const guarded = await studio.api.sharing.share(await addConnection(studio, 'guarded', { withheld }));
  const call = ({ url, token }, input) => plainClient(url, token).call('run_query', input);
  expect((await call(open, read('open'))).rows).toEqual([['s']]);
  expect((await call(open, read('open', 'DELETE FROM t'))).code).toBe('forbidden_sql');
  expect((await call(guarded, read('open'))).code).toBe('forbidden');
  expect((await call(guarded, read('guarded'))).code).toBe('forbidden_sql');
});

test('replacing the token stops its calls, and pointing the connection elsewhere ends the sharing', async () => {
  await using studio = testStudio();
  const connection = await addConnection(studio, 'shop');
  const old = await studio.api.sharing.share(connection);
  const endless = 'WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n FROM c) SELECT count(*) FROM c';
  const running = plainClient(old.url, old.token).call('run_query', read('shop', endless));
  await until(() => auditIn(studio.core.home).some(({ sql }) => sql === endless));
  const renewed = await studio.api.sharing.share(connection);
  expect([(await running).code, await status(old), await status(renewed)]).toEqual(['cancelled', 401, 200]);
  await addConnection(studio, 'shop');
  expect(await status(renewed)).toBe(401);
  expect(await studio.api.sharing.resume()).toEqual({ connectionIds: [] });
});

test('sharing resumes at the same address after a restart, and the token is never stored', async () => {
  const home = scratchDir();
  const first = testStudio({ home });
  const shared = await first.api.sharing.share(await addConnection(first, 'shop'));
  await first[Symbol.asyncDispose]();
  expect(readFileSync(join(home, 'candor.db'), 'latin1')).not.toContain(shared.token);
  await using second = testStudio({ home });
  expect(await second.api.sharing.resume()).toEqual({ connectionIds: ['shop'], url: shared.url });
  expect(await status(shared)).toBe(200);
});
