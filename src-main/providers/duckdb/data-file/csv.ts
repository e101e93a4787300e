import { createWriteStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import type { Cell } from '#shared/result.ts';
import { select } from '../connection.ts';
import { type CsvLayout, findLayout } from './csv-layout.ts';
import { type CsvRecord, CsvSplitter, isFilled } from './csv-records.ts';
import {
  badFile,
  columnNames,
  counted,
  lineSizeOptions,
  literal,
  pathLiteral,
  scratchFile,
  type Source,
  type SourceContext,
  textColumns,
} from './source.ts';
import { scanRecords } from './text-records.ts';

const totalsLabel = /^\W*((grand )?totals?|sum(me)?|gesamt|totaal|totale)\W*$/i;

/** In a file of one column an empty line is a NULL, and elsewhere a row with no value is no row. */
function isEmpty({ fields }: CsvRecord, { names, alwaysQuoted }: CsvLayout): boolean {
  if (names.length === 1) return false;
  return fields.length === 1
    ? !isFilled(fields[0])
    : fields.every((field) => field === null || (alwaysQuoted && !field));
}

/** The records below the header. The first that does not fit the table is an error. */
async function* dataRecords(file: SourceContext, layout: CsvLayout): AsyncGenerator<CsvRecord[]> {
  const splitter = new CsvSplitter(layout.delimiter);
  const width = layout.names.length;
  const firstLine = layout.firstLine + (layout.header ? 1 : 0);
  for await (const scanned of scanRecords(file, splitter.take, () => splitter.line)) {
    const records = scanned.filter((record) => record.line >= firstLine && !isEmpty(record, layout));
    for (const { line, fields, problem } of records) {
      if (problem) throw badFile(file.path, `Line ${line} ${problem}.`, 'Write a quote inside a quoted value as "".');
      if (fields.length < width || fields.slice(width).some(isFilled)) {
        const hint = 'Mend the line. A value that holds the separator needs quotes around it.';
        throw badFile(
          file.path,
          `Line ${line} has ${counted(fields.length, 'value')}, but the table has ${counted(width, 'column')}.`,
          hint,
        );
      }
    }
    yield records;
  }
}

/** Close enough to recognise a sum, whichever mark is the decimal one. */
const roughNumber = (field: Cell | undefined) =>
  Number((field ?? '').replaceAll(/[^\d.,-]|[.,](?=.*[.,])/g, '').replace(',', '.'));

function isTotals({ fields }: CsvRecord, sums: number[]): boolean {
  const addsUp = (sum: number, column: number) => sum !== 0 && Math.abs(roughNumber(fields[column]) / sum - 1) < 1e-6;
  return totalsLabel.test(fields.find(isFilled) ?? '') && sums.some(addsUp);
}

async function mayEndInTotals({ path }: SourceContext, { delimiter }: CsvLayout): Promise<boolean> {
  await using file = await open(path);
  const { size } = await file.stat();
  const { buffer, bytesRead } = await file.read({ position: Math.max(size - 16_384, 0) });
  const lines = buffer.toString('utf8', 0, bytesRead).split(/[\r\n]/);
  const lastLine = lines.findLast((line) => /\w/.test(line)) ?? '';
  return totalsLabel.test(lastLine.split(delimiter).find((field) => /\w/.test(field)) ?? '');
}

function reader(path: string, layout: CsvLayout, options: string): string {
  const columns = textColumns(layout.names.map((_, index) => `c${index}`));
  return `read_csv(${pathLiteral(path)}, auto_detect = false, columns = ${columns}, quote = '"', escape = '"',
    allow_quoted_nulls = ${layout.alwaysQuoted}, hive_partitioning = false, ${options})`;
}

/** Writes the table alone as plain UTF-8 CSV, for a file that DuckDB cannot take as it is. */
async function tidyCopy(file: SourceContext, layout: CsvLayout, notes: string[]): Promise<string> {
  const path = scratchFile(file.scratch, 'csv');
  const sums = layout.names.map(() => 0);
  let longest = 0;
  function toLine({ fields }: CsvRecord): string {
    const quoted = sums.map((_, column) => {
      const field = fields[column] ?? null;
      sums[column]! += roughNumber(field);
      return field === null ? '' : `"${field.replaceAll('"', '""')}"`;
    });
    const line = `${quoted.join(',')}\n`;
    longest = Math.max(longest, Buffer.byteLength(line));
    return line;
  }
  async function* lines() {
    let held: CsvRecord[] = [];
    for await (const records of dataRecords(file, layout)) {
      const ready = held.concat(records);
      held = ready.splice(-1);
      yield ready.map(toLine).join('');
    }
    for (const last of held) {
      if (isTotals(last, sums)) notes.push(`Line ${last.line} holds the totals of the rows above, and was skipped.`);
      else yield toLine(last);
    }
  }
  await pipeline(lines, createWriteStream(path));
  return reader(path, layout, `delim = ',', new_line = '\\n', header = false${lineSizeOptions(longest)}`);
}

/** Reads every line once, which is also what finds a bad one. */
async function survey({ connection }: SourceContext, from: string, { names }: CsvLayout) {
  const columns = names.map((_, index) => `c${index}`);
  const empty = names.length === 1 ? 'false' : `coalesce(${columns.join(', ')}) IS NULL`;
  const [found] = await select<{ total: bigint; empty: bigint; filled: bigint[] }>(
    connection,
    `SELECT count(*) AS total, count(*) FILTER (${empty}) AS empty,
       [${columns.map((column) => `count(${column})`).join(', ')}] AS filled FROM ${from}`,
  );
  return {
    from: found!.empty > 0 ? `${from} WHERE NOT (${empty})` : from,
    rowCount: Number(found!.total - found!.empty),
    filled: found!.filled,
  };
}

export async function openCsv(file: SourceContext): Promise<Source> {
  const layout = await findLayout(file);
  const { delimiter, header, firstLine } = layout;
  const notes = layout.titled ? [`The table begins on line ${firstLine}. What stands above it was skipped.`] : [];
  if (!header && file.header === undefined)
    notes.push(`Line ${firstLine} holds values, not names, so the columns are numbered.`);

  const plain = firstLine === 1 && !file.encoding && !(await mayEndInTotals(file, layout));
  const asItIs = reader(file.path, layout, `delim = ${literal(delimiter)}, header = ${header}`);
  const direct = plain ? await survey(file, asItIs, layout).catch(() => file.signal.throwIfAborted()) : undefined;
  const { from, rowCount, filled } = direct ?? (await survey(file, await tidyCopy(file, layout, notes), layout));

  const width = layout.names.findLastIndex((name, index) => name !== '' || filled[index]! > 0) + 1;
  const names = columnNames(layout.names.slice(0, width));
  const unspaced = (column: string) => `nullif(if(${column}[1] = ' ', ${column}[2:], ${column}), '')`;
  return {
    from,
    rowCount,
    notes,
    header,
    mayGroupByPoints: delimiter === ';',
    columns: names.map((name, index) => ({
      name,
      text: layout.spaced && index > 0 ? unspaced(`c${index}`) : `c${index}`,
    })),
    async place(row) {
      let before = 0;
      for await (const records of dataRecords(file, layout)) {
        if (row < before + records.length) return `Line ${records[row - before]!.line}`;
        before += records.length;
      }
      return `Row ${row + 1}`;
    },
  };
}
