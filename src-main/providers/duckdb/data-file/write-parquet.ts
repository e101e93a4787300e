import type { DuckDBConnection } from '@duckdb/node-api';
import type { Engine } from '#shared/engine.ts';
import type { Column } from '#shared/result.ts';
import { quoteIdentifier } from '#shared/sql/quote.ts';
import { select } from '../connection.ts';
import { columnNames, lineSizeOptions, literal, pathLiteral, textColumns } from './source.ts';

export interface ParquetRequest {
  /** The rows as exact CSV, with a header. */
  rows: string;
  longestLine: number;
  columns: Column[];
  /** Whose text the cells are. */
  engine: Engine;
  path: string;
}

/** A type to try for a column. `holds` says whether it keeps a cell exactly. */
interface Attempt {
  value: string;
  holds: string;
}

/** Parquet has no exact form of these, so DuckDB would round them or write something else. */
const inexact =
  /HUGEINT|BIGNUM|INTERVAL|\bBIT\b|TIME WITH TIME ZONE|TIMETZ|TIMESTAMPTZ_NS|UNION|TUPLE|VARIANT|GEOMETRY|AGGREGATE|"NULL"|^$/;

const scalarTypes: [RegExp, string][] = [
  [/^(int2|smallint)$/, 'SMALLINT'],
  [/^(int4|integer|int)$/, 'INTEGER'],
  [/^(float4|real)$/, 'FLOAT'],
  [/^(float8|double)/, 'DOUBLE'],
  [/^bool/, 'BOOLEAN'],
  [/^date$/, 'DATE'],
  [/^timestamp(tz|.* with time zone)/, 'TIMESTAMPTZ'],
  [/^timestamp/, 'TIMESTAMP'],
  [/^time(\(\d\))?( without time zone)?$/, 'TIME'],
  [/^uuid$/, 'UUID'],
];

function cast(text: string, type: string, pattern?: string): Attempt {
  const value = `TRY_CAST(${text} AS ${type})`;
  const spelled = pattern ? ` AND regexp_full_match(${text}, ${literal(pattern)})` : '';
  return { value, holds: `${value} IS NOT NULL${spelled}` };
}

function roundTrip(text: string, type: string): Attempt {
  const { value } = cast(text, type);
  return { value, holds: `CAST(${value} AS VARCHAR) = ${text}` };
}

function attemptsFor({ kind, type }: Column, text: string, scale: number, engine: Engine): Attempt[] {
  if (kind === 'json') return [cast(text, 'JSON')];
  if (engine === 'duckdb' && !inexact.test(type)) {
    if (kind === 'text' && type !== 'UUID') return [];
    // The session that wrote a moment may be in another time zone.
    return [/TIME ZONE|TIMESTAMPTZ/.test(type) ? cast(text, type) : roundTrip(text, type)];
  }
  if (kind === 'binary') {
    const digits = `regexp_extract(${text}, '^(?:\\\\x|X'')((?:[0-9a-fA-F]{2})*)''?$', 1)`;
    return [{ value: `unhex(${digits})`, holds: `${digits} <> '' OR ${text} IN ('\\x', 'X''''')` }];
  }
  // SQLite's declared types promise nothing, so only its values count.
  const scalar =
    engine === 'postgres' || engine === 'mongodb'
      ? scalarTypes.find(([pattern]) => pattern.test(type))?.[1]
      : undefined;
  if (scalar) return [cast(text, scalar, kind === 'temporal' ? String.raw`[-+\d:. TZ]+|-?infinity` : undefined)];
  if (kind !== 'number') return [];
  const exact = [
    cast(text, 'BIGINT', String.raw`-?\d+`),
    cast(text, `DECIMAL(38,${Math.min(scale, 38)})`, String.raw`-?\d+(\.\d{1,38})?`),
  ];
  const double = cast(text, 'DOUBLE', String.raw`-?(\d{1,15}|\d+\.\d+(e[-+]\d+)?|\de[-+]\d+|Inf)`);
  return engine === 'sqlite' ? [exact[0]!, double] : exact;
}

/** Gives each column its own type if that keeps every value, and text otherwise. Gives notes on the latter. */
export async function writeParquet(connection: DuckDBConnection, request: ParquetRequest): Promise<string[]> {
  const { columns, engine } = request;
  const cells = columns.map((_, index) => `c${index}`);
  const from = `read_csv(${pathLiteral(request.rows)}, auto_detect = false, header = true, delim = ',', quote = '"',
    escape = '"', new_line = '\\n', allow_quoted_nulls = false, hive_partitioning = false,
    columns = ${textColumns(cells)}${lineSizeOptions(request.longestLine)})`;
  const aggregate = async <Value>(items: string[]) =>
    (await select<{ list: Value[] }>(connection, `SELECT [${items.join(', ')}] AS list FROM ${from} GROUP BY ()`))[0]!
      .list;

  const scales = await aggregate<number>(
    columns.map(({ kind }, index) =>
      kind === 'number' ? `coalesce(max(strlen(split_part(c${index}, '.', 2))), 0)::INTEGER` : 'count(*)::INTEGER',
    ),
  );
  const attempts = columns.map((column, index) => attemptsFor(column, cells[index]!, scales[index]!, engine));
  const misses = await aggregate<bigint[]>(
    attempts.map(
      (tried, index) =>
        `[${tried.map(({ holds }) => `count(if(c${index} IS NULL OR (${holds}), NULL, 1))`).join(', ')}]`,
    ),
  );

  const names = columnNames(columns.map(({ name }) => name));
  const chosen = attempts.map((tried, index) => tried.find((_, at) => misses[index]![at] === 0n));
  const list = names.map((name, index) => `${chosen[index]?.value ?? cells[index]} AS ${quoteIdentifier(name)}`);
  await connection.run(
    `COPY (SELECT ${list.join(', ')} FROM ${from}) TO ${literal(request.path)} (FORMAT parquet, USE_TMP_FILE false)`,
  );

  const asText = names.filter((_, index) => !chosen[index] && !['text', 'other'].includes(columns[index]!.kind));
  return asText.length > 0 ? [`Written as text, to keep every value exactly: ${asText.join(', ')}.`] : [];
}
