import type { FileChoices, ValueType } from '#shared/data-file.ts';

/** One way in which a type's values are written. A column is read in one spelling throughout, or is text. */
export interface Spelling {
  type: ValueType;
  /** Matches a whole value, in the syntax that JavaScript and RE2 share. */
  pattern: string;
  /** SQL that gives a matching value as engines write it, or NULL if it is not a real one. */
  value(text: string): string;
  /** The convention that this spelling assumes. */
  assumes?: Pick<FileChoices, 'dates' | 'decimal'>;
  /** It loses or guesses something, so it is used only if the person names the type. */
  onRequest?: boolean;
}

const asWritten = (text: string) => text;
const through = (type: string, text: string) => `CAST(TRY_CAST(${text} AS ${type}) AS VARCHAR)`;
const digitsIn = (text: string) => `length(trim(regexp_replace(${text}, '[eE].*|\\D', '', 'g'), '0'))`;

/** With no leading zero and no plus sign, which mark a postal code or a telephone number. */
const whole = String.raw`(0|[1-9]\d*)`;
const minus = '[-\u2212]';
const spaces = ' \u00a0\u202f\u2009';

function numberSpellings(decimal: 'point' | 'comma'): Spelling[] {
  const [mark, group] = decimal === 'point' ? ['.', ','] : [',', '.'];
  const separators = `${group}'\u2019${spaces}`;
  const grouped = `[1-9]\\d{0,2}([${separators}]\\d{3})+`;
  const integer = `${minus}?(${whole}|${grouped})`;
  /** Only a double has a `-0`. */
  const exact = `(0|${minus}?([1-9]\\d*|${grouped}))`;
  /** Accounts write a loss as `(5.75)` or `5.75-`. Without a fraction, that could as well be a footnote or a range. */
  const amount = String.raw`(${whole}|${grouped})[${mark}]\d{1,9}`;
  const signFirst = (text: string) => String.raw`regexp_replace(${text}, '^\((.*)\)$|^(.*)-$', '-\1\2')`;
  // Most numbers need no more than their mark changed, which is several times as fast as `translate`.
  const isBare = (text: string) => `regexp_full_match(${text}, '-?\\d+([${mark}]\\d+)?')`;
  const bare = (text: string) => (decimal === 'point' ? text : `replace(${text}, ',', '.')`);
  const plain = (text: string) =>
    `if(${isBare(text)}, ${bare(text)}, translate(${signFirst(text)}, '\u2212${mark}${separators.replace("'", "''")}', '-.'))`;
  const assumes = { decimal };
  const exponent = String.raw`[-+]?\d+([${mark}]\d*[eE][-+]?|[eE][-+])\d{1,3}`;
  /** A double is chosen only if it keeps every digit. */
  const exactDouble = (text: string) => {
    const number = plain(text);
    return `CASE WHEN ${isBare(text)} AND (strlen(${text}) <= 15 OR ${through('DOUBLE', bare(text))} = ${bare(text)})
        THEN ${bare(text)}
      WHEN NOT regexp_matches(${number}, '\\d') THEN ${through('DOUBLE', number)}
      WHEN isfinite(TRY_CAST(${number} AS DOUBLE)) AND (TRY_CAST(${number} AS DOUBLE) <> 0 OR ${digitsIn(number)} = 0)
        AND (${digitsIn(number)} <= 15 OR upper(${through('DOUBLE', number)}) = upper(${number})) THEN ${number} END`;
  };
  const real = String.raw`${integer}([${mark}]\d+)?|-?[${mark}]\d+|${exponent}|-?([nN]a[nN]|[iI]nf|Infinity)`;
  return [
    { type: 'integer', pattern: exact, value: plain, assumes },
    {
      type: 'decimal',
      pattern: String.raw`${exact}([${mark}]\d{1,9})?|${minus}?0?[${mark}]\d{1,9}|\(${amount}\)|${amount}-`,
      value: plain,
      assumes,
    },
    { type: 'double', pattern: real, value: exactDouble, assumes },
    { type: 'decimal', pattern: String.raw`${exact}([${mark}]\d+)?|${minus}0[${mark}]\d+`, value: plain, assumes },
    {
      type: 'integer',
      pattern: String.raw`[-+]?\d+([${mark}]0*)?`,
      value: (text) => through('BIGNUM', `split_part(${text}, '${mark}', 1)`),
      assumes,
      onRequest: true,
    },
    {
      type: 'decimal',
      pattern: String.raw`[-+]?\d+([${mark}]\d+)?`,
      value: (text) => `regexp_replace(${plain(text)}, '^\\+?(-?)0*(\\d)', '\\1\\2')`,
      assumes,
      onRequest: true,
    },
    {
      type: 'double',
      pattern: String.raw`${real}|-?infinity|[-+]?\d*[${mark}]?\d+([eE]\d+)?`,
      value: (text) => through('DOUBLE', plain(text)),
      assumes,
      onRequest: true,
    },
  ];
}

