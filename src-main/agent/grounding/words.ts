const stopWords = new Set(
  `a about all also an and any are as at be been both but by can did do does each either every find for from get give
  had has have how i if in into is it its least list many me more most much my no not of on one or our per please
  return show so some tell than that the their them there these they this those to us was we were what when where
  which who whom whose with would you`.split(/\s+/),
);

/** Rough, but the same on both sides: `categories` and `category` meet, as do `shipped` and `shipping`. */
function stem(word: string): string {
  if (word.length <= 3) return word;
  const singular = word.replace(/ies$/, 'y').replace(/(?<![su])s$/, '');
  const root = singular.replace(/(?<=.{3})(?:ing|ed|e)$/, '');
  return root.replace(/(?<=.{2})(\p{L})\1$/u, '$1').replace(/(?<=.{3})y$/, 'i');
}

/** Scripts without spaces are read as pairs of characters. */
const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const pairs = (word: string) => Array.from({ length: Math.max(word.length - 1, 1) }, (_, i) => word.slice(i, i + 2));

const wordPattern = /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|[\p{Lo}\p{Lm}\p{M}]+|\d+/gu;

/** The stems in a sentence or a name, whether it is written in snake_case or camelCase. */
export function wordsOf(text: string): string[] {
  const stems: string[] = [];
  for (const written of text.match(wordPattern) ?? []) {
    const word = written.toLowerCase();
    if (unspaced.test(word)) stems.push(...pairs(word));
    else if (!stopWords.has(word)) stems.push(stem(word));
  }
  return stems;
}

/** How well one stem stands for another: whole, inside a run-together name, or as its abbreviation. */
function likeness(term: string, word: string): number {
  if (term === word) return 1;
  if (term.length >= 4 && (word.startsWith(term) || word.endsWith(term))) return 0.6;
  return word.length >= 4 && term.startsWith(word) ? 0.5 : 0;
}

export interface Match {
  /** Each time that the text holds a term: the term's index, and how surely. */
  hits: [term: number, strength: number][];
  /** The share of the text's words that the terms account for. */
  coverage: number;
}

const noMatch: Match = { hits: [], coverage: 0 };
const maxTerms = 64;

/** A schema repeats its names and, still more, its words. */
function remembering<T>(work: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    let found = known.get(text);
    if (found === undefined) known.set(text, (found = work(text)));
    return found;
  };
}

/** Finds a question's terms in names. Most names hold none, and one regular expression dismisses those. */
export function matcherFor(question: string): { terms: string[]; match: (text: string) => Match } {
  const words = wordsOf(question).filter((word) => word.length > 1);
  const terms = [...new Set(words)].slice(0, maxTerms);
  const openings = terms.map((term) => term.replace(/(?<=.{3})i$/, '').slice(0, 4));
  const promising = new RegExp(openings.join('|'), 'i');

  const readWord = remembering((written) => {
    const stems = wordsOf(written);
    const hits: Match['hits'] = [];
    for (const [index, term] of promising.test(written) ? terms.entries() : []) {
      const strength = stems.reduce((best, each) => Math.max(best, likeness(term, each)), 0);
      if (strength > 0) hits.push([index, strength]);
    }
    return { hits, size: stems.length };
  });

  const examine = remembering((text): Match => {
    const hits: Match['hits'] = [];
    let size = 0;
    let covered = 0;
    for (const written of text.match(wordPattern) ?? []) {
      const word = readWord(written);
      size += word.size;
      for (const hit of word.hits) {
        hits.push(hit);
        covered += hit[1];
      }
    }
    return { hits, coverage: Math.min(covered / (size || 1), 1) };
  });

  return { terms, match: (text) => (promising.test(text) ? examine(text) : noMatch) };
}
