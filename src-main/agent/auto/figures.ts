import type { Claim } from '#shared/agent-events.ts';
import type { Table } from '#shared/result.ts';

/** `digits` × 10^`exponent`, so that no figure passes through a float. */
interface Decimal {
  digits: bigint;
  exponent: number;
}

interface Quantity {
  written: string;
  /** Its last digit is the precision claimed, unless it is hedged. */
  value: Decimal;
  hedge?: 'about' | 'over' | 'under';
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
  String.raw`(?:(?<about>(?:about|around|roughly|approximately|nearly|almost) |[~≈] ?)|` +
    String.raw`\b(?<over>over|above|more than|at least) |\b(?<under>under|below|(?:less|fewer) than|at most) )?` +
    // Digits that follow a letter belong to a name, such as r1 or Q3, unless the letters are a currency.
    String.raw`(?:(?<![\p{sc=Latin}\d_])|(?<=\b(?:USD|EUR|GBP|JPY|CHF|CNY|INR|CAD|AUD)))(?<written>(?<minus>[-−])?\p{Sc}?(?<lateMinus>(?<=\p{Sc})-)?(?<numeral>${numerals.join('|')})` +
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
  const { digits, exponent } = parseDecimal(plain);
  const value = {
    digits: (parts.minus ?? parts.lateMinus) ? -digits : digits,
    exponent: exponent + (scales[scale.trim().toLowerCase()] ?? 0),
  };
  const hedge = (['about', 'over', 'under'] as const).find((name) => parts[name]);
  return { written, value, hedge, percent: parts.percent !== undefined };
}

const monthNumber = (name: string) => String(months.indexOf(name.slice(0, 3).toLowerCase()) + 1).padStart(2, '0');

function momentFrom(written: string): Moment {
  const name = new RegExp(month).exec(written)?.[0];
  if (!name) return { written, printed: written.replace(/^(?=\d:)/, '0') };
  return { written, printed: `-${monthNumber(name)}-${written.replaceAll(/\D/g, '').padStart(2, '0')}` };
}

/** A month such as "April 2024" is looked for only among dates, since a result may give months by name or number. */
function monthsIn(text: string, cells: string[]): Moment[] {
  if (!cells.some((cell) => /^\d{4}-[01]\d\b/.test(cell))) return [];
  return Array.from(text.matchAll(new RegExp(String.raw`\b${month} (\d{4})\b`, 'g')), ([written, year]) => ({
    written,
    printed: `${year}-${monthNumber(written)}`,
  }));
}

function figuresIn(source: string): { quantities: Quantity[]; moments: Moment[] } {
  const text = source.replaceAll(/[０-９．％]/g, (wide) => wide.normalize('NFKC'));
  const moments = Array.from(text.matchAll(momentPattern), ([written]) => momentFrom(written));
  const quantities = Array.from(text.replaceAll(momentPattern, '|').matchAll(quantityPattern))
    .map((match) => match.groups ?? {})
    .filter((parts) => !parts.ordinal && (parts.numeral ?? '').length <= maxDigits)
    .map(quantityFrom);
  return { quantities, moments };
}

const magnitude = (digits: bigint) => (digits < 0n ? -digits : digits);

/** Whether `actual` rounds to `stated`, and lies on the side of it that a hedge such as "over" claims. */
function agrees(actual: Decimal, stated: Decimal, hedge: Quantity['hedge']): boolean {
  const finest = Math.min(actual.exponent, stated.exponent);
  const unit = 10n ** BigInt(stated.exponent - finest);
  const claimed = stated.digits * unit;
  const value = actual.digits * 10n ** BigInt(actual.exponent - finest);
  const gap = magnitude(value - claimed);
  // A bare 0 says that there is nothing.
  if (!hedge) return stated.digits === 0n && stated.exponent === 0 ? gap === 0n : 2n * gap <= unit;
  // "About 1,200" claims two digits where a bare 1,200 claims four, but "about 1,000" is not 600.
  const coarse = unit * 10n ** BigInt(/(?<=[1-9])0*$/.exec(String(stated.digits))?.[0].length ?? 0);
  if (hedge === 'about') return 2n * gap <= unit || (2n * gap <= coarse && 10n * gap <= magnitude(claimed));
  const excess = magnitude(value) - magnitude(claimed);
  return gap < coarse && (hedge === 'over' ? excess >= 0n : excess <= 0n);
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

const stemsIn = (text: string) => (text.toLowerCase().match(/\p{L}{2,}/gu) ?? []).map((word) => word.slice(0, 3));

/** A small number inside words, as in `SKU-3`, would match by chance. It counts only if the claim has one of the words. */
function valuesIn(cell: string, claimStems: Set<string>): Decimal[] {
  // A comma in JSON or in an array separates values.
  const isStructured = /^[[{(]/.test(cell);
  const { quantities } = figuresIn(isStructured ? cell.replaceAll(',', ';') : cell);
  const stems = isStructured || quantities.length === 0 ? [] : stemsIn(cell);
  const isQuoted = stems.length === 0 || stems.some((stem) => claimStems.has(stem));
  return quantities.filter(({ written }) => isQuoted || !/^\d\d?$/.test(written)).map(({ value }) => value);
}

/**
 * Looks for each figure of a claim in the cells that it cites. The length of a whole list counts as found.
 * A date, year or threshold that only the statement holds says what was asked, and is no finding either way.
 */
export function matchFigures(text: string, reads: Read[]): Claim['figures'] {
  const { quantities, moments } = figuresIn(text);
  const cells = [...new Set(reads.flatMap(({ table }) => table.rows.flat()))].filter((cell) => cell !== null);
  const lengths = reads.filter(({ table }) => !table.truncated && table.rows.length !== 1);
  const stems = new Set(stemsIn(text));
  const values = [
    ...cells,
    ...cells.flatMap(yearsIn),
    ...lengths.map(({ table }) => String(table.rows.length)),
  ].flatMap((cell) => valuesIn(cell, stems));
  const statements = reads.map((read) => read.statement).join('\n');
  const thresholds = (statements.match(/(?<=[<>]=? *)\d{1,40}(?:\.\d{1,40})?/g) ?? []).map(parseDecimal);
  const isThreshold = ({ hedge, value }: Quantity) =>
    (hedge === 'over' || hedge === 'under') &&
    thresholds.some((bound) => agrees(bound, value, undefined) && agrees(value, bound, undefined));

  const outcomes = [
    ...quantities.map((quantity) => ({
      written: quantity.written,
      found: readings(quantity, decline.test(text)).some((stated) =>
        values.some((value) => agrees(value, stated, quantity.hedge)),
      ),
      asked: isThreshold(quantity) || (isYear(quantity.written) && yearsIn(statements).includes(quantity.written)),
    })),
    ...[...moments, ...monthsIn(text, cells)].map(({ written, printed }) => ({
      written,
      found: cells.some((cell) => cell.includes(printed)),
      asked: statements.includes(printed),
    })),
  ];
  const missing = outcomes.filter(({ found, asked }) => !found && !asked).map(({ written }) => written);
  if (missing.length > 0) return { kind: 'unmatched', missing: [...new Set(missing)] };
  return { kind: outcomes.some(({ found }) => found) ? 'matched' : 'none' };
}
