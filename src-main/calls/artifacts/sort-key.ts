import { CandorError } from '#shared/errors.ts';
import { limits } from '#shared/limits.ts';
import { compareDecimals, compareUnits, isDecimal } from './decimal.ts';
import type { Moment } from './time.ts';

/** Kinds of value in their order, for a column that mixes them. */
export const ranks = { least: 0, number: 1, greatest: 2, nan: 3, time: 4, text: 5, code: 6, null: 7 };

/** A value's place in its column's order. */
export interface SortKey {
  rank: number;
  /** Never out of order, but it may be equal for values that differ. */
  rough: number;
  /** Settles such a tie. Absent if `rough` is the whole value. */
  exact?: string;
  /** A time's seconds east of UTC, if it names a zone. */
  offset?: number;
}

export const nullKey: SortKey = { rank: ranks.null, rough: 0 };

/** Words are in dictionary order. */
export const textKey = (exact: string): SortKey => ({ rank: ranks.text, rough: 0, exact });

/** Bytes and identifiers are in the order of their characters. */
export const codeKey = (exact: string): SortKey => ({ rank: ranks.code, rough: 0, exact });

export function numberKey(text: string): SortKey | undefined {
  if (isDecimal(text)) {
    // A double tells apart any two numbers of up to 15 digits.
    const fits = text.length <= 15 && !/e/i.test(text);
    return { rank: ranks.number, rough: Number(text), exact: fits ? undefined : text };
  }
  if (/^[+-]?inf(inity)?$/i.test(text)) return { rank: text[0] === '-' ? ranks.least : ranks.greatest, rough: 0 };
  return /^-?nan$/i.test(text) ? { rank: ranks.nan, rough: 0 } : undefined;
}

export function timeKey(moment: Moment | undefined): SortKey | undefined {
  if (!moment) return undefined;
  const { seconds: rough, nanoseconds, offset } = moment;
  return { rank: ranks.time, rough, exact: String(nanoseconds).padStart(9, '0'), offset };
}

function settleTie(rank: number, rough: number, a: string | undefined, b: string | undefined): number {
  if (a === b) return 0;
  if (rank === ranks.number) return compareDecimals(a ?? String(rough), b ?? String(rough));
  return (rank === ranks.text && a!.localeCompare(b!, 'en')) || compareUnits(a!, b!);
}

/** The difference of two equal infinities is NaN, which is falsy as zero is. */
export function compareKeys(a: SortKey, b: SortKey): number {
  return a.rank - b.rank || a.rough - b.rough || settleTie(a.rank, a.rough, a.exact, b.exact);
}

/** The keys of a whole column, packed. */
export class KeyList {
  length = 0;
  readonly ranks: Uint8Array;
  readonly rough: Float64Array;
  readonly #exact: (string | undefined)[] = [];
  #characters = 0;

  constructor(capacity: number) {
    this.ranks = new Uint8Array(capacity);
    this.rough = new Float64Array(capacity);
  }

  push({ rank, rough, exact }: SortKey): void {
    this.ranks[this.length] = rank;
    this.rough[this.length++] = rough;
    this.#exact.push(exact);
    this.#characters += exact?.length ?? 0;
    if (this.#characters <= limits.sortedCharacters) return;
    throw new CandorError('limit_exceeded', 'This column holds too much text to be put in order here.', {
      hint: 'Filter the result first, or have the statement sort it.',
    });
  }

  /** As `compareKeys`, for two places in the list. */
  compare = (a: number, b: number): number =>
    this.ranks[a]! - this.ranks[b]! ||
    this.rough[a]! - this.rough[b]! ||
    settleTie(this.ranks[a]!, this.rough[a]!, this.#exact[a], this.#exact[b]);
}
