export interface DisplayedValue {
  /** Exact for a scalar. An object or array is only counted. */
  text: string;
  /** MongoDB's name for the BSON type, as in `$type`. Only `object` and `array` have children. */
  type: string;
}

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields => typeof value === 'object' && value !== null;
const field = (value: unknown, key: string) => String(isFields(value) ? value[key] : value);
const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

function dateText(value: unknown): string {
  if (typeof value === 'string') return value;
  const milliseconds = field(value, '$numberLong');
  const date = new Date(Number(milliseconds));
  return Number.isNaN(date.getTime()) ? `Date(${milliseconds})` : date.toISOString();
}

function binaryText(value: unknown): string {
  const [base64, subType] = [field(value, 'base64'), field(value, 'subType')];
  if (subType !== '04' || !/^[\w+/]{22}==$/.test(base64)) return `BinData(${Number.parseInt(subType, 16)}, ${base64})`;
  const hex = Array.from(atob(base64), (byte) => byte.charCodeAt(0).toString(16).padStart(2, '0')).join('');
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

const wrappers = new Map<string, [type: string, text: (value: unknown) => string]>([
  ['$oid', ['objectId', String]],
  ['$numberInt', ['int', String]],
  ['$numberLong', ['long', String]],
  ['$numberDouble', ['double', String]],
  ['$numberDecimal', ['decimal', String]],
  ['$date', ['date', dateText]],
  ['$binary', ['binData', binaryText]],
  ['$regularExpression', ['regex', (value) => `/${field(value, 'pattern')}/${field(value, 'options')}`]],
  ['$timestamp', ['timestamp', (value) => `Timestamp(${field(value, 't')}, ${field(value, 'i')})`]],
  ['$code', ['javascript', String]],
  ['$symbol', ['symbol', String]],
  ['$minKey', ['minKey', () => 'MinKey']],
  ['$maxKey', ['maxKey', () => 'MaxKey']],
  ['$undefined', ['undefined', () => 'undefined']],
]);

/** A parsed canonical Extended JSON value, as short text with its BSON type. */
export function displayValue(value: unknown): DisplayedValue {
  if (typeof value === 'string') return { text: value, type: 'string' };
  if (typeof value === 'boolean') return { text: String(value), type: 'bool' };
  if (typeof value === 'number') return { text: String(value), type: 'double' };
  if (Array.isArray(value)) return { text: `[ ${counted(value.length, 'item')} ]`, type: 'array' };
  if (!isFields(value)) return { text: 'null', type: 'null' };
  const [first = '', ...others] = Object.keys(value);
  const wrapper = others.length === 0 ? wrappers.get(first) : undefined;
  if (wrapper) return { text: wrapper[1](value[first]), type: wrapper[0] };
  return { text: `{ ${counted(Object.keys(value).length, 'field')} }`, type: 'object' };
}
