import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeVerdict } from '#shared/verdict-words.ts';

const sql = {
  guardApplicable: true,
  readOnly: true,
  identifiers: { kind: 'checked', unknown: [] },
  compile: { kind: 'passed' },
  fields: { kind: 'not-applicable' },
  effect: 'reads',
  notes: [],
};
const mongo = {
  ...sql,
  guardApplicable: false,
  readOnly: false,
  identifiers: { kind: 'not-applicable' },
  compile: { kind: 'not-applicable' },
  fields: { kind: 'checked', unseen: [], undecided: [] },
};
const region = { path: 'shipping.region', message: 'shipping.region was not seen in the 100 sampled documents' };
const looks = (verdict) => Object.fromEntries(describeVerdict(verdict).checks.map(({ id, look }) => [id, look]));

test('a sound read passes, and still says what the inventory does not record', () => {
  expect(describeVerdict(sql)).toMatchObject({ look: 'passed', headline: 'Checks passed' });
  expect(describeVerdict(sql).caveat).toContain('not what your role is permitted to read');
  expect(looks(sql)).toEqual({ guard: 'passed', identifiers: 'passed', compile: 'passed' });
});

test('a sound MongoDB draft blames the reach of the SQL checks, not the draft', () => {
  expect(describeVerdict(mongo)).toMatchObject({ look: 'did-not-look', headline: 'SQL checks did not look' });
  expect(looks(mongo)).toEqual({
    guard: 'did-not-look',
    identifiers: 'did-not-look',
    effect: 'passed',
    fields: 'passed',
  });
});

test.each([
  [{ ...sql, readOnly: false, guardViolation: 'DELETE writes', effect: 'destructive' }, 'Changes or removes data'],
  [{ ...sql, readOnly: false, guardViolation: 'INSERT writes', effect: 'writes' }, 'Not read-only'],
  [
    {
      ...sql,
      identifiers: { kind: 'checked', unknown: ['ordrs'] },
      compile: { kind: 'failed', cause: 'unknown-table', message: 'no such table: ordrs' },
    },
    'Unknown table',
  ],
  [{ ...mongo, effect: 'destructive' }, 'SQL checks did not look · Changes or removes data'],
  [
    { ...mongo, fields: { kind: 'checked', unseen: [region], undecided: [] } },
    'SQL checks did not look · shipping.region not seen',
  ],
])('an objection is in the headline: %#', (verdict, headline) => {
  expect(describeVerdict(verdict)).toMatchObject({ look: 'objected', headline });
});

test.each([
  ['unknown-column', 'total', 'no such column. Closest: total.'],
  ['quoting', "'paid'", "no such column. Write 'paid'."],
])('a failed compile (%s) says what to write', (cause, closest, detail) => {
  const compile = { kind: 'failed', cause, closest, message: 'no such column' };
  expect(describeVerdict({ ...sql, compile }).detail).toBe(detail);
});

test('an undecided path is neither passed nor wrong', () => {
  const verdict = { ...mongo, fields: { kind: 'checked', unseen: [], undecided: ['items.sku'] } };
  expect(looks(verdict).fields).toBe('did-not-look');
  expect(describeVerdict(verdict).detail).toContain('items.sku');
});

test('a verdict passes only if every check looked and none objected', async () => {
  const verdicts = fc.record({
    readOnly: fc.boolean(),
    identifiers: fc.constantFrom(sql.identifiers, { kind: 'checked', unknown: ['x'] }, { kind: 'no-inventory' }),
    compile: fc.constantFrom(
      sql.compile,
      { kind: 'failed', cause: 'other', message: 'no' },
      { kind: 'not-checked', why: 'A lock' },
    ),
  });
  await fc.assert(
    fc.property(verdicts, (parts) => {
      const earned = parts.readOnly && parts.identifiers === sql.identifiers && parts.compile === sql.compile;
      expect(describeVerdict({ ...sql, ...parts }).look === 'passed').toBe(earned);
    }),
    { seed: 1 },
  );
});
