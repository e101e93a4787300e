import { isJson, jsonChildren, unquote } from '#shared/json-text.ts';
import { type DisplayedValue, displayValue } from '#shared/mongo/display.ts';

const outlineCharacters = 160;
const wrapperStart = /^\{\s*"\$/;

/** Undefined for an object or an array. */
function scalarOf(json: string): DisplayedValue | undefined {
  if (json.startsWith('"')) return { text: unquote(json), type: 'string' };
  if (json.startsWith('[') || (json.startsWith('{') && !wrapperStart.test(json))) return undefined;
  if (!isJson(json)) return json.includes('"$binary"', 1) ? { text: 'BinData(', type: 'binData' } : undefined;
  const value = displayValue(JSON.parse(json));
  return value.type === 'object' ? undefined : value;
}

function outline(json: string, room: number): string {
  const scalar = scalarOf(json);
  if (scalar) return scalar.type === 'string' ? JSON.stringify(scalar.text) : scalar.text;
  const isArray = json.startsWith('[');
  let inner = '';
  for (const [key, value] of jsonChildren(json)) {
    if (inner) inner += ', ';
    if (inner.length >= room) {
      inner += '…';
      break;
    }
    if (!isArray) inner += `${key}: `;
    inner += outline(value, room - inner.length - 2);
  }
  return isArray ? `[${inner}]` : inner ? `{ ${inner} }` : '{}';
}

export function bsonType(json: string): string {
  return scalarOf(json)?.type ?? (json.startsWith('[') ? 'array' : 'object');
}

/** Canonical Extended JSON for a person: a scalar exactly, an object or array as the start of an outline. */
export function bsonText(json: string): DisplayedValue {
  return scalarOf(json) ?? { text: outline(json, outlineCharacters), type: bsonType(json) };
}

export const hasChildren = (type: string): boolean => type === 'object' || type === 'array';
export const isNumeric = (type: string): boolean => ['int', 'long', 'double', 'decimal'].includes(type);