const clock = String.raw`\d{1,2}:\d\d(:\d\d(\.\d{1,6}0{0,3})?)?`;
const isoDate = String.raw`\d{4}(-\d\d?-\d\d?|/\d\d?/\d\d?)`;
const monthName = '[A-Za-z]{3,9}';

/** A date, alone or with a time of day, in formats that DuckDB's casts do not know. */
function dateSpellings(pattern: string, formats: string[], rest: Partial<Spelling> = {}): Spelling[] {
  const parsed = (text: string, times: string[]) =>
    `try_strptime(translate(${text}, '/.,', '--'), [${formats.flatMap((format) => times.map((time) => `'${format}${time}'`)).join(', ')}])`;
  const times = ['', ' %H:%M', ' %H:%M:%S', ' %I:%M %p', ' %I:%M:%S %p'];
  return [
    { type: 'date', pattern, value: (text) => through('DATE', parsed(text, [''])), ...rest },
    {
      type: 'timestamp',
      pattern: String.raw`(${pattern})(,? \d\d?:\d\d(:\d\d)?( [AaPp][Mm])?)?`,
      value: (text) => through('TIMESTAMP', parsed(text, times)),
      ...rest,
    },
  ];
}

const numericDate = (separators: string, year: number) =>
  String.raw`\d\d?[${separators}]\d\d?[${separators}]\d{${year}}`;

/** In order of preference. */
export const spellings: Spelling[] = [
  { type: 'integer', pattern: String.raw`0|-?[1-9]\d*`, value: asWritten },
  ...numberSpellings('point'),
  ...numberSpellings('comma'),
  { type: 'boolean', pattern: 'true|false|True|False|TRUE|FALSE', value: (text) => `lower(${text})` },
  { type: 'boolean', pattern: '[A-Za-z]{1,5}|[01]', value: (text) => through('BOOLEAN', text), onRequest: true },
  { type: 'date', pattern: isoDate, value: (text) => through('DATE', text) },
  { type: 'time', pattern: String.raw`\d\d:\d\d:\d\d(\.\d{1,6})?`, value: (text) => through('TIME', text) },
  { type: 'time', pattern: clock, value: (text) => through('TIME', text), onRequest: true },
  { type: 'timestamp', pattern: `${isoDate}([ T]${clock})?`, value: (text) => through('TIMESTAMP', text) },
  {
    type: 'timestamptz',
    pattern: String.raw`${isoDate}[ T]${clock}(Z| UTC|[-+]\d\d(:?\d\d){0,2})`,
    value: (text) => through('TIMESTAMPTZ', text),
  },
  // Dates with points are always written day first.
  ...dateSpellings(numericDate('.', 4), ['%d-%m-%Y']),
  ...dateSpellings(numericDate('-/', 4), ['%d-%m-%Y'], { assumes: { dates: 'dmy' } }),
  ...dateSpellings(numericDate('-/', 4), ['%m-%d-%Y'], { assumes: { dates: 'mdy' } }),
  ...dateSpellings(String.raw`\d\d?[- ]${monthName}[- ]\d{4}|${monthName} \d\d?,? \d{4}`, [
    '%d %b %Y',
    '%d-%b-%Y',
    '%d %B %Y',
    '%b %d %Y',
    '%B %d %Y',
  ]),
  ...dateSpellings(numericDate('-/.', 2), ['%d-%m-%y'], { assumes: { dates: 'dmy' }, onRequest: true }),
  ...dateSpellings(numericDate('-/.', 2), ['%m-%d-%y'], { assumes: { dates: 'mdy' }, onRequest: true }),
  {
    type: 'json',
    pattern: String.raw`[\s\S]*`,
    value: (text) => `if(json_valid(${text}), ${text}, NULL)`,
    onRequest: true,
  },
];
