import type { RowFilter } from '#shared/arrangement.ts';
import { CandorError } from '#shared/errors.ts';
import { displayValue } from '#shared/mongo/display.ts';
import type { Column } from '#shared/result.ts';
import type { CellReader } from '../../providers/row-batch.ts';
import { type ColumnValues, columnValues } from './column-values.ts';
import { compareKeys, ranks, type SortKey } from './sort-key.ts';

/** `reader` is at the start of a row that ends at `end`. */
export type RowTest = (reader: CellReader, end: number) => boolean;

const orderTests = {
  '=': (order: number) => order === 0,
  '!=': (order: number) => order !== 0,
  '<': (order: number) => order < 0,
  '<=': (order: number) => order <= 0,
  '>': (order: number) => order > 0,
  '>=': (order: number) => order >= 0,
};

/** Infinities and NaN compare with numbers. */
const familyOf = ({ rank }: SortKey) => (rank <= ranks.nan ? ranks.number : rank);

/** NaN if nothing typed is of the value's kind. A time typed without a zone is read in the zone that the cell shows. */
function orderAgainst(operands: SortKey[], key: SortKey): number {
  const operand = operands.find((candidate) => familyOf(candidate) === familyOf(key));
  if (!operand) return Number.NaN;
  const local = key.offset && operand.offset === undefined;
  return compareKeys(local ? { ...key, rough: key.rough + (key.offset ?? 0) } : key, operand);
}

function comparison(values: ColumnValues, operator: keyof typeof orderTests, typed: string): RowTest {
  const operands = values.operands(typed);
  // SQLite lets any column hold text, which can still be looked for.
  if (values.expected && operands[0]?.rank === ranks.text && operator !== '=' && operator !== '!=') {
    throw new CandorError('invalid_argument', `“${typed}” cannot be compared with ${values.name}.`, {
      hint: `Type ${values.expected}.`,
    });
  }
  const holds = orderTests[operator];
  return (reader) => {
    const key = values.key(values.read(reader));
    return key.rank !== ranks.null && holds(orderAgainst(operands, key));
  };
}

function holdsText(value: unknown, matches: (text: string) => boolean): boolean {
  const { text, type } = displayValue(value);
  if (type !== 'object' && type !== 'array') return type !== 'null' && matches(text);
  return Object.values(value as object).some((child) => holdsText(child, matches));
}

function search(columns: Column[], matches: (text: string) => boolean): RowTest {
  if (columns[0]?.kind === 'document') return (reader) => holdsText(JSON.parse(reader.read() ?? 'null'), matches);
  // Most rows are ruled out in one look at all their bytes, before any cell is decoded.
  return (reader, end) =>
    matches(reader.buffer.toString('utf8', reader.end, end)) && columns.some(() => matches(reader.read() ?? ''));
}

/** As in SQL, NULL passes no test but `null`. */
export function rowTest(columns: Column[], { column, operator, value }: RowFilter): RowTest {
  const pattern = () => new RegExp(RegExp.escape(value), 'iu');
  if (column === undefined) return search(columns, RegExp.prototype.test.bind(pattern()));
  const values = columnValues(columns, column);
  const textOf = (reader: CellReader) => values.text(values.read(reader));
  if (operator === 'null' || operator === 'not-null')
    return (reader) => (textOf(reader) === null) === (operator === 'null');
  if (operator !== 'contains') return comparison(values, operator, value);
  const wanted = pattern();
  return (reader) => {
    const text = textOf(reader);
    return text !== null && wanted.test(text);
  };
}
