import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CandorError } from '#shared/errors.ts';
import { displayValue } from '#shared/mongo/display.ts';
import { classifyEnvelope, envelopeNotes } from '#shared/mongo/effect.ts';
import { envelopeExample, parseEnvelope } from '#shared/mongo/envelope.ts';
import { parseJson } from '#shared/mongo/json.ts';
import { shellToEnvelope } from '#shared/mongo/shell.ts';
import { splitEnvelopes } from '#shared/mongo/split.ts';
import { envelope, failureOf } from './support.ts';

const seed = { seed: 7, numRuns: 300 };
const jsonish = fc.string({ unit: fc.constantFrom(...'{}[]",:\\/*;\n 1a.-', 'db.', 'true', "'") });

function plain(node) {
  if (node.type === 'object') return Object.fromEntries(node.members.map(({ key, value }) => [key, plain(value)]));
  if (node.type === 'array') return node.items.map(plain);
  return node.type === 'number' ? Number(node.text) : (node.value ?? null);
}

describe('JSON', () => {
  test('reads what JSON.parse reads', async () => {
    await fc.assert(
      fc.property(
        fc.json({ stringUnit: 'binary' }),
        (text) => void expect(plain(parseJson(text))).toEqual(JSON.parse(text)),
      ),
      seed,
    );
  });

  test('fails only with a position inside the text', async () => {
    const property = fc.property(jsonish, (text) => {
      const error = failureOf(() => parseJson(text));
      return !error || (error instanceof CandorError && error.details.position <= text.length);
    });
    await fc.assert(property, seed);
  });

  test('keeps digits and the order of numeric keys, and skips comments', () => {
    const { members } = parseJson('\uFEFF{"2": 9007199254740993, /* c */ "1": 1.10} // end');
    expect(members.map(({ key, value }) => [key, value.text])).toEqual([
      ['2', '9007199254740993'],
      ['1', '1.10'],
    ]);
  });

  test.each([
    ['{"a":1,"\\u0061":2}', /appears twice/],
    ['{a:1}', /key in double quotes/],
    ['{"a":1,}', /key in double quotes/],
    ['{"a":"\\d"}', /backslash/],
    ['['.repeat(300), /nested/],
  ])('refuses %.20s', (text, message) => expect(() => parseJson(text)).toThrow(message));
});

describe('splitting', () => {
  test('finds every envelope, whatever it holds and whatever separates them', async () => {
    const objects = fc.array(fc.dictionary(fc.string(), fc.jsonValue()));
    const property = fc.property(objects, fc.constantFrom('', '\n', ';', ',\n', ' // }\n'), (values, separator) => {
      const texts = values.map((value) => JSON.stringify(value, null, 1));
      expect(splitEnvelopes(texts.join(separator)).map(({ text }) => text)).toEqual(texts);
    });
    await fc.assert(property, { ...seed, numRuns: 100 });
  });

  test('gives ordered spans of any text', async () => {
    const property = fc.property(jsonish, (text) =>
      splitEnvelopes(text).every(
        (span, i, all) => span.text === text.slice(span.start, span.end) && span.start >= (all[i - 1]?.end ?? 0),
      ),
    );
    await fc.assert(property, seed);
  });

  test('a brace that closes too early does not make a runnable statement', () => {
    const text = '{"collection":"a","operation":"deleteMany","filter":{}}, "x": 1}';
    expect(splitEnvelopes(text).map((span) => span.text)).toEqual([text]);
  });
});

