import { statSync } from 'node:fs';
import {
  dataFormatOf,
  type DataFormat,
  type FileChoices,
  type FileColumn,
  type FileQuestion,
  type ValueType,
} from '#shared/data-file.ts';
import { closestName } from '#shared/closest.ts';
import { CandorError } from '#shared/errors.ts';
import { openCsv } from './csv.ts';
import { findMisfit, findQuestion, type Fit, infer, type Inference, trimmed } from './infer.ts';
import { openJson } from './json.ts';
import { openParquet } from './parquet.ts';
import { badFile, type Source, type SourceColumn, type SourceContext } from './source.ts';

export interface TypedColumn extends FileColumn {
  /** SQL for the value as text that any engine reads as `type`. */
  text: string;
  /** SQL for the value in the type that the file declares. */
  value?: string;
}

export interface Reading {
  columns: TypedColumn[];
  questions: FileQuestion[];
  notes: string[];
}

export interface ReadingChoices extends FileChoices {
  /** Dates and times in ISO 8601 are passed on as they are written, for an engine that stores them as text. */
  keepIso?: boolean;
}

const openers = { csv: openCsv, json: openJson, parquet: openParquet };
/** Each note costs a scan of the file. */
const notesGiven = 5;

const nouns: Record<ValueType, string> = {
  text: 'text',
  integer: 'a whole number',
  decimal: 'a number',
  double: 'a number',
  boolean: 'true or false',
  date: 'a date',
  time: 'a time of day',
  timestamp: 'a date and time without a zone',
  timestamptz: 'a date and time with a zone',
  json: 'JSON',
  binary: 'binary data',
};

const declaredTypes: [RegExp, ValueType][] = [
  [/\]$|^(STRUCT|MAP|UNION|TUPLE|VARIANT|JSON)/, 'json'],
  [/INT(EGER)?$/, 'integer'],
  [/^DECIMAL/, 'decimal'],
  [/^(FLOAT|DOUBLE)$/, 'double'],
  [/^BOOLEAN$/, 'boolean'],
  [/^DATE$/, 'date'],
  [/^TIME$/, 'time'],
  [/^TIMESTAMP(_S|_MS)?$/, 'timestamp'],
  [/^TIMESTAMP WITH TIME ZONE$/, 'timestamptz'],
  [/^BLOB$/, 'binary'],
];

function asDeclared(
  { name, text }: SourceColumn,
  { type: declared, value }: NonNullable<SourceColumn['declared']>,
): TypedColumn {
  const type = declaredTypes.find(([pattern]) => pattern.test(declared))?.[1] ?? 'text';
  const [, width = declared === 'UBIGINT' ? 20 : 18, scale = type.startsWith('time') ? 6 : 0] =
    /^DECIMAL\((\d+),(\d+)\)$/.exec(declared) ?? [];
  const portable = { json: `CAST(to_json(${value}) AS VARCHAR)`, binary: `hex(${value})` };
  const digits = { whole: Number(width) - Number(scale), fraction: Number(scale) };
  return {
    name,
    type,
    declared,
    value,
    ...digits,
    text: declared !== 'JSON' && (type === 'json' || type === 'binary') ? portable[type] : text,
  };
}

const asText = ({ name, text }: SourceColumn): TypedColumn => ({ name, type: 'text', whole: 0, fraction: 0, text });

function asFit(column: SourceColumn, fit: Fit, { keepIso }: ReadingChoices): TypedColumn {
  const { spelling, whole, fraction, padded, reworded } = fit;
  const unpadded = spelling.type === 'json' ? `nullif(${column.text}, '')` : trimmed(column);
  const written = padded ? unpadded : column.text;
  const value = reworded ? spelling.value(written) : written;
  const keep = keepIso && spelling.type.startsWith('timestamp');
  const text = keep ? `if(${written} LIKE '____-__-__%', ${written}, ${value})` : value;
  return { name: column.name, type: spelling.type, whole, fraction, text };
}

