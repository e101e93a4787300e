import type { SqlDialect } from '#shared/engine.ts';
import type { ColumnInfo, TableInfo } from '#shared/inventory.ts';
import type { TableArrangement } from '#shared/rpc/tables.ts';
import { quoteIfNeeded, quoteString } from '#shared/sql/quote.ts';
import { rowKey } from '#shared/table-edits.ts';
import { affinityOf, blobLiteral, columnOf, isExactNumber, numeral, tableName } from './sql-values.ts';

type Filter = TableArrangement['filters'][number];

/** PostgreSQL can neither order nor compare these, so their text stands in. */
const unordered = /^(?:json|jsonpath|xml|point|line|lseg|box|path|polygon|circle)(?:\[\])?$/;
/** SQLite limits the arguments of a function and the depth of an expression. */
const termsPerGroup = 200;

function groups(terms: string[]): string[][] {
  return Array.from({ length: Math.ceil(terms.length / termsPerGroup) }, (_, i) =>
    terms.slice(i * termsPerGroup, (i + 1) * termsPerGroup),
  );
}

function comparable(column: ColumnInfo, dialect: SqlDialect): string {
  const name = quoteIfNeeded(column.name, dialect);
  return dialect === 'postgres' && unordered.test(column.type) ? `${name}::text` : name;
}

function contains(column: ColumnInfo, value: string, dialect: SqlDialect): string {
  const name = quoteIfNeeded(column.name, dialect);
  const text = quoteString(value, dialect);
  // SQLite's lower() knows only ASCII, so a pattern lists both cases of each letter.
  if (dialect === 'sqlite') return `CAST(${name} AS TEXT) GLOB ${quoteString(`*${caselessGlob(value)}*`, dialect)}`;
  return `strpos(lower(CAST(${name} AS text)), lower(${text})) > 0`;
}

function caselessGlob(value: string): string {
  return value.replaceAll(/[*?[\p{L}]/gu, (character) => {
    const cases = [character, character.toLowerCase(), character.toUpperCase()].filter(
      (it) => it.length === character.length,
    );
    return `[${[...new Set(cases)].join('')}]`;
  });
}

function comparison(column: ColumnInfo, { operator, value }: Filter, dialect: SqlDialect): string {
  const subject = comparable(column, dialect);
  const text = quoteString(value, dialect);
  const sign = operator === '!=' ? '<>' : operator;
  if (dialect !== 'sqlite') return `${subject} ${sign} ${isExactNumber(column) && numeral.test(value) ? value : text}`;
  const bare = blobLiteral.test(value) || (numeral.test(value) && affinityOf(column) !== 'text');
  if (!bare) return `${subject} ${sign} ${text}`;
  // With no affinity to convert it, what is shown as 12 may be a number or text.
  const either = (operator === '=' || operator === '!=') && (affinityOf(column) === 'none' || blobLiteral.test(value));
  return either
    ? `${subject} ${operator === '=' ? 'IN' : 'NOT IN'} (${value}, ${text})`
    : `${subject} ${sign} ${value}`;
}

function condition(table: TableInfo, filter: Filter, dialect: SqlDialect): string {
  if (filter.column === undefined) {
    const tests = table.columns.map((column) => contains(column, filter.value, dialect));
    const any = groups(tests).map((group) => `(${group.join(' OR ')})`);
    return any.length === 1 ? any.join('') : `(${any.join(' OR ') || 'false'})`;
  }
  const column = columnOf(table, filter.column);
  if (filter.operator === 'contains') return contains(column, filter.value, dialect);
  if (filter.operator !== 'null' && filter.operator !== 'not-null') return comparison(column, filter, dialect);
  return `${quoteIfNeeded(column.name, dialect)} IS ${filter.operator === 'null' ? 'NULL' : 'NOT NULL'}`;
}

function fromWhere(table: TableInfo, filters: Filter[], dialect: SqlDialect): string {
  const conditions = filters.map((filter) => condition(table, filter, dialect));
  return `FROM ${tableName(table, dialect)}${conditions.length > 0 ? `\nWHERE ${conditions.join('\n  AND ')}` : ''}`;
}

/** The key ends every order, so that rows which tie keep their places from one reading to the next. */
function orderBy(table: TableInfo, sort: TableArrangement['sort'], dialect: SqlDialect): string {
  const names = new Set([...(sort ? [sort.column] : []), ...rowKey(table)]);
  const terms = [...names].map(
    (name) => comparable(columnOf(table, name), dialect) + (sort?.descending ? ' DESC' : ''),
  );
  return terms.length > 0 ? `\nORDER BY ${terms.join(', ')}` : '';
}

function storageClasses({ columns }: TableInfo): string {
  const letters = columns.map(({ name }) => `substr(typeof(${quoteIfNeeded(name, 'sqlite')}), 1, 1)`);
  return groups(letters)
    .map((group) => `concat(${group.join(', ')})`)
    .join(' || ');
}

export function selectRows(
  table: TableInfo,
  { sort, filters }: TableArrangement,
  dialect: SqlDialect,
  { limit, withStorage }: { limit?: number; withStorage?: boolean } = {},
): string {
  const list = withStorage
    ? [...table.columns.map(({ name }) => quoteIfNeeded(name, dialect)), storageClasses(table)]
    : ['*'];
  const statement = `SELECT ${list.join(', ')}\n${fromWhere(table, filters, dialect)}${orderBy(table, sort, dialect)}`;
  return limit === undefined ? `${statement};` : `${statement}\nLIMIT ${limit}`;
}

export const countRows = (table: TableInfo, { filters }: TableArrangement, dialect: SqlDialect) =>
  `SELECT count(*) ${fromWhere(table, filters, dialect)}`;
