import type { SqlDialect } from '../engine.ts';

/** `quoted` is a quoted name. A `symbol` is one character, or `::`. */
export type TokenKind = 'word' | 'quoted' | 'string' | 'number' | 'parameter' | 'symbol' | 'comment';

const isDigit = (code: number) => code >= 48 && code <= 57;
const isLetter = (code: number) => ((code | 32) >= 97 && (code | 32) <= 122) || code === 95 || code > 127;
const byteOrderMark = 0xfeff;
const duckDbSpace = /[\u00a0\u2000-\u200f\u202f\u205f\u2060\u3000\ufeff]/;

const number = /0[xX][\da-fA-F_]+|[\d_]*(?:\.(?!\.)[\d_]*)?(?:[eE][+-]?\d+)?/y;
const dollarTag = /\$(?:[A-Za-z_\x80-\uffff][\w\x80-\uffff]*)?\$/y;
const lineEnd = { sqlite: /\n/g, postgres: /[\n\r]/g, duckdb: /[\n\r]/g };
const commentMark = /\/\*|\*\//g;
const quoteOrBackslash = /['\\]/g;
const parameter = {
  postgres: /\$\d+/y,
  duckdb: /\?\d*|\$[\w\x80-\uffff]+/y,
  // SQLite reads Tcl's `$name(index)` as one token, whatever the index holds.
  sqlite: /\?\d*|[:@$][\w$\x80-\uffff]+(?:\([^\t-\r )]*\)?)?/y,
};

/** Walks SQL token by token, in linear time and without allocating. It accepts any text. */
export class Scanner {
  kind: TokenKind = 'symbol';
  start = 0;
  end = 0;
  /** The text ended inside this string, name or comment. */
  unterminated = false;
  readonly #text: string;
  readonly #dialect: SqlDialect;

  constructor(text: string, dialect: SqlDialect) {
    this.#text = text;
    this.#dialect = dialect;
  }

  get text(): string {
    return this.#text.slice(this.start, this.end);
  }

  /** False at the end of the text. */
  next(): boolean {
    this.start = this.end;
    while (this.#isSpace(this.#text.charCodeAt(this.start))) this.start++;
    if (this.start >= this.#text.length) return false;
    this.kind = this.#read(this.start);
    return true;
  }

  #read(at: number): TokenKind {
    const text = this.#text;
    const code = text.charCodeAt(at);
    if (isLetter(code)) return this.#word(at);
    if (isDigit(code) || (code === 46 && isDigit(text.charCodeAt(at + 1)))) {
      this.#match(number, at);
      return 'number';
    }
    const sqlite = this.#dialect === 'sqlite';
    switch (text.charAt(at)) {
      case "'":
        return this.#quoted(at, 'string');
      case '"':
        return this.#quoted(at, 'quoted');
      case '`':
        if (sqlite) return this.#quoted(at, 'quoted');
        break;
      case '[':
        if (sqlite) return this.#through(']', at + 1, 'quoted');
        break;
      case '-':
        if (text[at + 1] === '-') return this.#lineComment(at);
        break;
      case '/':
        if (text[at + 1] === '*') return sqlite ? this.#through('*/', at + 2, 'comment') : this.#nestedComment(at);
        break;
      case '$':
      case '?':
      case ':':
      case '@':
        if (!sqlite && this.#match(dollarTag, at)) return this.#through(this.text, this.end, 'string');
        if (this.#match(parameter[this.#dialect], at)) return 'parameter';
    }
    this.end = at + (code === 58 && text[at + 1] === ':' ? 2 : 1);
    return 'symbol';
  }

  #isSpace(code: number): boolean {
    return code === 32 || (code >= 9 && code <= 13) || code === byteOrderMark || this.#isWideSpace(code);
  }

  #isWideSpace(code: number): boolean {
    return code > 127 && this.#dialect === 'duckdb' && duckDbSpace.test(String.fromCharCode(code));
  }

  #match(pattern: RegExp, at: number): boolean {
    pattern.lastIndex = at;
    if (!pattern.test(this.#text)) return false;
    this.end = pattern.lastIndex;
    return true;
  }

  #word(at: number): TokenKind {
    const text = this.#text;
    const sqlite = this.#dialect === 'sqlite';
    if (text[at + 1] === "'") {
      const prefix = text.charAt(at).toLowerCase();
      if (prefix === 'e' && !sqlite) return this.#escapeString(at + 2);
      if ((sqlite ? 'x' : 'xbn').includes(prefix)) return this.#quoted(at + 1, 'string');
    } else if (text[at + 1] === '&' && !sqlite && text.charAt(at).toLowerCase() === 'u') {
      if (text[at + 2] === "'") return this.#quoted(at + 2, 'string');
      if (text[at + 2] === '"') return this.#quoted(at + 2, 'quoted');
    }
    for (this.end = at + 1; ; this.end++) {
      const code = text.charCodeAt(this.end);
      if (!(isLetter(code) || isDigit(code) || code === 36) || this.#isWideSpace(code)) return 'word';
    }
  }

  #through(closer: string, from: number, kind: TokenKind): TokenKind {
    const found = this.#text.indexOf(closer, from);
    if (found < 0) return this.#toEnd(kind);
    this.end = found + closer.length;
    return kind;
  }

  #toEnd(kind: TokenKind): TokenKind {
    this.unterminated = true;
    this.end = this.#text.length;
    return kind;
  }

  /** A doubled quote stands for itself. */
  #quoted(at: number, kind: TokenKind): TokenKind {
    const quote = this.#text.charAt(at);
    this.end = at;
    while (this.#text[this.end] === quote) this.#through(quote, this.end + 1, kind);
    return kind;
  }

  #escapeString(from: number): TokenKind {
    const text = this.#text;
    for (let at = from; this.#match(quoteOrBackslash, at);) {
      if (text[this.end - 1] === '\\' || text[this.end] === "'") at = this.end + 1;
      else if ((at = this.#continuation(this.end)) < 0) return 'string';
    }
    return this.#toEnd('string');
  }

  /** A string that follows another on a later line is part of it, and keeps its escapes. */
  #continuation(from: number): number {
    let newLine = false;
    let inComment = false;
    for (let at = from; at < this.#text.length; at++) {
      const character = this.#text[at];
      if (character === '\n' || character === '\r') [newLine, inComment] = [true, false];
      else if (inComment || this.#text.startsWith('--', at)) inComment = true;
      else if (!this.#isSpace(this.#text.charCodeAt(at))) return newLine && character === "'" ? at + 1 : -1;
    }
    return -1;
  }

  #lineComment(at: number): TokenKind {
    this.end = this.#match(lineEnd[this.#dialect], at) ? this.end - 1 : this.#text.length;
    return 'comment';
  }

  #nestedComment(at: number): TokenKind {
    this.end = at + 2;
    for (let depth = 1; depth > 0; depth += this.#text[this.end - 1] === '*' ? 1 : -1) {
      if (!this.#match(commentMark, this.end)) return this.#toEnd('comment');
    }
    return 'comment';
  }
}
