import { displayValue } from '#shared/mongo/display.ts';
import type { Column, Table } from '#shared/result.ts';

const MOST_FIELDS = 200;
const numberTypes = new Set(['int', 'long', 'double', 'decimal']);

type Field = [path: string, value: { text: string; type: string }];

function fieldsOf(document: object, prefix = ''): Field[] {
  return Object.entries(document).flatMap(([key, value]: [string, object]): Field[] => {
    const shown = displayValue(value);
    if (shown.type === 'object') return fieldsOf(value, `${prefix}${key}.`);
    return shown.type === 'array' || shown.type === 'null' ? [] : [[prefix + key, shown]];
  });
}

/** MongoDB documents as a table with a column for each scalar path. Any other table is returned as it is. */
export function flattenDocuments(table: Table): Table {
  if (table.columns[0]?.kind !== 'document') return table;
  const documents = table.rows.map(([text]) => {
    const value = JSON.parse(text ?? 'null') as object;
    return new Map(fieldsOf(displayValue(value).type === 'object' ? value : { value }));
  });
  const columns = new Map<string, Column>();
  for (const [name, { type }] of documents.flatMap((fields) => [...fields])) {
    const kind = numberTypes.has(type) ? 'number' : type === 'date' ? 'temporal' : 'text';
    // A path counts as a number if any document has one there. Its other values are reported as left out.
    if (columns.has(name) ? kind === 'number' : columns.size < MOST_FIELDS) columns.set(name, { name, type, kind });
  }
  const paths = [...columns.keys()];
  const rows = documents.map((fields) => paths.map((path) => fields.get(path)?.text ?? null));
  return { columns: [...columns.values()], rows, truncated: table.truncated };
}
