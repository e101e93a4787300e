import type { SqlDialect } from '../engine.ts';
import { Scanner } from './scanner.ts';
import { currentToken, isName, type Token, wordSet } from './tokens.ts';

export interface Cte {
  name: Token;
  /** The index of the parenthesis that opens its body. */
  open: number;
}

const queryWords = wordSet('SELECT WITH VALUES TABLE FROM (');
const constants = wordSet('NULL TRUE FALSE DEFAULT , -');
const isLiteral = (kind: string | undefined) => kind === 'string' || kind === 'number';

/**
 * The shape of one statement: its tokens, parentheses and WITH clauses. It is a reader, not a parser.
 * One literal stands for a list of them, and one row of constants for many, which keeps a huge INSERT small.
 */
export class Outline {
  readonly tokens: Token[] = [];
  readonly dialect: SqlDialect;
  /** The text ended inside a string, name or comment. */
  readonly unterminated: boolean;
  readonly #closers = new Map<number, number>();
  /** For each token, the index of the parenthesis around it, or -1. */
  readonly #groups: number[] = [];
  /** The last search for each sequence in each group. It keeps many searches through one long group linear. */
  readonly #searches = new Map<string, { from: number; found: number }>();

  constructor(statement: string, dialect: SqlDialect) {
    const scanner = new Scanner(statement, dialect);
    const { tokens } = this;
    const open: number[] = [];
    while (scanner.next()) {
      if (scanner.kind === 'comment') continue;
      if (isLiteral(scanner.kind) && tokens.at(-1)?.key === ',' && isLiteral(tokens.at(-2)?.kind)) {
        tokens.pop();
        continue;
      }
      const token = currentToken(scanner);
      const group = (token.key === ')' ? open.pop() : open.at(-1)) ?? -1;
      if (token.key === ')' && this.#isFurtherRow(group)) {
        tokens.length = group - 1;
        continue;
      }
      if (token.key === '(') open.push(tokens.length);
      else if (token.key === ')') this.#closers.set(group, tokens.length);
      this.#groups[tokens.length] = group;
      tokens.push(token);
    }
    this.dialect = dialect;
    this.unterminated = scanner.unterminated && !(dialect === 'sqlite' && scanner.kind === 'comment');
  }

  #isFurtherRow(open: number): boolean {
    if (this.key(open - 1) !== ',' || this.key(open - 2) !== ')') return false;
    for (let at = open + 1; at < this.tokens.length; at++) {
      if (!isLiteral(this.tokens[at]?.kind) && !constants.has(this.key(at))) return false;
    }
    return true;
  }

  key(at: number): string {
    return this.tokens[at]?.key ?? '';
  }

  /** The key, unless the word is plainly a name: `t.from`, or `AS from`. */
  keyword(at: number): string {
    const before = this.key(at - 1);
    const named = before === '.' || (before === 'AS' && this.key(at) !== 'SELECT');
    return named && this.tokens[at]?.kind === 'word' ? '' : this.key(at);
  }

  /** The index after a token, or after the whole group if it opens one. */
  after(at: number): number {
    return this.key(at) === '(' ? (this.#closers.get(at) ?? this.tokens.length) + 1 : at + 1;
  }

  /** The index after any run of these words. */
  skip(from: number, words: string): number {
    const skipped = words.split(' ');
    let at = from;
    while (skipped.includes(this.key(at))) at++;
    return at;
  }

  /** Where a sequence of words first stands in the same group as `from`, or -1. */
  find(from: number, ...sequence: string[]): number {
    const search = `${this.#groups[from]} ${sequence.join(' ')}`;
    const last = this.#searches.get(search);
    if (last && last.from <= from && (last.found < 0 || from <= last.found)) return last.found;
    const found = this.#scan(from, sequence);
    this.#searches.set(search, { from, found });
    return found;
  }

  #scan(from: number, sequence: string[]): number {
    for (let at = from; at < this.tokens.length && this.key(at) !== ')'; at = this.after(at)) {
      if (this.key(at - 1) !== '.' && sequence.every((word, i) => this.key(at + i) === word)) return at;
    }
    return -1;
  }

  has(from: number, ...sequence: string[]): boolean {
    return this.find(from, ...sequence) >= 0;
  }

  /** The parts of a dotted name, and the index after it. */
  dottedName(from: number): { parts: Token[]; next: number } {
    const parts: Token[] = [];
    for (let at = from; ; at += 2) {
      const token = this.tokens[at];
      if (!isName(token)) return { parts: [], next: from };
      parts.push(token);
      if (this.key(at + 1) !== '.') return { parts, next: at + 1 };
    }
  }

  /** The WITH clause at an index, and where the statement that it serves begins. */
  withClause(from: number): { ctes: Cte[]; next: number } | undefined {
    if (this.key(from) !== 'WITH') return undefined;
    const ctes: Cte[] = [];
    let at = this.key(from + 1) === 'RECURSIVE' && this.key(from + 2) !== 'AS' ? from + 1 : from;
    do {
      const name = this.tokens[++at];
      if (!name || name.kind === 'symbol') return undefined;
      if (this.key(++at) === '(') at = this.after(at);
      if (this.key(at) === 'USING') at = this.after(at + 2);
      if (this.key(at) !== 'AS') return undefined;
      const open = this.skip(at + 1, 'NOT MATERIALIZED');
      if (this.key(open) !== '(') return undefined;
      ctes.push({ name, open });
      at = this.#pastOption(this.#pastOption(this.after(open), 'SEARCH', 'SET'), 'CYCLE', 'USING');
    } while (this.key(at) === ',');
    return { ctes, next: at };
  }

  #pastOption(at: number, first: string, last: string): number {
    if (this.key(at) !== first) return at;
    const found = this.find(at, last);
    return found < 0 ? this.tokens.length : found + 2;
  }

  /** Where the statement under a leading EXPLAIN begins: 0 if there is none. */
  get explained(): number {
    if (this.key(0) !== 'EXPLAIN') return 0;
    const hasOptions = this.key(1) === '(' && !queryWords.has(this.key(2));
    return this.skip(hasOptions ? this.after(1) : 1, 'QUERY PLAN ANALYZE ANALYSE VERBOSE');
  }

  /** The index of each command's first word: the main command's, and those of every WITH clause. */
  commands(): number[] {
    const starts = [this.explained];
    for (let at = 0; at < this.tokens.length; at++) {
      if (this.key(at) === 'COPY' && this.key(at + 1) === '(' && starts.at(-1) === at) starts.push(at + 1);
      const clause = this.withClause(at);
      if (!clause) continue;
      starts.push(clause.next);
      for (const { open } of clause.ctes) starts.push(open + 1);
    }
    return starts.map((start) => this.skip(start, '(')).filter((at) => !this.withClause(at));
  }
}
