import * as fc from 'fast-check';
import { BSON } from 'mongodb';
import { expect, test } from 'vitest';
import { toFields } from '#main/providers/mongodb/bson-input.ts';
import { BsonText } from '#main/providers/mongodb/bson-text.ts';
import { parseJson } from '#shared/mongo/json.ts';

const bsonOf = (text: string) => BSON.serialize(toFields(parseJson(text)));
const through = (value: string, form = 'canonical') => new BsonText(form).text(bsonOf(`{"v":${value}}`)).slice(5, -1);

const scalar = fc.oneof(
  fc.constantFrom(null, true, false, new BSON.MinKey(), new BSON.MaxKey(), new BSON.Code('f', { a: 'b' })),
  fc.string({ unit: 'binary' }),
  fc.string({ unit: 'binary-ascii', maxLength: 3000, size: 'max' }),
  fc.integer().map((n) => new BSON.Int32(n)),
  fc.double().map((n) => new BSON.Double(n)),
  fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map((n) => BSON.Long.fromBigInt(n)),
  fc.integer().map((n) => BSON.Decimal128.fromString(`${n}.10`)),
  fc.date({ noInvalidDate: true }),
  fc.uint8Array({ minLength: 12, maxLength: 12 }).map((bytes) => new BSON.ObjectId(bytes)),
  fc.tuple(fc.uint8Array(), fc.constantFrom(0, 2, 128)).map(([bytes, subtype]) => new BSON.Binary(bytes, subtype)),
  fc.tuple(fc.nat(), fc.nat()).map(([t, i]) => new BSON.Timestamp({ t, i })),
  fc.string().map((pattern) => new BSON.BSONRegExp(pattern, 'im')),
);
const { document } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalar, fc.array(tie('value'), { maxLength: 3 }), tie('document')),
  document: fc.dictionary(fc.stringMatching(/^[a-z"é\\ ]{0,4}$/), tie('value'), { maxKeys: 4 }),
}));

test("canonical text agrees with the driver's, and reads back as the same bytes", async () => {
  const property = fc.property(document, (value) => {
    const bytes = BSON.serialize(value);
    const text = new BsonText('canonical').text(bytes);
    expect(text).toBe(BSON.EJSON.stringify(value, { relaxed: false }));
    expect(Buffer.from(bsonOf(text)).toString('hex')).toBe(Buffer.from(bytes).toString('hex'));
  });
  await fc.assert(property, { seed: 11, numRuns: 400 });
});

test.each([
  ['5', '{"$numberInt":"5"}'],
  ['5.0', '{"$numberDouble":"5.0"}'],
  ['2147483648', '{"$numberLong":"2147483648"}'],
  ['9007199254740993', '{"$numberLong":"9007199254740993"}'],
  ['{"2":"b","1":"a"}', '{"2":"b","1":"a"}'],
  ['{"$regex":"^a","$ne":"ab"}', '{"$regex":"^a","$ne":"ab"}'],
  ['{"$date":"1970-01-01T00:00:01"}', '{"$date":{"$numberLong":"1000"}}'],
  ['{"$date":"1970-01-01T01:00:00+0100"}', '{"$date":{"$numberLong":"0"}}'],
  ['{"$date":"1970-01-02"}', '{"$date":{"$numberLong":"86400000"}}'],
])('%s is stored as %s', (value, stored) => expect(through(value)).toBe(stored));

test.each([
  ['{"$numberLong":"9007199254740991"}', '9007199254740991'],
  ['{"$numberLong":"9007199254740993"}', '{"$numberLong":"9007199254740993"}'],
  ['{"$numberDouble":"NaN"}', '{"$numberDouble":"NaN"}'],
  ['2.0', '2.0'],
  ['{"$date":"2026-06-18T12:00:00.000Z"}', '{"$date":"2026-06-18T12:00:00Z"}'],
  ['{"$date":-1}', '{"$date":{"$numberLong":"-1"}}'],
])('%s is relaxed as %s', (value, relaxed) => expect(through(value, 'relaxed')).toBe(relaxed));

test.each([
  '99999999999999999999',
  '1e999',
  '{"$numberInt":"2147483648"}',
  '{"$numberLong":"1.5"}',
  '{"$numberDecimal":"1.00000000000000000000000000000000001"}',
  '{"$oid":"abc"}',
  '{"$date":"2025-02-30"}',
  '{"$date":"01/02/2025"}',
  '{"$date":"2025-01-01T00:00:00.0001Z"}',
  '{"$date":"2025-01-01","$gt":1}',
  '{"$binary":{"base64":"!","subType":"00"}}',
])('%s is refused rather than changed', (value) => {
  expect(() => through(value)).toThrow(expect.objectContaining({ code: 'syntax_error' }));
});
