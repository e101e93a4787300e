import { CandorError } from '../errors.ts';
import { jsonChildren } from '../json-text.ts';
import { bsonScalar } from './bson-text.ts';
import { itemsOf, type Json, member, parseJson } from './json.ts';

export const objectText = (members: Iterable<[key: string, json: string]>) =>
  `{${Array.from(members, ([key, json]) => `${JSON.stringify(key)}:${json}`).join(',')}}`;

const wrap = (wrapper: string, text: string) => `{"${wrapper}":${JSON.stringify(text)}}`;
const wrapperOf = (node: Json | undefined) =>
  node?.type === 'object' && node.members.length === 1 ? node.members[0] : undefined;
const numberWrappers: Record<string, string> = {
  int: '$numberInt',
  long: '$numberLong',
  double: '$numberDouble',
  decimal: '$numberDecimal',
};
const fits = (text: string, bits: number) =>
  /^-?\d{1,19}$/.test(text) && BigInt.asIntN(bits, BigInt(text)) === BigInt(text);

/** Compact JSON, with each node that `replace` has a text for replaced. `old` is the node in the same place of another. */
function print(node: Json, replace: (node: Json, old?: Json) => string | undefined, old?: Json): string {
  const replaced = replace(node, old);
  if (replaced !== undefined) return replaced;
  switch (node.type) {
    case 'object':
      return objectText(node.members.map(({ key, value }) => [key, print(value, replace, member(old, key))]));
    case 'array':
      // Items may have moved, so none is taken for the old one in its place.
      return `[${itemsOf(node)
        .map((item) => print(item, replace))
        .join(',')}]`;
    case 'number':
      return node.text;
    default:
      return JSON.stringify(node.type === 'null' ? null : node.value);
  }
}

/** Canonical Extended JSON with ints, doubles and dates written plainly. `typedJson` reads it back to the same types. */
export function editableJson(canonical: string): string {
  return print(parseJson(canonical), (node) => {
    const key = wrapperOf(node)?.key;
    if (key !== '$numberInt' && key !== '$numberDouble' && key !== '$date') return undefined;
    const text = bsonScalar(canonical.slice(node.start, node.end))?.text ?? '';
    if (key === '$date') return /^\d{4}-/.test(text) ? wrap(key, text) : canonical.slice(node.start, node.end);
    if (!/^-?\d/.test(text)) return undefined;
    return key === '$numberDouble' && !/[.e]/i.test(text) ? `${text}.0` : text;
  });
}

const lineWidth = 76;

function layOut(node: Json, source: string, indent: string): string {
  if (node.type !== 'object' && node.type !== 'array') return source.slice(node.start, node.end);
  const inner = `${indent}  `;
  const [open, close] = node.type === 'object' ? '{}' : '[]';
  const parts =
    node.type === 'object'
      ? node.members.map(({ key, value }) => `${JSON.stringify(key)}: ${layOut(value, source, inner)}`)
      : node.items.map((item) => layOut(item, source, inner));
  const fitsLine = indent !== '' && node.end - node.start + indent.length < lineWidth;
  return fitsLine
    ? `${open}${parts.join(', ')}${close}`
    : `${open}\n${inner}${parts.join(`,\n${inner}`)}\n${indent}${close}`;
}

/** `editableJson` for a person: a field to a line, and a short object or array on one. */
export function readableJson(canonical: string): string {
  const text = editableJson(canonical);
  return layOut(parseJson(text), text, '');
}

/** A number that is not an int or a long when it should be one. */
const notWhole = (text: string, type: string) =>
  new CandorError(
    'invalid_argument',
    `This field holds ${type === 'int' ? 'an int' : 'a long'}, which ${text} is not.`,
    {
      hint: 'To change its type, edit the document and write the number as {"$numberDouble": "…"} or {"$numberLong": "…"}.',
    },
  );

/** Gives each plain number its BSON type: that of the value it replaces, or else int, long or double by its spelling. */
export function typedJson(text: string, canonical = 'null'): string {
  return print(
    parseJson(text),
    (node, old) => {
      if (wrapperOf(node)?.key.startsWith('$'))
        return wrapperOf(node)?.key === '$code' ? undefined : print(node, () => undefined);
      if (node.type !== 'number') return undefined;
      const spelled = fits(node.text, 32) ? 'int' : /[.e]/i.test(node.text) ? 'double' : 'long';
      const type = Object.keys(numberWrappers).find((name) => numberWrappers[name] === wrapperOf(old)?.key) ?? spelled;
      if ((type === 'int' && !fits(node.text, 32)) || (type === 'long' && !fits(node.text, 64)))
        throw notWhole(node.text, type);
      return wrap(numberWrappers[type] ?? '', node.text);
    },
    parseJson(canonical),
  );
}

const typedAsText: Record<string, [form: RegExp, json: (text: string) => string]> = {
  string: [/(?:)/, JSON.stringify],
  objectId: [/^[\da-f]{24}$/i, (text) => wrap('$oid', text)],
  date: [/^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d.*)?$/, (text) => wrap('$date', text)],
  bool: [/^(?:true|false)$/, String],
  ...Object.fromEntries(
    Object.keys(numberWrappers).map((type) => [type, [/^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?$/i, String]]),
  ),
};

/** A field's value as a cell's editor shows it. */
export function fieldText(canonical: string): string {
  const scalar = bsonScalar(canonical);
  return scalar && typedAsText[scalar.type]?.[0].test(scalar.text) ? scalar.text : editableJson(canonical);
}

/** What was typed into a cell, as a value of the type that the field has. A null or missing field takes JSON, or text. */
export function fieldJson(text: string, canonical = 'null'): string {
  const type = bsonScalar(canonical)?.type ?? '';
  const [form, json] = typedAsText[type] ?? [];
  if (form && json) {
    const typed = type === 'string' ? text : text.trim();
    if (form.test(typed)) return typedJson(json(typed), canonical);
    if (typed === 'null' || typed.startsWith('{')) return typedJson(typed);
    throw new CandorError('invalid_argument', `This field holds a value of type ${type}, and that is not one.`, {
      hint: 'To change its type, edit the document.',
    });
  }
  const isJson = /^\s*(?:[{["]|(?:true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?)\s*$)/.test(text);
  return type === 'null' && !isJson ? JSON.stringify(text) : typedJson(text, canonical);
}

/** A document with one top-level field set, or removed. */
export function withField(document: string, name: string, json: string | undefined): string {
  const fields = new Map(jsonChildren(document));
  if (json === undefined) fields.delete(name);
  else fields.set(name, json);
  return objectText(fields);
}

/** Whether two values are the same, however their ints, doubles and dates are spelled. */
export const sameValue = (a: string | undefined, b: string | undefined) =>
  a === b || (a !== undefined && b !== undefined && editableJson(a) === editableJson(b));
