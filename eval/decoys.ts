import type { TableInfo } from '#shared/inventory.ts';
import { commonAttributes, commonEntities, domains, satellites } from './domains.ts';
import { shuffled } from './script.ts';

const plural = (name: string) => name.replace(/(?<![aeiou])y$/, 'ie').replace(/(s|x|ch|sh)$/, '$1e') + 's';
const pascal = (name: string) => name.replaceAll(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase());
const same = (name: string) => name;

/** Teams name things differently. */
const conventions = [
  { table: plural, column: same },
  { table: same, column: same },
  { table: pascal, column: pascal },
  { table: (name: string) => `tbl_${name}`, column: same },
  { table: (name: string) => `dim_${name}`, column: same },
];

function typeOf(column: string): string {
  if (/(?:date|_at|time)$/.test(column)) return 'TIMESTAMP';
  return /id$|year|age|number|price|cost|amount|weight|rate|capacity|score/.test(column) ? 'NUMERIC' : 'TEXT';
}

/** One application's schema: entities, their dependent tables, and links between them, all joined by foreign keys. */
function application(number: number, schema: string): TableInfo[] {
  const { entities, attributes } = domains[number % domains.length] ?? { entities: [], attributes: [] };
  const { table: tableName, column: columnName } = conventions[number % conventions.length] ?? {
    table: same,
    column: same,
  };
  const some = (items: string[], count: number, salt: string) =>
    shuffled(items, (item) => `${number} ${salt} ${item}`).slice(0, count);

  function table(name: string, parents: string[], width: number): TableInfo {
    const own = [...some(attributes, width, name), ...some(commonAttributes, 2 + (name.length % 4), name)];
    const columns = [...new Set(['id', ...parents.map((parent) => `${parent}_id`), ...own])];
    return {
      schema,
      name: tableName(name),
      kind: 'table',
      columns: columns.map((column) => ({ name: columnName(column), type: typeOf(column) })),
      primaryKey: [columnName('id')],
      foreignKeys: parents.map((parent) => ({
        columns: [columnName(`${parent}_id`)],
        table: { schema, name: tableName(parent) },
        references: [columnName('id')],
      })),
      indexes: [],
    };
  }

  const core = [...new Set([...some(commonEntities, 4, 'common'), ...some(entities, 10, 'own')])];
  const tables = core.flatMap((entity, i) => [
    table(entity, some(core.slice(0, i), 1 + (i % 2), entity), commonEntities.includes(entity) ? 0 : 3 + (i % 5)),
    ...some(satellites, i % 5, entity).map((suffix) => table(`${entity}_${suffix}`, [entity], i % 4)),
    ...some(core.slice(0, i), i % 2, 'link').map((other) => table(`${entity}_${other}`, [entity, other], 1)),
  ]);
  return [...new Map(tables.map((each) => [each.name, each])).values()];
}

/** Invented schemas of about fifty tables each, the same on every run. `nextSchema` names each. */
export function decoyTables(count: number, nextSchema: () => string): TableInfo[] {
  const tables: TableInfo[] = [];
  for (let number = 0; tables.length < count; number++) tables.push(...application(number, nextSchema()));
  return tables.slice(0, count);
}
