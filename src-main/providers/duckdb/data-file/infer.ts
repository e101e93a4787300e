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
  /** Some value is empty, or has spaces around it. */
  padded: boolean;
  /** Some value is not written as engines write it. */
  reworded: boolean;
}

type Measured = Omit<Fit, 'spelling'> & { misfit: string | null };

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

const valueIfFit = (spelling: Spelling, text: string) =>
  `if(regexp_full_match(${text}, ${literal(spelling.pattern)}), ${spelling.value(text)}, NULL)`;

function candidatesFor({ allowed }: SourceColumn, asked: ValueType | undefined, choices: FileChoices): Spelling[] {
  return spellings.filter(({ type, assumes = {}, onRequest }) => {
    const { dates = choices.dates, decimal = choices.decimal } = assumes;
    if ((choices.dates ?? dates) !== dates || (choices.decimal ?? decimal) !== decimal) return false;
    return asked ? type === asked : !onRequest && (allowed?.includes(type) ?? true);
  });
}

/** SQL for a `Measured`, from the column as it is written, trimmed and read. */
function measure({ type }: Spelling, [written, text, value]: string[]): string {
  const point = `strpos(${value}, '.')`;
  const digits = `if(${point} > 0, ${point} - 1, strlen(${value})) - starts_with(${value}, '-')::INTEGER`;
  const fitsBigint = type === 'integer' ? `TRY_CAST(${value} AS BIGINT) IS NOT NULL` : 'false';
  const whole =
    type === 'integer' || type === 'decimal' ? `max(if(${digits} = 19 AND ${fitsBigint}, 18, ${digits}))` : '0';
  const seconds = type.startsWith('time')
    ? `max(if(${point} > 0, strlen(rtrim(regexp_extract(${value}, '\\.(\\d+)', 1), '0')), 0))`
    : '0';
  const fraction = type === 'decimal' ? `max(if(${point} > 0, strlen(${value}) - ${point}, 0))` : seconds;
  return `{ misfit: any_value(if(${value} IS NULL, ${text}, NULL)),
    whole: coalesce(${whole}, 0)::INTEGER, fraction: coalesce(${fraction}, 0)::INTEGER,
    padded: bool_or(${text} IS DISTINCT FROM ${written}), reworded: bool_or(${value} IS DISTINCT FROM ${written}) }`;
}

/**
 * Tries each column's first candidate on the whole file in one scan. A value that does not fit also rules out the
 * other spellings that it does not match, so one or two scans settle most files.
 */
async function tryCandidates(connection: DuckDBConnection, source: Source, trials: Trial[]): Promise<void> {
  // DuckDB computes an expression again wherever a CASE repeats it, so each step is a query of its own.
  const steps: ((trial: Trial, at: number) => string)[] = [
    ({ column }, at) => `${column.text} AS w${at}`,
    (_, at) => `w${at}, trim(w${at}) AS t${at}`,
    (_, at) => `w${at}, nullif(t${at}, '') AS t${at}`,
    ({ candidates }, at) => `w${at}, t${at}, ${valueIfFit(candidates[0]!, `t${at}`)} AS v${at}`,
    ({ candidates }, at) => `${measure(candidates[0]!, [`w${at}`, `t${at}`, `v${at}`])} AS m${at}`,
  ];
  const query = steps.reduce((from, step) => `(SELECT ${trials.map(step).join(', ')} FROM ${from})`, source.from);
  const [found] = await select<Record<string, Measured>>(connection, query);
  for (const [index, trial] of trials.entries()) {
    const { misfit: value, ...measured } = found![`m${index}`]!;
    const spelling = trial.candidates.shift()!;
    if (value !== null) {
      trial.candidates = trial.candidates.filter((other) => matches(other, value));
      continue;
    }
    trial.fits.push({ spelling, ...measured });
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
  if (!nearest) return undefined;
  const condition = `v IS NOT NULL AND ${valueIfFit(nearest, 'v')} IS NULL`;
  return (await firstRowWhere(connection, source, column, condition))?.where;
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
