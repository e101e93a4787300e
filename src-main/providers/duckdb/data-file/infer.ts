import type { DuckDBConnection } from '@duckdb/node-api';
import type { FileChoices, FileQuestion, ValueType } from '#shared/data-file.ts';
import { select } from '../connection.ts';
import { excerpt, literal, type Source, type SourceColumn } from './source.ts';
import { type Spelling, spellings } from './spellings.ts';

/** A spelling that every value of a column fits. */
export interface Fit {
  spelling: Spelling;
  whole: number;
  fraction: number;
}

export interface Inference {
  column: SourceColumn;
  /** The type that the person asked for. */
  asked?: ValueType;
  /** The best fit under each convention. There are two only where the column is ambiguous. */
  fits: Fit[];
  /** The spelling that most of the first values have, though some value does not. */
  nearest?: Spelling;
}

interface Trial extends Inference {
  candidates: Spelling[];
}

const sampleRows = 1000;
const expressions = new Map(spellings.map((spelling) => [spelling, new RegExp(`^(${spelling.pattern})$`)]));
const matches = (spelling: Spelling, value: string) => expressions.get(spelling)!.test(value);
const conventionOf = ({ assumes }: Spelling) => assumes?.dates ?? assumes?.decimal;

/** Spaces around a number or a date mean nothing, and an empty one is NULL. */
export const trimmed = ({ text }: SourceColumn) => `nullif(trim(${text}), '')`;

const misfit = (spelling: Spelling, text: string) =>
  `${text} IS NOT NULL AND CASE WHEN regexp_full_match(${text}, ${literal(spelling.pattern)})
     THEN ${spelling.value(text)} IS NULL ELSE true END`;

function candidatesFor({ allowed }: SourceColumn, asked: ValueType | undefined, choices: FileChoices): Spelling[] {
  return spellings.filter(({ type, assumes = {}, onRequest }) => {
    const { dates = choices.dates, decimal = choices.decimal } = assumes;
    if ((choices.dates ?? dates) !== dates || (choices.decimal ?? decimal) !== decimal) return false;
    return asked ? type === asked : !onRequest && (allowed?.includes(type) ?? true);
  });
}

function measure(spelling: Spelling, text: string): string {
  const value = spelling.value(text);
  const sized = spelling.type === 'integer' || spelling.type === 'decimal';
  const digits = `strlen(ltrim(split_part(${value}, '.', 1), '-'))`;
  const fitsBigint = spelling.type === 'integer' ? `TRY_CAST(${value} AS BIGINT) IS NOT NULL` : 'false';
  const whole = sized ? `max(if(${digits} = 19 AND ${fitsBigint}, 18, ${digits}))` : '0';
  const seconds = spelling.type.startsWith('time')
    ? `max(strlen(rtrim(regexp_extract(${text}, ':\\d\\d\\.(\\d+)', 1), '0')))`
    : '0';
  const fraction = spelling.type === 'decimal' ? `max(strlen(split_part(${value}, '.', 2)))` : seconds;
  return `{ misfit: any_value(if(${misfit(spelling, text)}, ${text}, NULL)), whole: ${whole}::INTEGER, fraction: ${fraction}::INTEGER }`;
}

/**
 * Tries each column's first candidate on the whole file in one scan. A value that does not fit also rules out the
 * other spellings that it does not match, so one or two scans settle most files.
 */
async function tryCandidates(connection: DuckDBConnection, source: Source, trials: Trial[]): Promise<void> {
  const values = trials.map(({ column }, index) => `${trimmed(column)} AS v${index}`);
  const measures = trials.map(({ candidates }, index) => `${measure(candidates[0]!, `v${index}`)} AS m${index}`);
  const [found] = await select<
    Record<string, { misfit: string | null; whole: number | null; fraction: number | null }>
  >(connection, `SELECT ${measures.join(', ')} FROM (SELECT ${values.join(', ')} FROM ${source.from})`);
  for (const [index, trial] of trials.entries()) {
    const { misfit: value, whole, fraction } = found![`m${index}`]!;
    const spelling = trial.candidates.shift()!;
    if (value !== null) {
      trial.candidates = trial.candidates.filter((other) => matches(other, value));
      continue;
    }
    trial.fits.push({ spelling, whole: whole ?? 0, fraction: fraction ?? 0 });
    // Only the opposite convention could still read the column differently. In most of the world 1.234 is no doubt.
    const settled =
      !spelling.assumes ||
      (spelling.assumes.decimal === 'point' && spelling.type !== 'integer' && !source.mayGroupByPoints);
    trial.candidates = settled
      ? []
      : trial.candidates.filter((other) => other.assumes && conventionOf(other) !== conventionOf(spelling));
  }
}

