import { test } from 'vitest';
import { openResults, reachAnyRow } from '../e2e/support/results.ts';
import { createDatabase } from '../test/support/core.ts';

test('the grid reaches any row of 10 million', async () => {
  const studio = await openResults((await createDatabase('duckdb')).location);
  await reachAnyRow(studio, 10_000_000).finally(studio.close);
});