/** The column's type, where the format or the person leaves nothing to work out. */
function withoutInference(column: SourceColumn, asked: ValueType | undefined): TypedColumn | undefined {
  const declared = column.declared && asDeclared(column, column.declared);
  if (declared && (asked ?? declared.type) === declared.type) return declared;
  if (asked === 'text') return asText(column);
  if (column.json && (asked ?? column.allowed?.[0]) === 'json')
    return { ...asText(column), type: 'json', text: column.json };
  return undefined;
}

/** A file keeps to one convention, so a column that can be read in one way only speaks for the others. */
function settleByNeighbours(inferences: Inference[]): void {
  const shown = new Set(
    inferences.flatMap(({ fits }) => (fits.length === 1 ? Object.values(fits[0]!.spelling.assumes ?? {}) : [])),
  );
  for (const inference of inferences) {
    const supported = inference.fits.filter(({ spelling }) =>
      Object.values(spelling.assumes ?? {}).some((it) => shown.has(it)),
    );
    if (supported.length === 1) inference.fits = supported;
  }
}

/** A CSV, JSON or Parquet file, read by DuckDB. */
export class DataFile {
  readonly format: DataFormat;
  readonly source: Source;
  readonly #context: SourceContext;

  private constructor(format: DataFormat, source: Source, context: SourceContext) {
    this.format = format;
    this.source = source;
    this.#context = context;
  }

  static async open(context: SourceContext): Promise<DataFile> {
    const { path, connection } = context;
    if (!statSync(path, { throwIfNoEntry: false })?.isFile())
      throw new CandorError('invalid_argument', `There is no file at ${path}.`);
    const format = dataFormatOf(path);
    if (!format) {
      throw badFile(
        path,
        'Candor does not read this kind of file.',
        'Its name must end in .csv, .tsv, .json, .jsonl, .ndjson or .parquet.',
      );
    }
    await connection.run(`SET SESSION TimeZone = 'UTC'`);
    return new DataFile(format, await openers[format](context), context);
  }

  /** Gives each column a type that every one of its values has. */
  async read(choices: ReadingChoices): Promise<Reading> {
    const { source } = this;
    const { connection, path } = this.#context;
    const asked = this.#byColumn(choices.types);
    const typed = new Map(source.columns.map((column) => [column, withoutInference(column, asked.get(column))]));
    const open = source.columns
      .filter((column) => !typed.get(column))
      .map((column) => ({ column, asked: asked.get(column) }));
    const inferences = await infer(connection, source, open, choices);
    settleByNeighbours(inferences);

    const questions = new Map<string, FileQuestion>();
    let explained = 0;
    for (const inference of inferences) {
      const { column, fits, nearest, asked: demand } = inference;
      const question = fits.length > 1 ? await findQuestion(connection, source, inference) : undefined;
      if (question) {
        if (!questions.has(question.choice)) questions.set(question.choice, question);
      } else if (fits[0]) {
        typed.set(column, asFit(column, fits[0], choices));
      } else if (demand) {
        const where = (await findMisfit(connection, source, inference)) ?? `${column.name} has a value`;
        throw badFile(path, `${where}, which is not ${nouns[demand]}.`, 'Mend the value, or read the column as text.');
      } else if (nearest && explained++ < notesGiven) {
        const where = await findMisfit(connection, source, inference);
        if (where) typed.set(column, { ...asText(column), note: `${where}, so that column is text.` });
      }
    }
    const columns = source.columns.map((column) => typed.get(column) ?? asText(column));
    return { columns, questions: [...questions.values()], notes: source.notes };
  }

  #byColumn(types: FileChoices['types'] = []): Map<SourceColumn, ValueType> {
    const columns = new Map(this.source.columns.map((column) => [column.name, column]));
    return new Map(
      types.map(({ column: name, type }) => {
        const column = columns.get(name);
        if (column) return [column, type];
        const closest = closestName(name, columns.keys());
        throw badFile(this.#context.path, `There is no column ${name}.`, closest && `The closest is ${closest}.`);
      }),
    );
  }
}
