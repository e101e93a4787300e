import type { Cell } from '#shared/result.ts';
import { type CsvRecord, CsvSplitter, isFilled } from './csv-records.ts';
import { badFile, checkWidth, type SourceContext } from './source.ts';
import { readHead } from './text-records.ts';

/** Where the table is in a CSV file, as its first rows show. */
export interface CsvLayout {
  delimiter: string;
  /** The table's first line, which is its header if it has one. */
  firstLine: number;
  /** Lines above the table hold text. */
  titled: boolean;
  header: boolean;
  /** Empty where the file gives none. */
  names: string[];
  /** A space follows each delimiter. */
  spaced: boolean;
  /** The writer quotes everything, so `""` is its only way to leave a value out. */
  alwaysQuoted: boolean;
}

const sampleRecords = 200;

const filledCount = ({ fields }: CsvRecord) => fields.filter(isFilled).length;
const extent = ({ fields }: CsvRecord) => fields.findLastIndex(isFilled) + 1;
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

function shapeOf(field: Cell | undefined): 'number' | 'date' | 'text' | undefined {
  if (!isFilled(field)) return undefined;
  if (/^\s*\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}\b/.test(field)) return 'date';
  return /^\s*-?\d[\d.,]*\s*$/.test(field) ? 'number' : 'text';
}

/** The first record that spans the table. A title, export details and a row of group names do not. */
function findTop(records: CsvRecord[]): number {
  const width = median(records.map(extent));
  const spans = (record: CsvRecord) => {
    const isTitle = filledCount(record) === 1 && isFilled(record.fields[0]) && width > 1;
    return !isTitle && record.fields.length >= width && filledCount(record) * 2 >= width + (width > 2 ? 1 : 0);
  };
  const top = Math.max(records.findIndex(spans), 0);
  // Details such as "Exported,2024-05-01" can be as wide as a narrow table, but then an empty line ends them.
  const gap = records.findIndex((record, at) => at > top && record.line > records[at - 1]!.line + 1);
  const isDetail = ({ fields }: CsvRecord) => /^#|:\s*$/.test(fields[0] ?? '');
  return gap > 0 && records.slice(top, gap).every(isDetail) ? gap : top;
}

/** A first row is data only if it has numbers or dates where the rows below do, and no name above such a column. */
function isHeader([first, ...rest]: CsvRecord[]): boolean {
  let typed = false;
  for (const [column, field] of first!.fields.entries()) {
    const below = rest.map(({ fields }) => shapeOf(fields[column])).filter(Boolean);
    const shape = shapeOf(field);
    if (!shape || below.length === 0) continue;
    if (below.filter((other) => other === shape).length * 2 < below.length) return true;
    typed ||= shape !== 'text' && !/^(19|20)\d\d$/.test(field!);
  }
  return !typed;
}

/** How well a delimiter explains the text: the share of rows as wide as the top one, and then that width. */
function fit(records: CsvRecord[]): [share: number, width: number] {
  const top = findTop(records);
  const rows = records.slice(top);
  const width = rows[0]?.fields.length ?? 0;
  const fitting = rows.filter((row) => !row.problem && row.fields.length >= width && extent(row) <= width).length;
  // A few lines at the top may be a title, but a delimiter that also explains them is the likelier one.
  return [width < 2 ? 0 : (fitting + rows.length) / (2 * rows.length + top), width];
}

/** Under one name, values that hold a delimiter are one column. Under a title they have a header, and often a gap. */
function isOneColumn(records: CsvRecord[], usualDelimiter: boolean): boolean {
  if (records[0]?.fields.length !== 1) return false;
  const rows = records.slice(findTop(records));
  const gap = rows[0]!.line > records[0].line + 1;
  const namesValues = rows[1]?.fields.some((field, at) => shapeOf(field) !== shapeOf(rows[0]!.fields[at])) ?? false;
  return rows.length < 2 || !isHeader(rows) || !(gap || usualDelimiter || namesValues);
}

/** In order of likelihood. Under one name, nothing but numbers with decimal commas is one column. */
function usualDelimiters(path: string, text: string): string[] {
  const [name = '', ...values] = text.split(/\r\n?|\n/, sampleRecords).slice(0, -1);
  if (!name.includes(',') && values.length > 0 && values.every((value) => /^(-?\d[\d.]*(,\d+)?)?$/.test(value)))
    return [';', '\t', '|'];
  return /\.tsv(\.gz)?$/i.test(path) ? ['\t', ',', ';', '|'] : [',', ';', '\t', '|'];
}

export async function findLayout(file: SourceContext): Promise<CsvLayout> {
  const { text, whole } = await readHead(file);
  if (text.startsWith('```')) throw badFile(file.path, 'Line 1 is a Markdown code fence.', 'Remove the ``` lines.');
  if (/^[^\0]?(\0[^\0]){4}|^PK\x03\x04/.test(text)) {
    throw badFile(file.path, 'It is not UTF-8 text.', 'Save it as CSV in UTF-8, or import it and name its encoding.');
  }
  const declared = /^"?sep=([,;|\t])"?[\r\n]/i.exec(text)?.[1];
  const usual = usualDelimiters(file.path, text);
  const splits = (declared ? [declared] : usual).map((delimiter) => {
    const all = new CsvSplitter(delimiter).take(text, whole).records.slice(declared ? 1 : 0, sampleRecords);
    const records = all.filter((record) => filledCount(record) > 0);
    const [share, width] = fit(records);
    return { delimiter, records, width, share: isOneColumn(records, delimiter === usual[0]) ? 0 : share };
  });
  const best = splits.reduce((a, b) =>
    b.share > a.share || (b.share > 0 && b.share === a.share && b.width > a.width) ? b : a,
  );
  if (best.records.length === 0)
    throw badFile(file.path, whole ? 'The file has no values.' : 'Its first line does not end.');

  const top = best.share === 0 && best.records[0]!.fields.length === 1 ? 0 : findTop(best.records);
  const rows = best.records.slice(top);
  const first = rows[0]!;
  const header = file.header ?? isHeader(rows);
  if (top > 0 && !header && file.header === undefined && first.line === best.records[top - 1]!.line + 1) {
    const above = best.records[top - 1]!;
    throw badFile(
      file.path,
      `Line ${first.line} has ${first.fields.length} values, but line ${above.line} names ${extent(above)}.`,
      'Give every column a name.',
    );
  }
  checkWidth(first.fields.length);
  return {
    delimiter: best.delimiter,
    firstLine: first.line,
    titled: top > 0,
    header,
    names: first.fields.map((field) => (header ? (field ?? '').trim() : '')),
    spaced: first.fields.length > 1 && first.fields.slice(1).every((field) => field?.startsWith(' ')),
    alwaysQuoted: header && first.fields.length > 1 && rows.every(({ quoted }) => quoted),
  };
}