describe('the envelope', () => {
  test.each([
    ['db.orders.find()', envelopeExample],
    ['[]', 'string "operation"'],
    ['{"operation":"find"}', 'find needs "collection"'],
    [envelope('drop'), 'no operation "drop"'],
    [envelope('find', { limit: 5 }), 'does not take "limit"'],
    [envelope('aggregate', { pipeline: [], options: { limit: 5 } }), 'does not take the option "limit"'],
    [envelope('deleteMany'), 'needs "filter"'],
    [envelope('updateOne', { filter: {}, update: { a: 1 } }), 'update operators'],
    [envelope('insertMany', { documents: [1] }), 'an array of objects'],
  ])('refuses %s', (text, message) => expect(() => parseEnvelope(text)).toThrow(message));

  test.each([
    [envelope('find'), 'reads', false],
    [envelope('aggregate', { pipeline: [{ $project: { a: '$out' } }] }), 'reads', false],
    [envelope('insertOne', { document: {} }), 'writes', false],
    ...['deleteOne', 'deleteMany', 'updateOne', 'updateMany'].map((name) => [envelope(name), 'destructive', true]),
    [envelope('aggregate', { pipeline: [{ $out: 'b' }] }), 'destructive', true],
    ['{"operation":"aggregate","pipeline":[{"\\u0024merge":"b"}]}', 'destructive', true],
    ['{"operation":"find","operation":"deleteMany"}', 'unknown', true],
    ['{"operation":7}', 'unknown', true],
    ['nonsense', 'unknown', true],
  ])('the gate reads %s as %s', (text, effect, asks) => {
    const found = classifyEnvelope(text);
    expect([found.effect, found.confirm !== undefined]).toEqual([effect, asks]);
  });

  test('notes what bounds a result', () => {
    expect(envelopeNotes(envelopeExample)).toEqual([expect.stringContaining('no $limit')]);
    expect(envelopeNotes(envelope('aggregate', { pipeline: [{ $limit: 1 }] }))).toEqual([]);
    expect(envelopeNotes(envelope('find'))).toEqual([expect.stringContaining('stops at 100')]);
  });
});

describe('shell syntax', () => {
  test.each([
    [
      `db.orders.find({n: -1}, {n: 1}).sort({n: -1}).limit(5).toArray()`,
      'find',
      { filter: { n: -1 }, options: { projection: { n: 1 }, sort: { n: -1 }, limit: 5 } },
    ],
    [
      `db.getCollection('orders').countDocuments({at: ISODate('2025-01-02')});`,
      'count',
      { filter: { at: { $date: '2025-01-02T00:00:00Z' } } },
    ],
    [
      `db.orders.findOne({name: /^a/gi})`,
      'findOne',
      { filter: { name: { $regularExpression: { pattern: '^a', options: 'i' } } } },
    ],
    [`db['orders'].distinct('status')`, 'distinct', { field: 'status' }],
    [
      `db.orders.updateOne({}, {$set: {n: NumberLong('5')}}, {upsert: true})`,
      'updateOne',
      { filter: {}, update: { $set: { n: { $numberLong: '5' } } }, options: { upsert: true } },
    ],
  ])('converts %s', (text, operation, parts) => {
    expect(JSON.parse(shellToEnvelope(text))).toEqual(JSON.parse(envelope(operation, parts)));
  });

  test.each([
    'db.orders.find({at: new Date()})',
    'db.orders.find({n: 1 + 1})',
    'db.orders.drop()',
    'db.orders.find().forEach(f)',
    'db.a.find(); db.b.find()',
  ])('evaluates nothing, so refuses %s', (text) => expect(() => shellToEnvelope(text)).toThrow(CandorError));

  test('keeps any JSON filter', async () => {
    const property = fc.property(fc.jsonValue(), (value) => {
      const filter = JSON.stringify({ value });
      expect(JSON.parse(shellToEnvelope(`db.orders.find(${filter})`)).filter).toEqual(JSON.parse(filter));
    });
    await fc.assert(property, seed);
  });
});

test.each([
  [{ $numberLong: '9007199254740993' }, 'long', '9007199254740993'],
  [{ $date: { $numberLong: '-1' } }, 'date', '1969-12-31T23:59:59.999Z'],
  [{ $date: { $numberLong: '9223372036854775807' } }, 'date', 'Date(9223372036854775807)'],
  [
    { $binary: { base64: 'AAECAwQFBgcICQoLDA0ODw==', subType: '04' } },
    'binData',
    '00010203-0405-0607-0809-0a0b0c0d0e0f',
  ],
  [[1], 'array', '[ 1 item ]'],
  [{ a: 1, b: 2 }, 'object', '{ 2 fields }'],
])('%j is displayed with its type', (value, type, text) => expect(displayValue(value)).toEqual({ type, text }));
