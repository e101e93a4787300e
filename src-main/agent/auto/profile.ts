import type { SqlDialect } from '#shared/engine.ts';
import type { ColumnInfo } from '#shared/inventory.ts';
import { quoteIfNeeded, quoteString } from '#shared/sql/quote.ts';

export const maxProfiledColumns = 40;

/** Types that every engine can compare. Others, such as json and point, are counted by their text. */
const ordered =
  /^(?:u?(?:tiny|small|big|huge)?int(?:eger|\d+)?|numeric|decimal|real|double|float\d*|money|date|time(?:stamp)?(?:tz|_\w+)?|interval|(?:var)?char(?:acter)?|text)\b[^[]*$/i;

/** One scan of a table that gives a row for each column. */
export function profileStatement(table: string, columns: ColumnInfo[], dialect: SqlDialect): string {
  const measures = columns.map(({ name, type }, i) => {
    const column = quoteIfNeeded(name, dialect);
    const isOrdered = dialect === 'sqlite' ? !/blob/i.test(type) : ordered.test(type);
    const extreme = (end: string) =>
      isOrdered ? `substr(CAST(${end}(${column}) AS TEXT), 1, 200)` : 'CAST(NULL AS TEXT)';
    const distinct = `count(DISTINCT ${isOrdered || dialect === 'sqlite' ? column : `CAST(${column} AS TEXT)`})`;
    return `count(${column}) AS n${i}, ${distinct} AS d${i}, ${extreme('min')} AS lo${i}, ${extreme('max')} AS hi${i}`;
  });
  const rows = columns.map(
    ({ name }, i) => `SELECT ${i + 1}, ${quoteString(name, dialect)}, n - n${i}, d${i}, lo${i}, hi${i} FROM measured`,
  );
  return `WITH measured AS MATERIALIZED (
  SELECT count(*) AS n,
    ${measures.join(',\n    ')}
  FROM ${table}
), profile (place, column_name, null_count, distinct_count, minimum, maximum) AS (
  ${rows.join('\n  UNION ALL ')}
)
SELECT column_name, n AS row_count, null_count, distinct_count, minimum, maximum
FROM profile, measured ORDER BY place`;
}
