import { CandorError } from '../errors.ts';
import { limits } from '../limits.ts';
import type { Span } from '../verdict.ts';

export interface Member {
  key: string;
  keySpan: Span;
  value: Json;
}

export type JsonObject = Span & { type: 'object'; members: Member[] };
export type JsonArray = Span & { type: 'array'; items: Json[] };
export type JsonString = Span & { type: 'string'; value: string };

/** JSON as it was written. `JSON.parse` would round numbers, reorder numeric keys and drop repeated ones. */
export type Json =
  | JsonObject
  | JsonArray
  | JsonString
  | (Span & { type: 'number'; text: string })
  | (Span & { type: 'boolean'; value: boolean })
  | (Span & { type: 'null' });

export function member(node: Json | undefined, key: string): Json | undefined {
  return node?.type === 'object' ? node.members.find((candidate) => candidate.key === key)?.value : undefined;
}

export const membersOf = (node: Json | undefined): Member[] => (node?.type === 'object' ? node.members : []);
export const itemsOf = (node: Json | undefined): Json[] => (node?.type === 'array' ? node.items : []);
export const stringOf = (node: Json | undefined) => (node?.type === 'string' ? node.value : undefined);

/** The first offset from `start` that is neither white space nor in a comment. */
export function skipBlank(text: string, start: number): number {
  let at = start;
  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (code === 32 || (code >= 9 && code <= 13) || code === 0xa0 || code === 0xfeff) at++;
    else if (code !== 47) break;
    else if (text[at + 1] === '/') at = text.indexOf('\n', at) + 1 || text.length;
    else if (text[at + 1] === '*') at = text.indexOf('*/', at + 2) + 1 ? text.indexOf('*/', at + 2) + 2 : text.length;
    else break;
  }
  return at;
}

/** The offset of the quote that closes the one at `start`, or of the end of the line if none does. */
export function closingQuote(text: string, start: number): number {
  const quote = text.charCodeAt(start);
  for (let at = start + 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === quote || code === 10) return at;
    if (code === 92) at++;
  }
  return text.length;
}

const numberPattern = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;

class Reader {
  readonly #text: string;
  readonly #uniqueLevels: number;
  #at = 0;

  constructor(text: string, uniqueLevels: number) {
    this.#text = text;
    this.#uniqueLevels = uniqueLevels;
  }

  whole(): Json {
    const value = this.#value(0);
    if (this.#peek() !== undefined) this.#fail('the end of the statement');
    return value;
  }

  #peek(): string | undefined {
    this.#at = skipBlank(this.#text, this.#at);
    return this.#text[this.#at];
  }

  #take(character: string): boolean {
    if (this.#peek() !== character) return false;
    this.#at++;
    return true;
  }

  /** The message quotes none of the text, which may hold private values. */
  #fail(expected: string): never {
    throw new CandorError('syntax_error', `This is not valid JSON: expected ${expected}.`, { position: this.#at });
  }

  #value(depth: number): Json {
    const first = this.#peek();
    const start = this.#at;
    if (first === '"') return this.#string();
    if (first === '{' || first === '[') {
      if (depth >= limits.nesting) {
        throw new CandorError('limit_exceeded', `JSON may be nested ${limits.nesting} levels deep at most.`, {
          position: start,
        });
      }
      this.#at++;
      return first === '{' ? this.#object(start, depth + 1) : this.#array(start, depth + 1);
    }
    numberPattern.lastIndex = start;
    const text = numberPattern.exec(this.#text)?.[0] ?? this.#keyword();
    const end = (this.#at += text.length);
    if (text === 'null') return { type: 'null', start, end };
    if (text === 'true' || text === 'false') return { type: 'boolean', value: text === 'true', start, end };
    return { type: 'number', text, start, end };
  }

  #keyword(): string {
    return ['true', 'false', 'null'].find((word) => this.#text.startsWith(word, this.#at)) ?? this.#fail('a value');
  }

  #string(): JsonString {
    const start = this.#at;
    const end = closingQuote(this.#text, start) + 1;
    if (this.#text[end - 1] !== '"') this.#fail('a closing double quote on this line');
    let value = this.#text.slice(start + 1, end - 1);
    if (value.includes('\\')) {
      try {
        value = JSON.parse(`"${value}"`) as string;
      } catch {
        this.#fail('a valid escape in this string (a backslash is written \\\\)');
      }
    }
    this.#at = end;
    return { type: 'string', value, start, end };
  }

  #object(start: number, depth: number): JsonObject {
    const members: Member[] = [];
    const keys = new Set<string>();
    while (!this.#take('}')) {
      if (members.length > 0 && !this.#take(',')) this.#fail('a comma or }');
      if (this.#peek() !== '"') this.#fail('a key in double quotes');
      const keySpan = this.#string();
      const key = keySpan.value;
      if (keys.has(key) && depth <= this.#uniqueLevels) {
        throw new CandorError('syntax_error', `The key ${JSON.stringify(key)} appears twice in one object.`, {
          position: keySpan.start,
          hint: 'Merge the two, or combine conditions with $and.',
        });
      }
      keys.add(key);
      if (!this.#take(':')) this.#fail('a colon');
      members.push({ key, keySpan, value: this.#value(depth) });
    }
    return { type: 'object', members, start, end: this.#at };
  }

  #array(start: number, depth: number): JsonArray {
    const items: Json[] = [];
    while (!this.#take(']')) {
      if (items.length > 0 && !this.#take(',')) this.#fail('a comma or ]');
      items.push(this.#value(depth));
    }
    return { type: 'array', items, start, end: this.#at };
  }
}

/**
 * Reads one JSON value, with comments allowed. A repeated key is an error, since dropping either changes a filter.
 * A caller that keeps deeper values as they were written says how many levels it takes apart.
 */
export function parseJson(text: string, { uniqueLevels = Infinity } = {}): Json {
  return new Reader(text, uniqueLevels).whole();
}
