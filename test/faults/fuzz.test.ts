import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CandorError } from '#shared/errors.ts';
import { shellToEnvelope } from '#shared/mongo/shell.ts';
import { check, inputsOf, subjects } from './fuzz-subjects.ts';

test.each(Object.entries(subjects))('%s: invariants hold, and only refusals are thrown', async (_, subject) => {
  const property = fc.property(inputsOf(subject), (input) => check(subject, input));
  await expect(fc.assert(property, { seed: 8, numRuns: 2000 })).resolves.toBeUndefined();
});

test.each([
  ['calls', `db.t.find()${'.limit(1)'.repeat(20_000)}`],
  ['names', `db${'.a'.repeat(20_000)}.find()`],
  ['arrays', `db.t.find(${'['.repeat(20_000)}${']'.repeat(20_000)})`],
])('shell syntax with more %s than the stack holds is refused', (_, text) => {
  expect(() => shellToEnvelope(text)).toThrow(CandorError);
});
