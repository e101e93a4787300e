import type { TableInfo } from '#shared/inventory.ts';
import { isJson, jsonChildren } from '#shared/json-text.ts';
import { bsonScalar } from '#shared/mongo/bson-text.ts';
import { objectText } from '#shared/mongo/edit.ts';
import type { TableArrangement } from '#shared/rpc/tables.ts';
import type { StoredRows } from '../calls/artifacts/stored-rows.ts';

type Filter = TableArrangement['filters'][number];

const json = JSON.stringify;
const operators = { '=': '$eq', '!=': '$eq', '<': '$lt', '<=': '$lte', '>': '$gt', '>=': '$gte' };
const joined = (operator: string, parts: string[]) =>
  parts.length === 1 ? parts.join('') : `{"${operator}":[${parts.join(',')}]}`;

export const envelope = (table: TableInfo, operation: string, parts: Record<string, string>) =>
  objectText([['collection', json(table.name)], ['operation', json(operation)], ...Object.entries(parts)]);

/** Each value that a typed text can stand for, with the BSON types that it is compared with. */
function readings(text: string): [value: string, types?: string[]][] {
  const found: ReturnType<typeof readings> = [[json(text)]];
  if (/^-?\d+(?:\.\d+)?(?:e[+-]?\d{1,2})?$/i.test(text) && text.length <= 34) {
    // The double 0.1 is not the decimal 0.1, so each is compared with its own kind.
    found.push(
      [json({ $numberDouble: text }), ['double']],
      [json({ $numberDecimal: text }), ['int', 'long', 'decimal']],
    );
  }
  if (/^[\da-f]{24}$/i.test(text)) found.push([json({ $oid: text })]);
  if (/^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text)) found.push([json({ $uuid: text })]);
  if (/^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,3})?)?(?:Z|[+-]\d\d:?\d\d)?)?$/.test(text))
    found.push([json({ $date: text })]);
  if (/^(?:true$|false$|[{[])/.test(text) && isJson(text)) found.push([text]);
  return found;
}

function contains(table: TableInfo, { column, value }: Filter): string {
  const regex = value.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const prints = (input: string) => ({
    $regexMatch: { input: { $convert: { input, to: 'string', onError: null } }, regex, options: 'i' },
  });
  const anyField = { $anyElementTrue: [{ $map: { input: { $objectToArray: '$$ROOT' }, in: prints('$$this.v') } }] };
  const nested = table.columns
    .filter(
      ({ name, type }) =>
        /string|array/.test(type) && !name.includes('$') && (column === undefined || name.startsWith(`${column}.`)),
    )
    .map(({ name }) => name);
  const paths = column === undefined ? nested : [column, ...nested];
  return joined('$or', [
    ...paths.map((path) => json({ [path]: { $regex: regex, $options: 'i' } })),
    json({ $expr: column === undefined ? anyField : prints(`$${column}`) }),
  ]);
}

function condition(table: TableInfo, filter: Filter): string {
  const { column, operator, value } = filter;
  if (column === undefined || operator === 'contains') return contains(table, filter);
  const isNull = json({ [column]: null });
  if (operator === 'null') return isNull;
  if (operator === 'not-null') return json({ [column]: { $ne: null } });
  const tests = readings(value).map(([operand, types]) =>
    objectText([[column, `{"${operators[operator]}":${operand}${types ? `,"$type":${json(types)}` : ''}}`]]),
  );
  return operator === '!=' ? `{"$nor":[${[isNull, ...tests].join(',')}]}` : joined('$or', tests);
}

const filterOf = (table: TableInfo, filters: Filter[]) =>
  filters.length === 0
    ? '{}'
    : joined(
        '$and',
        filters.map((filter) => condition(table, filter)),
      );

/** `_id` ends every order, so that documents which tie keep their places. Only a collection has it indexed. */
export function findDocuments(table: TableInfo, { sort, filters }: TableArrangement, limit?: number): string {
  const fields = new Set([...(sort ? [sort.column] : []), ...(sort || table.kind === 'collection' ? ['_id'] : [])]);
  const options: [string, string][] = limit === undefined ? [] : [['limit', String(limit)]];
  if (fields.size > 0)
    options.push(['sort', objectText([...fields].map((field) => [field, sort?.descending ? '-1' : '1']))]);
  return envelope(table, 'find', { filter: filterOf(table, filters), options: objectText(options) });
}

export const countDocuments = (table: TableInfo, { filters }: TableArrangement) =>
  envelope(table, 'count', { filter: filterOf(table, filters) });

/** A count in the one document that an operation answers with. */
export function replyCount(reply: StoredRows, name: string): number | undefined {
  const count = new Map(jsonChildren(reply.cell(0, 0) ?? '')).get(name);
  return count === undefined ? undefined : Number(bsonScalar(count)?.text);
}
