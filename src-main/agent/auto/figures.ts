import type { Claim } from '#shared/agent-events.ts';
import type { Table } from '#shared/result.ts';

/** `digits` × 10^`exponent`, so that no figure passes through a float. */
interface Decimal {
  digits: bigint;
  exponent: number;
}

interface Quantity {
  written: string;
  /** Its last digit is the precision claimed. */
  value: Decimal;
  percent: boolean;
}

/** A date or a time, and the text that an engine would print for it. */
interface Moment {
  written: string;
  printed: string;
}

const months = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const month =
  '(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)';
const day = String.raw`(?<![\d.,])\d{1,2}(?:st|nd|rd|th)?(?![.,]?\d|%)`;
const momentPattern = new RegExp(
  String.raw`(?<!\d)(?:\d{4}-[01]\d(?:-\d\d)?|\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?)(?!\d)|\b(?:${day} ${month}|${month} ${day})\b`,
  'g',
);

const numerals = [
  String.raw`(?<commaDecimal>\d{1,3}(?:[. \u00a0\u202f]\d{3})+,\d+|\d{1,3}(?:\.\d{3}){2,}|(?<!\d,)\d+,\d{1,2}(?!,\d))(?!\d)`,
  String.raw`\d{1,3}(?:(?:,\d{2,3}){0,30},\d{3}|(?:[' \u00a0\u2009\u202f]\d{3})+)(?!\d)(?:\.\d+)?`,
  String.raw`(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d{1,3}(?!\d))?`,
];
const quantityPattern = new RegExp(
  String.raw`(?<hedge>(?:about|around|roughly|approximately|nearly|almost) |[~≈] ?)?` +
    // Digits that follow a letter belong to a name, such as r1 or Q3.
    String.raw`(?<![\p{sc=Latin}\d_])(?<written>(?<minus>[-−])?\p{Sc}?(?<lateMinus>(?<=\p{Sc})-)?(?<numeral>${numerals.join('|')})` +
    String.raw`(?:(?<scale>k|m|bn?| (?:thousand|million|billion|trillion))\b)?(?<percent>\s?%| per ?cent)?)(?<ordinal>(?:st|nd|rd|th)\b)?`,
  'giu',
);
const scales: Record<string, number> = { k: 3, thousand: 3, m: 6, million: 6, b: 9, bn: 9, billion: 9, trillion: 12 };

/** In such a sentence, "fell by 5" stands for −5. */
const decline = /\b(?:fell|fall|down|drop|decreas|declin|los[st]|lower|less|fewer|below|shr[aiu]nk|minus|negative)/i;
const maxDigits = 1000;

function parseDecimal(text: string): Decimal {
  const [mantissa = '', power = '0'] = text.toLowerCase().split('e');
  const [whole = '', fraction = ''] = mantissa.split('.');
  return { digits: BigInt(whole + fraction), exponent: Number(power) - fraction.length };
}

function quantityFrom(parts: Record<string, string | undefined>): Quantity {
  const { written = '', numeral = '', scale = '' } = parts;
  const plain = parts.commaDecimal
    ? numeral.replaceAll(/[^\d,]/g, '').replace(',', '.')
    : numeral.replaceAll(/[,'\s]/g, '');
  let { digits, exponent } = parseDecimal(plain);
  exponent += scales[scale.trim().toLowerCase()] ?? 0;
  // "About 1,200" claims two digits; a bare 1,200 claims four.
  while (parts.hedge && exponent >= 0 && digits >= 10n && digits % 10n === 0n) {
    digits /= 10n;
    exponent++;
  }
  if (parts.minus ?? parts.lateMinus) digits = -digits;
  return { written, value: { digits, exponent }, percent: parts.percent !== undefined };
}

function momentFrom(written: string): Moment {
  const name = new RegExp(month).exec(written)?.[0];
  if (!name) return { written, printed: written.replace(/^(?=\d:)/, '0') };
  const numbers = [months.indexOf(name.slice(0, 3).toLowerCase()) + 1, written.replaceAll(/\D/g, '')];
  return { written, printed: numbers.map((number) => `-${String(number).padStart(2, '0')}`).join('') };
}

function figuresIn(text: string): { quantities: Quantity[]; moments: Moment[] } {
  const moments = Array.from(text.matchAll(momentPattern), ([written]) => momentFrom(written));
  const quantities = Array.from(text.replaceAll(momentPattern, '|').matchAll(quantityPattern))
    .map((match) => match.groups ?? {})
    .filter((parts) => !parts.ordinal && (parts.numeral ?? '').length <= maxDigits)
    .map(quantityFrom);
  return { quantities, moments };
}

const magnitude = (digits: bigint) => (digits < 0n ? -digits : digits);

/** Whether `actual` is within half a unit of the last digit of `stated`. */
function roundsTo(actual: Decimal, stated: Decimal): boolean {
  const finest = Math.min(actual.exponent, stated.exponent);
  const unit = 10n ** BigInt(stated.exponent - finest);
  const gap = actual.digits * 10n ** BigInt(actual.exponent - finest) - stated.digits * unit;
  return 2n * magnitude(gap) <= unit;
}

function readings({ value, percent }: Quantity, mayBeNegative: boolean): Decimal[] {
  const scaled = percent ? [value, { ...value, exponent: value.exponent - 2 }] : [value];
  return mayBeNegative ? scaled.flatMap((one) => [one, { ...one, digits: -one.digits }]) : scaled;
}

export interface Read {
  statement: string;
  table: Table;
}

const isYear = (written: string) => /^(?:19|20)\d\d$/.test(written);
const yearsIn = (text: string): string[] => text.match(/(?<![\d.])\d{4}(?=-\d\d|['%])/g) ?? [];

/**
 * Looks for each figure of a claim in the cells that it cites. The length of a whole list counts as found.
 * A date or year that only the statement holds names the period asked about, and is no finding either way.
 */
export function matchFigures(text: string, reads: Read[]): Claim['figures'] {
  const { quantities, moments } = figuresIn(text);
  const cells = [...new Set(reads.flatMap(({ table }) => table.rows.flat()))].filter((cell) => cell !== null);
  const lengths = reads.filter(({ table }) => !table.truncated && table.rows.length !== 1);
  const values = [...cells, ...cells.flatMap(yearsIn), ...lengths.map(({ table }) => String(table.rows.length))]
    // A comma in JSON or in an array separates values.
    .flatMap((cell) => figuresIn(/^[[{(]/.test(cell) ? cell.replaceAll(',', ';') : cell).quantities)
    .map((quantity) => quantity.value);
  const statements = reads.map((read) => read.statement).join('\n');

  const outcomes = [
    ...quantities.map((quantity) => ({
      written: quantity.written,
      found: readings(quantity, decline.test(text)).some((stated) => values.some((value) => roundsTo(value, stated))),
      period: isYear(quantity.written) && yearsIn(statements).includes(quantity.written),
    })),
    ...moments.map(({ written, printed }) => ({
      written,
      found: cells.some((cell) => cell.includes(printed)),
      period: statements.includes(printed),
    })),
  ];
  const missing = outcomes.filter(({ found, period }) => !found && !period).map(({ written }) => written);
  if (missing.length > 0) return { kind: 'unmatched', missing: [...new Set(missing)] };
  return { kind: outcomes.some(({ found }) => found) ? 'matched' : 'none' };
}
