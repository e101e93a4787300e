import type { ColumnKey } from '#shared/arrangement.ts';
import { CandorError } from '#shared/errors.ts';
import { jsonChildren } from '#shared/json-text.ts';
import { bsonScalar, bsonType, isNumeric, plainText } from '#shared/mongo/bson-text.ts';
import type { Cell, Column } from '#shared/result.ts';
import type { CellReader } from '../../providers/row-batch.ts';
import { codeKey, nullKey, numberKey, type SortKey, textKey, timeKey } from './sort-key.ts';
import { parseInterval, parseMoment } from './time.ts';

/** How one column, or one field of documents, is read and compared. */
export interface ColumnValues {
  name: string;
  /** The value as it is stored, from a reader at the start of a row. */
  read(reader: CellReader): Cell;
  /** The value as a person reads and types it. */
  text(stored: Cell): Cell;
  key(stored: Cell): SortKey;
  /** What typed text may stand for, one key for each kind of value that the column can hold. */
  operands(typed: string): SortKey[];
  /** What a value of the column looks like, if not any text is one. */
  expected?: string;
}

interface Reading {
  parse(text: string): SortKey | undefined;
  expected?: string;
}

const truths = new Map(Object.entries({ t: '1', true: '1', f: '0', false: '0' }));
const momentKey = (text: string) => timeKey(parseMoment(text));

function readingOf({ type, kind }: Column): Reading {
  if (/^interval[^[]*$/i.test(type)) {
    return { parse: (text) => timeKey(parseInterval(text)), expected: 'an interval such as 2 days 01:30:00' };
  }
  if (type === 'money') {
    return {
      parse: (text) => numberKey((/[-(]/.test(text) ? '-' : '') + text.replace(/[^\d.]/g, '')),
      expected: 'an amount',
    };
  }
  if (kind === 'temporal') {
    // SQLite also keeps times as numbers.
    return { parse: (text) => momentKey(text) ?? numberKey(text), expected: 'a time such as 2024-03-31 14:00:00' };
  }
  if (kind === 'boolean')
    return { parse: (text) => numberKey(truths.get(text.toLowerCase()) ?? text), expected: 'true or false' };
  if (kind === 'binary' || /^uuid$/i.test(type)) return { parse: codeKey };
  if (kind === 'text') return { parse: textKey };
  return { parse: numberKey, expected: kind === 'number' ? 'a number' : undefined };
}

function tableColumn(column: Column, index: number): ColumnValues {
  const { parse, expected } = readingOf(column);
  return {
    name: column.name,
    expected,
    read(reader) {
      reader.skip(index);
      return reader.read();
    },
    text: (stored) => stored,
    key: (stored) => (stored === null ? nullKey : (parse(stored) ?? textKey(stored))),
    operands: (typed) => [parse(expected ? typed.trim() : typed) ?? textKey(typed)],
  };
}

function bsonKey(json: Cell): SortKey {
  if (json === null || json === 'null') return nullKey;
  const { text, type } = bsonScalar(json) ?? { text: json, type: bsonType(json) };
  if (type === 'string') return textKey(text);
  return (isNumeric(type) ? numberKey(text) : type === 'date' ? momentKey(text) : undefined) ?? codeKey(text);
}

function documentField(name: string): ColumnValues {
  return {
    name,
    read: (reader) => jsonChildren(reader.read() ?? '').find(([key]) => key === name)?.[1] ?? null,
    text: (json) => plainText(json, { kind: 'document' }),
    key: bsonKey,
    operands: (typed) =>
      [numberKey(typed), momentKey(typed), textKey(typed), codeKey(typed)].filter((key) => key !== undefined),
  };
}

export function columnValues(columns: Column[], key: ColumnKey): ColumnValues {
  if (typeof key === 'string' && columns[0]?.kind === 'document') return documentField(key);
  const column = typeof key === 'number' && columns[key];
  if (!column) throw new CandorError('invalid_argument', `The result has no column ${key}.`);
  return tableColumn(column, key);
}
