import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { ValueType } from '#shared/data-file.ts';
import { itemsOf, type Json, membersOf } from '#shared/mongo/json.ts';
import { select } from '../connection.ts';
import { type JsonRecord, JsonSplitter } from './json-records.ts';
import {
  badFile,
  checkWidth,
  columnNames,
  lineSizeOptions,
  pathLiteral,
  scratchFile,
  type Source,
  type SourceColumn,
  type SourceContext,
  textColumns,
} from './source.ts';
import { scanRecords } from './text-records.ts';

type Kinds = Set<Json['type']>;

const moments: ValueType[] = ['date', 'time', 'timestamp', 'timestamptz'];

const stringOrBlank = /("[^"\\]*(?:\\.[^"\\]*)*")|\s+|\/\/.*|\/\*[^]*?\*\//g;

/** JSON without its tabs, line ends and comments. */
function onOneLine(json: string): string {
  if (!/[\0-\x1f]|\/\*/.test(json)) return json;
  const escape = (character: string) => JSON.stringify(character).slice(1, -1);
  return json.replaceAll(stringOrBlank, (_, text?: string) => text?.replaceAll(/[\0-\x1f]/g, escape) ?? '');
}

/** A JSON string may hold a date, which JSON has no type for, but `"12"` is not a number. */
function allowedTypes(kinds: Kinds): ValueType[] | undefined {
  if (kinds.has('object') || kinds.has('array')) return ['json'];
  return kinds.size === 1 && kinds.has('string') ? moments : undefined;
}

function toColumn(name: string, column: string, kinds: Kinds, allText: boolean): SourceColumn {
  const unquoted = `CASE WHEN NOT starts_with(${column}, '"') THEN ${column}
    WHEN contains(${column}, '\\') THEN json_extract_string(${column}, '$') ELSE ${column}[2:-2] END`;
  const text = kinds.has('string') ? unquoted : column;
  return allText ? { name, text } : { name, text, json: column, allowed: allowedTypes(kinds) };
}

/**
 * DuckDB's JSON reader turns decimals into doubles and cannot name a line. So each value is copied as it was written
 * into a file of tab-separated fields, which needs no quoting because valid JSON needs no tab or line end.
 */
export async function openJson(file: SourceContext): Promise<Source> {
  const splitter = new JsonSplitter(file.path);
  const columns = new Map<string, { index: number; kinds: Kinds }>();
  let rowCount = 0;
  let longest = 0;

  function entriesOf({ value }: JsonRecord): { key: string; value: Json }[] {
    if (splitter.names) return itemsOf(value).map((item, index) => ({ key: String(index), value: item }));
    return file.documents ? [{ key: 'document', value }] : membersOf(value);
  }
  function toLine(record: JsonRecord): string {
    const fields = [String(record.line)];
    for (const { key, value } of entriesOf(record)) {
      let column = columns.get(key);
      if (!column) {
        checkWidth(columns.size + 1);
        columns.set(key, (column = { index: columns.size + 1, kinds: new Set() }));
      }
      if (value.type !== 'null') column.kinds.add(value.type);
      fields[column.index] = value.type === 'null' ? '' : onOneLine(record.text.slice(value.start, value.end));
    }
    const line = `${fields.join('\t')}\n`;
    longest = Math.max(longest, line.length * 3);
    rowCount++;
    return line;
  }
  const path = scratchFile(file.scratch, 'tsv');
  await pipeline(async function* () {
    for await (const records of scanRecords(file, splitter.take, () => splitter.line))
      yield records.map(toLine).join('');
  }, createWriteStream(path));

  const given = splitter.names ?? [...columns.keys()];
  if (given.length === 0) throw badFile(file.path, 'The file is empty: it has no record with a key.');
  const names = columnNames(given);
  const found = [...columns.values()];
  const from = `read_csv(${pathLiteral(path)}, auto_detect = false, header = false, delim = '\\t', quote = '', escape = '',
    new_line = '\\n', null_padding = true, hive_partitioning = false,
    columns = ${textColumns(['line', ...names.map((_, index) => `c${index}`)])}${lineSizeOptions(longest)})`;
  return {
    from,
    rowCount,
    notes: [],
    columns: names.map((name, index) =>
      toColumn(name, `c${index}`, found[index]?.kinds ?? new Set(), Boolean(splitter.names)),
    ),
    async place(row) {
      const [at] = await select<{ line: string }>(file.connection, `SELECT line FROM ${from} LIMIT 1 OFFSET ${row}`);
      return `Line ${at?.line} (record ${row + 1})`;
    },
  };
}
