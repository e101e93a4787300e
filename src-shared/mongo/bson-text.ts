import { isJson, jsonChildren, unquote } from '../json-text.ts';
import type { Cell, Column } from '../result.ts';
import { type DisplayedValue, displayValue } from './display.ts';

const outlineCharacters = 160;
const wrapperStart = /^\{\s*"\$/;

/** Undefined for an object or an array. */
export function bsonScalar(json: string): DisplayedValue | undefined {
  if (json.startsWith('"')) return { text: unquote(json), type: 'string' };
  if (json.startsWith('[') || (json.startsWith('{') && !wrapperStart.test(json))) return undefined;
  if (!isJson(json)) return json.includes('"$binary"', 1) ? { text: 'BinData(', type: 'binData' } : undefined;
  const value = displayValue(JSON.parse(json));
  return value.type === 'object' ? undefined : value;
}

function outline(json: string, room: number): string {
  const scalar = bsonScalar(json);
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
  return bsonScalar(json)?.type ?? (json.startsWith('[') ? 'array' : 'object');
}

/** Canonical Extended JSON for a person: a scalar exactly, an object or array as the start of an outline. */
export function bsonText(json: string): DisplayedValue {
  return bsonScalar(json) ?? { text: outline(json, outlineCharacters), type: bsonType(json) };
}

export const hasChildren = (type: string): boolean => type === 'object' || type === 'array';
export const isNumeric = (type: string): boolean => ['int', 'long', 'double', 'decimal'].includes(type);

/** A cell as a person would type it. An object or array of a document stays Extended JSON. */
export function plainText(cell: Cell, { kind }: Pick<Column, 'kind'>): Cell {
  if (cell === null || kind !== 'document') return cell;
  return cell === 'null' ? null : (bsonScalar(cell)?.text ?? cell);
}
