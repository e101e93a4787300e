import { CandorError } from '#shared/errors.ts';
import type { TableInfo } from '#shared/inventory.ts';
import { jsonChildren } from '#shared/json-text.ts';
import { bsonType } from '#shared/mongo/bson-text.ts';
import { objectText, sameValue } from '#shared/mongo/edit.ts';
import { parseJson } from '#shared/mongo/json.ts';
import type { Change, Field } from '#shared/table-edits.ts';
import { envelope } from './mongo-browse.ts';

/** A value is absent where the document lacks the path. */
interface Difference {
  path: string;
  before?: string;
  after?: string;
}

const isAddressable = (name: string) => name !== '' && !name.includes('.') && !name.startsWith('$');
const isObject = (json: string | undefined): json is string => json !== undefined && bsonType(json) === 'object';

/** The deepest paths that differ. Undefined if no path can name one of the fields, and the parent is then set whole. */
function differences(before: string, after: string, prefix = ''): Difference[] | undefined {
  const [old, next] = [new Map(jsonChildren(before)), new Map(jsonChildren(after))];
  const changed = [...new Set([...old.keys(), ...next.keys()])].filter(
    (name) => !sameValue(old.get(name), next.get(name)),
  );
  if (!changed.every(isAddressable)) return undefined;
  return changed.flatMap((name) => {
    const [path, was, is] = [prefix + name, old.get(name), next.get(name)];
    return (
      (isObject(was) && isObject(is) ? differences(was, is, `${path}.`) : undefined) ?? { path, before: was, after: is }
    );
  });
}

function documentOf(fields: Field[]): string {
  const text = fields[0]?.value ?? '';
  if (parseJson(text).type === 'object') return text;
  throw new CandorError('invalid_argument', 'A document is a JSON object.');
}

/** A query's `$eq` would also match inside an array, and take null for a missing field. An expression's does neither. */
const holds = (path: string, json: string) => `{"$eq":[${JSON.stringify(`$${path}`)},{"$literal":${json}}]}`;

function update(table: TableInfo, id: [string, string], before: string, after: string): string {
  const found = differences(before, after);
  if (!found) {
    throw new CandorError(
      'invalid_argument',
      'A top-level field whose name is empty, holds a dot or starts with $ cannot be edited here.',
      {
        hint: 'Write an update with $setField.',
      },
    );
  }
  if (found.length === 0)
    throw new CandorError('invalid_argument', 'No value has changed, and the order of fields cannot be edited here.');
  if (found.some(({ path }) => /^_id(?:\.|$)/.test(path))) {
    throw new CandorError('invalid_argument', "A document's _id cannot change.", {
      hint: 'Add a new document and delete this one.',
    });
  }
  const filter = [id];
  const unchanged: string[] = [];
  const operators = new Map<string, [string, string][]>();
  for (const { path, before: was, after: is } of found) {
    if (was === undefined) filter.push([path, '{"$exists":false}']);
    else unchanged.push(holds(path, was));
    const operator = is === undefined ? '$unset' : '$set';
    operators.set(operator, [...(operators.get(operator) ?? []), [path, is ?? '""']]);
  }
  if (unchanged.length > 0)
    filter.push(['$expr', unchanged.length === 1 ? unchanged.join('') : `{"$and":[${unchanged.join(',')}]}`]);
  const changes = objectText([...operators].map(([operator, paths]) => [operator, objectText(paths)]));
  return envelope(table, 'updateOne', { filter: objectText(filter), update: changes });
}

export function changeEnvelope(table: TableInfo, { before, after }: Change): string {
  if (!before) return envelope(table, 'insertOne', { document: documentOf(after ?? []) });
  const seen = documentOf(before);
  const id = new Map(jsonChildren(seen)).get('_id');
  if (id === undefined)
    throw new CandorError('invalid_argument', 'This document has no _id, so it cannot be told apart.');
  const byId: [string, string] = ['_id', id];
  if (after) return update(table, byId, seen, documentOf(after));
  return envelope(table, 'deleteOne', { filter: objectText([byId, ['$expr', holds('$ROOT', seen)]]) });
}
