import type { AnyNode, CallExpression, NewExpression, ObjectExpression } from 'acorn';
import { CandorError } from '../errors.ts';
import { limits } from '../limits.ts';

/** A JSON value whose objects keep their order and whose numbers and keywords stay text. */
export type Literal = string | { raw: string } | Literal[] | Map<string, Literal>;

export const raw = (text: string): Literal => ({ raw: text });
const object = (fields: Record<string, Literal>): Literal => new Map(Object.entries(fields));
const isRaw = (value: Literal | undefined): value is { raw: string } => typeof value === 'object' && 'raw' in value;

export function unconvertible(why: string, at: { start: number }): CandorError {
  return new CandorError('syntax_error', `${why}.`, { position: at.start, hint: 'Write the JSON envelope by hand.' });
}

/** The shell reads a time with no zone as UTC. */
function isoDate(text: string): Literal | undefined {
  const match = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?$/.exec(text);
  if (!match) return undefined;
  return object({ $date: `${match[1]}T${match[2] ?? '00:00'}${match[3] ?? ':00'}${match[4] ?? 'Z'}` });
}

const regex = (pattern: string, flags: string) =>
  object({ $regularExpression: object({ pattern, options: flags.replaceAll(/[gyd]/g, '') }) });
const wrap = (key: string) => (text: string) => object({ [key]: text });

const constructors: Record<string, (first: string, second?: string) => Literal | undefined> = {
  ObjectId: wrap('$oid'),
  UUID: wrap('$uuid'),
  NumberInt: wrap('$numberInt'),
  Int32: wrap('$numberInt'),
  NumberLong: wrap('$numberLong'),
  Long: (text, high) => (high === undefined ? object({ $numberLong: text }) : undefined),
  Double: wrap('$numberDouble'),
  NumberDecimal: wrap('$numberDecimal'),
  Decimal128: wrap('$numberDecimal'),
  ISODate: isoDate,
  // `new Date` reads a time with no zone as local time, which only evaluation could settle.
  Date(text, month) {
    if (month !== undefined) return undefined;
    if (/^-?\d{5,}$/.test(text)) return object({ $date: object({ $numberLong: text }) });
    return /^[\d-]{10}$|(?:Z|[+-]\d\d:?\d\d)$/.test(text) ? isoDate(text) : undefined;
  },
  RegExp: (pattern, flags = '') => regex(pattern, flags),
  Timestamp: (t, i = '0') => object({ $timestamp: object({ t: raw(t), i: raw(i) }) }),
  BinData: (subType, base64 = '') =>
    object({ $binary: object({ base64, subType: Number(subType).toString(16).padStart(2, '0') }) }),
};

function construct(node: CallExpression | NewExpression, depth: number): Literal {
  const name = node.callee.type === 'Identifier' ? node.callee.name : '';
  if (name === 'MinKey' || name === 'MaxKey') return shellLiteral(node.callee, depth);
  const values = node.arguments.map((argument) => shellLiteral(argument, depth + 1));
  const texts = values.flatMap((value) => (typeof value === 'string' ? value : isRaw(value) ? value.raw : []));
  const [first, second] = texts;
  // Without `new`, Date() gives the present time as a string.
  const known = Object.hasOwn(constructors, name) && (name !== 'Date' || node.type === 'NewExpression');
  const value = known && first !== undefined && texts.length === values.length && constructors[name]?.(first, second);
  if (!value) throw unconvertible(`${name || 'This call'}(…) has no fixed value, and nothing is evaluated`, node);
  return value;
}

function properties(node: ObjectExpression, depth: number): Literal {
  const fields = new Map<string, Literal>();
  for (const property of node.properties) {
    if (property.type !== 'Property' || property.computed) throw unconvertible('A key must be written out', property);
    const key = property.key.type === 'Identifier' ? property.key.name : shellLiteral(property.key);
    const name = isRaw(key) ? key.raw : key;
    if (typeof name !== 'string' || fields.has(name)) throw unconvertible('A key appears twice', property);
    fields.set(name, shellLiteral(property.value, depth + 1));
  }
  return fields;
}

const constants = new Map([
  ['NaN', object({ $numberDouble: 'NaN' })],
  ['Infinity', object({ $numberDouble: 'Infinity' })],
  ['MinKey', object({ $minKey: raw('1') })],
  ['MaxKey', object({ $maxKey: raw('1') })],
]);

/** The Extended JSON for a literal of the shell. Anything that would need evaluation is refused. */
export function shellLiteral(node: AnyNode, depth = 0): Literal {
  if (depth > limits.nesting) throw unconvertible('This is nested too deeply', node);
  if (node.type === 'ObjectExpression') return properties(node, depth);
  if (node.type === 'ArrayExpression' && node.elements.every((item) => item !== null)) {
    return node.elements.map((item) => shellLiteral(item, depth + 1));
  }
  if (node.type === 'CallExpression' || node.type === 'NewExpression') return construct(node, depth);
  if (node.type === 'TemplateLiteral' && node.expressions.length === 0) return node.quasis[0]?.value.cooked ?? '';
  if (node.type === 'Literal') {
    if (node.regex) return regex(node.regex.pattern, node.regex.flags);
    if (typeof node.value === 'string') return node.value;
    if (typeof node.value === 'bigint') return object({ $numberLong: String(node.value) });
    return raw(/^(?:0|[1-9]\d*)(?:\.\d+)?$/.test(node.raw ?? '') ? (node.raw ?? '') : String(node.value));
  }
  if (node.type === 'UnaryExpression' && node.operator === '-') {
    const { argument } = node;
    if (argument.type === 'Identifier' && argument.name === 'Infinity') return object({ $numberDouble: '-Infinity' });
    const value = shellLiteral(argument, depth + 1);
    if (isRaw(value) && /^\d/.test(value.raw)) return raw(`-${value.raw}`);
  }
  const constant = node.type === 'Identifier' && constants.get(node.name);
  if (!constant) throw unconvertible('This is not a literal value, and nothing is evaluated', node);
  return constant;
}

/** Indented JSON, in which whatever fits on a line stays on one. */
export function formatJson(value: Literal, indent = ''): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (isRaw(value)) return value.raw;
  const inner = `${indent}  `;
  const [open, close, padding] = Array.isArray(value) ? ['[', ']', ''] : ['{', '}', ' '];
  const entries = Array.isArray(value)
    ? value.map((item) => formatJson(item, inner))
    : Array.from(value, ([key, item]) => `${JSON.stringify(key)}: ${formatJson(item, inner)}`);
  if (entries.length === 0) return open + close;
  const line = `${open}${padding}${entries.join(', ')}${padding}${close}`;
  const fits = indent !== '' && indent.length + line.length <= 80 && !line.includes('\n');
  return fits ? line : `${open}\n${inner}${entries.join(`,\n${inner}`)}\n${indent}${close}`;
}
