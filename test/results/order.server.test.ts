import { expect, test } from 'vitest';
import { createDatabase } from '../support/core.ts';
import { testStudio } from '../support/studio.ts';
import { runInTab } from './support.ts';

/** Each is a value for the row numbered `i`. They cover signs, eras, a change of clocks and digits past a double's. */
const values = [
  '(9007199254740992 + (i * 37) % 101)::bigint * (i % 3 - 1)',
  "(((i * 37) % 101 - 50)::text || 'e-25')::numeric(38, 28) + 1",
  '((i * 37) % 101 - 50) * power(10::float8, (i * 7) % 60 - 30)',
  "DATE '0001-01-01' + ((i * 37) % 101 - 30)::int * 20011",
  "TIMESTAMPTZ '2024-10-27 00:00:00+00' + ((i * 37) % 101)::int * INTERVAL '61.000001 seconds'",
  "TIME '00:00:00' + ((i * 37) % 101)::int * INTERVAL '700.25 seconds'",
  "((i * 37) % 101 - 50)::int * INTERVAL '7 hours 0.25 seconds' + (i % 14)::int * INTERVAL '1 month' + (i % 3)::int * INTERVAL '1 day'",
  'md5(i::text)::uuid',
  'i % 3 = 0',
];

test.each(['postgres', 'duckdb'])('a sort in the pane agrees with ORDER BY on %s', async (engine) => {
  await using studio = testStudio();
  const { api } = studio;
  const { id: connectionId } = await api.connections.open({ target: (await createDatabase(engine)).location });
  const resultOf = async (text) => {
    const { result, error } = (await runInTab(api, { connectionId, text }).ended).statements[0];
    expect(error).toBeUndefined();
    return result?.id;
  };
  if (engine === 'postgres') await resultOf("SET TimeZone = 'Europe/Berlin'");
  for (const value of values) {
    const select = `SELECT ${value} AS v, i FROM generate_series(1, 100) s (i)`;
    const expected = await api.results.window({
      resultId: await resultOf(`${select} ORDER BY v, i`),
      offset: 0,
      limit: 100,
    });
    const arrangement = { sort: { column: 0, descending: false }, filters: [] };
    expect((await api.results.arrange({ resultId: await resultOf(select), arrangement })).rows, value).toEqual(
      expected,
    );
  }
});
