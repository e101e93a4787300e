import type { DuckDBPreparedStatement, DuckDBResult } from '@duckdb/node-api';
import type { Column } from '#shared/result.ts';

const kinds: [RegExp, Column['kind']][] = [
  [/\]$/, 'other'],
  [/^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|BIGNUM|FLOAT|DOUBLE|DECIMAL)\b/, 'number'],
  [/^(VARCHAR|ENUM|UUID)\b/, 'text'],
  [/^(DATE|TIME|INTERVAL)/, 'temporal'],
  [/^BOOLEAN$/, 'boolean'],
  [/^JSON$/, 'json'],
  [/^BLOB$/, 'binary'],
];

export function describeColumn(name: string, type: string): Column {
  return { name, type, kind: kinds.find(([pattern]) => pattern.test(type))?.[1] ?? 'other' };
}

export function columnsOf(source: DuckDBPreparedStatement | DuckDBResult): Column[] {
  return Array.from({ length: source.columnCount }, (_, index) => {
    try {
      const type = source.columnType(index);
      return describeColumn(source.columnName(index), type.alias ?? type.toString());
    } catch {
      // The C interface has no name for a few types, such as TYPE. Their values still have a text.
      return describeColumn(source.columnName(index), '');
    }
  });
}
