import { expect } from 'vitest';
import { runInTab } from '../results/support.ts';
import { testStudio } from '../support/studio.ts';
import { readLedger } from './statements.ts';

/** The window's `api` with one connection open. Dispose of it. */
export async function studioOn(location: string, options = {}) {
  const studio = testStudio(options);
  const { id: connectionId, address } = await studio.api.connections.open({ target: location });
  const start = (text: string, more = {}) => runInTab(studio.api, { connectionId, text, ...more });
  const run = async (text: string, more = {}) => (await start(text, more).ended).statements.at(-1);
  return Object.assign(studio, {
    connectionId,
    start,
    /** How the last statement ended. */
    run,
    schema: () => studio.api.connections.schema({ connectionId }),
    outcomes: async () => (await studio.core.store.audit.search({ limit: 100 })).map(({ outcome }) => outcome),
    /** The same tab reads the ledger, which has this many entries. */
    async expectLedger(entries = 1) {
      expect(await run(readLedger(address.engine))).toMatchObject({ state: 'done', result: { rowCount: entries } });
    },
  });
}

export const failure = (code: string, message: RegExp, more = {}) => ({
  state: 'failed',
  error: { code, message: expect.stringMatching(message), ...more },
});
