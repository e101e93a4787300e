// Run by outages.soak.ts, inside a private network namespace.
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { endless, ledgerScript, readLedger } from '../test/faults/statements.ts';
import { runInTab } from '../test/results/support.ts';
import { startMongo, startPostgres, until } from '../test/support/servers.ts';
import { testStudio } from '../test/support/studio.ts';

/** Open connections are told nothing when it goes down. */
const setNetwork = (state: 'up' | 'down') => execFileSync('ip', ['link', 'set', 'lo', state]);

for (const [engine, name, startServer] of [
  ['postgres', 'PostgreSQL', () => startPostgres({ args: ['--log_statement=all'] })],
  ['mongodb', 'MongoDB', () => startMongo({ args: ['--setParameter', 'logComponentVerbosity={command:2}'] })],
]) {
  await test(`${name} falls silent under a statement`, { timeout: 240_000 }, async (t) => {
    setNetwork('up');
    const server = await startServer();
    await using studio = testStudio();
    const { id: connectionId } = await studio.api.connections.open({ target: server.url });
    const run = async (text) => (await runInTab(studio.api, { connectionId, text }).ended).statements.at(-1);
    await run(ledgerScript(engine));
    const waiting = run(endless(engine));
    await until(() => server.log().includes('endless'));
    // The server acknowledges the statement a moment after it has read it.
    await sleep(1000);

    setNetwork('down');
    const cutAt = Date.now();
    const { error } = await waiting;
    t.diagnostic(`After ${Math.round((Date.now() - cutAt) / 1000)} s: ${error.message}`);
    expect(error).toMatchObject({ code: 'unavailable', message: expect.stringContaining(name) });

    setNetwork('up');
    expect(await run(readLedger(engine))).toMatchObject({ state: 'done', result: { rowCount: 1 } });
    await server.stop();
  });
}