/** Finds the spellings that hold for every value of each column. */
export async function infer(
  connection: DuckDBConnection,
  source: Source,
  wanted: Pick<Inference, 'column' | 'asked'>[],
  choices: FileChoices,
): Promise<Inference[]> {
  if (wanted.length === 0) return [];
  const firstValues = `SELECT ${wanted.map(({ column }) => trimmed(column)).join(', ')} FROM ${source.from} LIMIT ${sampleRows}`;
  const samples = (await connection.runAndReadAll(firstValues)).getColumns();
  const trials: Trial[] = [];
  for (const [index, { column, asked }] of wanted.entries()) {
    let sample = (samples[index] ?? []).filter((value) => typeof value === 'string');
    if (sample.length === 0 && source.rowCount > sampleRows) {
      const later = `SELECT ${trimmed(column)} AS value FROM ${source.from}`;
      sample = (await select<{ value: string }>(connection, `FROM (${later}) WHERE value IS NOT NULL LIMIT 10`)).map(
        ({ value }) => value,
      );
    }
    const possible = sample.length > 0 || asked ? candidatesFor(column, asked, choices) : [];
    const distinct = [...new Set(sample)];
    const counts = possible.map((spelling) => distinct.filter((value) => matches(spelling, value)).length);
    const most = Math.max(...counts);
    const nearest = asked || most * 2 > distinct.length ? possible[counts.indexOf(most)] : undefined;
    trials.push({
      column,
      asked,
      nearest,
      fits: [],
      candidates: possible.filter((_, at) => counts[at] === distinct.length),
    });
  }
  for (let open; (open = trials.filter(({ candidates }) => candidates.length > 0)).length > 0;) {
    await tryCandidates(connection, source, open);
  }
  return trials;
}

async function firstRowWhere(
  connection: DuckDBConnection,
  source: Source,
  column: SourceColumn,
  condition: string,
  extra = 'NULL',
) {
  const [found] = await select<{ row: bigint; v: string; extra: string[] }>(
    connection,
    `SELECT row, v, ${extra} AS extra
     FROM (SELECT row_number() OVER () - 1 AS row, ${trimmed(column)} AS v FROM ${source.from}) WHERE ${condition} LIMIT 1`,
  );
  return (
    found && { ...found, where: `${await source.place(Number(found.row))} has ${excerpt(found.v)} in ${column.name}` }
  );
}

/** Such as `Line 7 has "n/a" in amount`. */
export async function findMisfit(
  connection: DuckDBConnection,
  source: Source,
  { column, nearest }: Inference,
): Promise<string | undefined> {
  return nearest && (await firstRowWhere(connection, source, column, misfit(nearest, 'v')))?.where;
}

const monthFormat = new Intl.DateTimeFormat('en-GB', { dateStyle: 'long', timeZone: 'UTC' });

/** The question to ask about a column with two fits, unless they agree on every value. */
export async function findQuestion(
  connection: DuckDBConnection,
  source: Source,
  { column, fits }: Inference,
): Promise<FileQuestion | undefined> {
  const values = fits.map(({ spelling }) => spelling.value('v'));
  const found = await firstRowWhere(connection, source, column, values.join(' <> '), `[${values.join(', ')}]`);
  if (!found) return undefined;
  const choice = fits[0]!.spelling.assumes?.dates ? 'dates' : 'decimal';
  const answers = fits.map(({ spelling }, index) => {
    const value = found.extra[index]!;
    const meaning =
      choice === 'dates'
        ? monthFormat.format(new Date(value.slice(0, 10)))
        : value.includes('.')
          ? `${value}, a fraction`
          : `${value}, a whole number`;
    return { value: conventionOf(spelling)!, meaning };
  });
  return {
    choice,
    answers,
    message: `${found.where}. Is that ${answers.map(({ meaning }) => meaning).join(', or ')}?`,
  };
}
