import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { globSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { beforeAll, describe, expect, test } from 'vitest';
import { openStore } from '#main/store/store.ts';
import { windowEnv } from '../e2e/support/app.ts';
import { scratchDir, until } from '../test/support/run.ts';
import { freshClone, inShell, shellEnv } from './support.ts';

const sources = {
  async 'the packed tarball'(clone) {
    await inShell(clone, 'npm', ['pack']);
    return join(clone, globSync('*.tgz', { cwd: clone })[0]);
  },
  'a git URL': async (clone) => `git+file://${clone}`,
};

const gatewayConfig = `
servers: [{ name: local, kind: sqlite, databases: [{ name: shop, path: sample }] }]
permissions: [{ group: agents, grants: [{ server: local, database: shop, action: query_read }] }]
`;

describe.each(Object.keys(sources))('installed from %s', (source) => {
  const [folder, CANDOR_HOME] = [scratchDir(), scratchDir()];
  const candor = join(folder, 'node_modules/.bin/candor');
  beforeAll(async () => {
    writeFileSync(join(folder, 'package.json'), '{}');
    await inShell(folder, 'npm', ['install', await sources[source](await freshClone())]);
  });

  test('queries the sample', async () => {
    const args = ['query', 'sample', 'SELECT count(*) AS n FROM order_items', '--format', 'csv'];
    expect(await inShell(folder, candor, args, { CANDOR_HOME })).toBe('n\n100000\n');
  });

  test('serves the gateway', async () => {
    writeFileSync(join(folder, 'gateway.yml'), gatewayConfig);
    const client = new Client({ name: 'test', version: '1' });
    const args = ['gateway', '--config', 'gateway.yml', '--stdio'];
    await client.connect(
      new StdioClientTransport({ command: candor, args, cwd: folder, env: shellEnv({ CANDOR_HOME }) }),
    );
    const input = { server: 'local', database: 'shop', sql: 'SELECT count(*) FROM suppliers' };
    const { content } = await client.callTool({ name: 'run_query', arguments: input });
    await client.close();
    expect(JSON.parse(content[0].text).rows.flat().map(Number)).toEqual([12]);
  });

  test('opens the studio, whose sidebar reads the schema', async () => {
    const { DISPLAY } = await windowEnv();
    const child = spawn(candor, ['sample'], { env: shellEnv({ CANDOR_HOME, DISPLAY }), stdio: 'ignore' });
    const { audit } = openStore(CANDOR_HOME);
    const read = await until(
      async () => (await audit.search({ text: 'db.schema.read', outcome: 'success', limit: 1 }))[0],
      120_000,
    );
    child.kill();
    await once(child, 'exit');
    expect(read.agent_client).toBe('studio');
  });
});
