import { Binary, BSONRegExp, BSONSymbol, Code, Decimal128, Double, Int32, Long } from 'mongodb';
import { type Document, MaxKey, MinKey, ObjectId, Timestamp, UUID } from 'mongodb';
import { CandorError } from '#shared/errors.ts';
import { type Json, type JsonObject, member, type Member, membersOf, stringOf } from '#shared/mongo/json.ts';

/** The text of a string or number, if it has the given form. */
function matching(node: Json | undefined, form = /(?:)/): string {
  const text = node?.type === 'number' ? node.text : stringOf(node);
  if (text === undefined || !form.test(text)) throw new TypeError('malformed');
  return text;
}

function integer(node: Json | undefined, bits: number, signed = true): bigint {
  const value = BigInt(matching(node, /^-?\d{1,20}$/));
  if ((signed ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value)) !== value) throw new RangeError('too large');
  return value;
}

function double(node: Json): Double {
  const text = matching(node, /^(?:-?(?:\d+(?:\.\d*)?(?:e[+-]?\d+)?|Infinity)|NaN)$/i);
  const value = Number(text);
  if (!Number.isFinite(value) && String(value) !== text) throw new RangeError('too large');
  return new Double(value);
}

const isoDate = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d{1,3}0*)?)?)(Z|[+-]\d\d:?\d\d)?)?$/;

/** A time with no zone is UTC, as in the shell. `Date` alone would read it as local, and 30 February as March. */
function date(node: Json): Date {
  let value: Date;
  if (node.type === 'string') {
    const [, day = '', time = '00:00', zone = 'Z'] = isoDate.exec(node.value) ?? [];
    value = new Date(new Date(day).toISOString().startsWith(day) ? `${day}T${time}${zone}` : Number.NaN);
  } else value = new Date(Number(integer(member(node, '$numberLong') ?? node, 64)));
  if (Number.isNaN(value.getTime())) throw new RangeError('no such date');
  return value;
}

function binary(node: Json): Binary {
  const data = Buffer.from(matching(member(node, 'base64'), /^[A-Za-z\d+/]*={0,2}$/), 'base64');
  return new Binary(data, Number.parseInt(matching(member(node, 'subType'), /^[\da-f]{1,2}$/i), 16));
}

function timestamp(node: Json): Timestamp {
  const part = (key: string) => Number(integer(member(node, key), 32, false));
  return new Timestamp({ t: part('t'), i: part('i') });
}

const wrappers = new Map<string, [expected: string, convert: (value: Json) => unknown]>([
  ['$oid', ['24 hexadecimal digits', (value) => ObjectId.createFromHexString(matching(value, /^[\da-f]{24}$/i))]],
  ['$numberInt', ['a 32-bit integer', (value) => new Int32(Number(integer(value, 32)))]],
  ['$numberLong', ['a 64-bit integer', (value) => Long.fromBigInt(integer(value, 64))]],
  ['$numberDouble', ['a number, Infinity, -Infinity or NaN', double]],
  ['$numberDecimal', ['a number of at most 34 digits', (value) => Decimal128.fromString(matching(value))]],
  ['$date', ['a time such as "2025-01-31T09:30:00Z", to the millisecond', date]],
  ['$uuid', ['a UUID', (value) => new UUID(matching(value))]],
  ['$binary', ['{"base64": "…", "subType": "00"}', binary]],
  ['$timestamp', ['{"t": seconds, "i": increment}', timestamp]],
  [
    '$regularExpression',
    [
      '{"pattern": "…", "options": "…"}, with options from ilmsux',
      (value) => new BSONRegExp(matching(member(value, 'pattern')), stringOf(member(value, 'options'))),
    ],
  ],
  ['$symbol', ['a string', (value) => new BSONSymbol(matching(value))]],
  ['$code', ['a string', (value) => new Code(matching(value))]],
  ['$minKey', ['1', () => new MinKey()]],
  ['$maxKey', ['1', () => new MaxKey()]],
]);

const malformed = (message: string, at: Json, hint?: string) =>
  new CandorError('syntax_error', message, { position: at.start, hint });

function plainNumber(node: Json & { type: 'number' }): unknown {
  try {
    if (/[.e]/i.test(node.text)) return double(node);
    return node.text.length < 10 || Math.abs(Number(node.text)) < 2 ** 31
      ? new Int32(Number(node.text))
      : Long.fromBigInt(integer(node, 64));
  } catch {
    throw malformed('This number is too large to store exactly.', node, 'Write it as {"$numberDecimal": "…"}.');
  }
}

function object(node: JsonObject): unknown {
  const typed = node.members.find(({ key }) => wrappers.has(key));
  const wrapper = typed && wrappers.get(typed.key);
  if (!wrapper) return toFields(node);
  const scope = typed.key === '$code' && member(node, '$scope');
  if (node.members.length > (scope ? 2 : 1)) throw malformed(`${typed.key} must be the only key of its object.`, node);
  try {
    return scope ? new Code(matching(typed.value), toFields(scope)) : wrapper[1](typed.value);
  } catch {
    throw malformed(`${typed.key} takes ${wrapper[0]}.`, typed.value);
  }
}

/** Extended JSON as values for the driver. `5` is an int, `5.0` a double, and a larger integer a long. */
export function toBson(node: Json): unknown {
  switch (node.type) {
    case 'object':
      return object(node);
    case 'array':
      return node.items.map(toBson);
    case 'number':
      return plainNumber(node);
    case 'null':
      return null;
    default:
      return node.value;
  }
}

const entry = ({ key, value }: Member): [string, unknown] => [key, toBson(value)];

/** A `Map`, because an object would move numeric keys first, which changes a sort. */
export const toFields = (node: Json | undefined) => new Map(membersOf(node).map(entry));

/** The fields of a command, which the driver needs as an object. Their names are known ones. */
export const toCommand = (node: Json | undefined): Document => Object.fromEntries(membersOf(node).map(entry));
