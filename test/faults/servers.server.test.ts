import { describe, test } from 'vitest';
import { readSchema } from '#main/calls/operations/structure.ts';
import { startMongo, startPostgres } from '../support/servers.ts';
import { proxyTo } from './proxy.ts';
import { createLedger, emptyLedger, endless, entry, ledgerScript, manyRows } from './statements.ts';
import { failure, studioOn } from './support.ts';

describe.concurrent.each([
  ['postgres', 'PostgreSQL', () => startPostgres({ args: ['--log_statement=all'] })],
  ['mongodb', 'MongoDB', () => startMongo({ args: ['--setParameter', 'logComponentVerbosity={command:2}'] })],
])('%s', (engine, name, startServer) => {
  test('a restart fails the statement under way, runs nothing twice and needs no reconnecting', async ({ expect }) => {
    const server = await startServer();
    await using studio = await studioOn(server.url);
    await studio.run(ledgerScript(engine));
    await studio.schema();
    // MongoDB's reads are tried once more, so this is a write there.
    const script = `${endless(engine).replace('findOne', 'deleteOne')};\n${emptyLedger(engine)}`;
    const [asked] = (await studio.start(script).ended).events;
    const started = studio.start(script, { confirmation: asked.token });
    await expect.poll(server.log).toContain('endless');

    await server.restart();
    const { statements } = await started.ended;
    expect(statements).toMatchObject([failure('unavailable', new RegExp(`connection to ${name} was lost`))]);
    expect(server.log()).not.toContain('endless');
    await studio.expectLedger();
    expect((await studio.schema()).tables).toHaveLength(1);
    await server.stop();
  });

  test('a restart under a paused result never passes for its end', async ({ expect }) => {
    const server = await startServer();
    await using studio = await studioOn(server.url);
    await studio.run(ledgerScript(engine));
    const started = studio.start(manyRows(engine, 500_000));
    await expect.poll(() => started.last()?.state).toBe('paused');

    await server.restart();
    await studio.api.results.resume({ resultId: started.last().result.id, all: true });
    expect((await started.ended).statements[0].state).toBe('failed');
    await studio.expectLedger();
    await server.stop();
  });

  test('over a silently cut connection, a cancel and a time limit both end, and free it', async ({ expect }) => {
    using proxy = await proxyTo((await createLedger(engine)).location);
    await using studio = await studioOn(proxy.url);
    await studio.expectLedger();
    await studio.schema();

    proxy.cut();
    const started = studio.start(entry(engine, 'unheard'));
    const call = { ...studio.on(studio.connectionId), input: {}, budget: { timeoutMs: 500 } };
    const reads = Array.from({ length: 12 }, () => studio.core.door(readSchema, call).catch(({ code }) => code));
    await expect.poll(() => started.last()?.state).toBe('running');
    await studio.api.editor.cancel({ tabId: 'tab' });
    expect((await started.ended).statements[0]).toMatchObject({
      state: 'cancelled',
      error: { hint: expect.stringContaining('A write may still have happened') },
    });
    expect(new Set(await Promise.all(reads))).toEqual(new Set(['timeout']));
    if (engine === 'postgres') await expect.poll(proxy.open).toBe(0);

    proxy.mend();
    await studio.expectLedger();
    expect((await studio.schema()).tables).toHaveLength(1);
  });
});
