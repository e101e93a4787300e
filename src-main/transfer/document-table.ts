import { jsonChildren, unquote } from '#shared/json-text.ts';
import { displayValue } from '#shared/mongo/display.ts';
import type { Cell, Column } from '#shared/result.ts';
import { decodeRows, encodeRows, type RowBatch } from '../providers/row-batch.ts';

/** By BSON type, with the SQL name that the writers know it by. */
const scalars: Record<string, Omit<Column, 'name'> | undefined> = {
  int: { kind: 'number', type: 'integer' },
  long: { kind: 'number', type: 'bigint' },
  double: { kind: 'number', type: 'double' },
  decimal: { kind: 'number', type: 'numeric' },
  bool: { kind: 'boolean', type: 'boolean' },
  date: { kind: 'temporal', type: 'timestamptz' },
};

/** A scalar as its plain text. An object or an array stays Extended JSON. */
function readField(json: string): { cell: Cell; type: string } {
  if (json.startsWith('"')) return { cell: unquote(json), type: 'string' };
  if (json === 'null') return { cell: null, type: 'null' };
  const { text, type } = json.startsWith('[') ? { text: json, type: 'array' } : displayValue(JSON.parse(json));
  return type === 'object' || type === 'array' ? { cell: json, type: 'json' } : { cell: text, type };
}

function describeField(name: string, types: Set<string>): Column {
  const found = [...types].filter((type) => type !== 'null');
  if (found.length === 1 && found[0] === 'json') return { name, kind: 'json', type: 'json' };
  if (found.length === 1 && scalars[found[0]!]) return { name, ...scalars[found[0]!]! };
  const isNumber = found.length > 0 && found.every((type) => scalars[type]?.kind === 'number');
  return isNumber ? { name, kind: 'number', type: 'numeric' } : { name, kind: 'text', type: 'text' };
}

/** Documents as a table of their top-level fields. Every document must be seen before the first is converted. */
export class DocumentTable {
  readonly #fields = new Map<string, Set<string>>();

  see(batch: RowBatch): void {
    for (const [document] of decodeRows(batch)) {
      for (const [name, json] of jsonChildren(document ?? '{}')) {
        this.#fields.set(name, (this.#fields.get(name) ?? new Set<string>()).add(readField(json).type));
      }
    }
  }

  get columns(): Column[] {
    if (this.#fields.size === 0) return [describeField('_id', new Set())];
    return [...this.#fields].map(([name, types]) => describeField(name, types));
  }

  convert(batch: RowBatch): RowBatch {
    const names = this.columns.map(({ name }) => name);
    const rows = decodeRows(batch).map(([document]) => {
      const fields = new Map(jsonChildren(document ?? '{}'));
      return names.map((name) => readField(fields.get(name) ?? 'null').cell);
    });
    return encodeRows(rows, names.length);
  }
}
