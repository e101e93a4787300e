import type { SqlDialect } from '../engine.ts';
import type { Span } from '../verdict.ts';
import { Scanner, type TokenKind } from './scanner.ts';

export type { TokenKind };

export interface Token extends Span {
  kind: TokenKind;
  text: string;
  /** What grammar is matched against: a word in capitals, or a symbol. Empty for every other kind. */
  key: string;
}

export function currentToken({ kind, start, end, text }: Scanner): Token {
  return { kind, start, end, text, key: kind === 'word' ? text.toUpperCase() : kind === 'symbol' ? text : '' };
}

/** Every token but white space, and comments only on request. */
export function tokenize(text: string, dialect: SqlDialect, { comments = false } = {}): Token[] {
  const scanner = new Scanner(text, dialect);
  const tokens: Token[] = [];
  while (scanner.next()) if (comments || scanner.kind !== 'comment') tokens.push(currentToken(scanner));
  return tokens;
}

/** The key of a statement's first token, without reading the rest. */
export function leadingWord(statement: string, dialect: SqlDialect): string {
  const scanner = new Scanner(statement, dialect);
  while (scanner.next()) if (scanner.kind !== 'comment') return currentToken(scanner).key;
  return '';
}

export const isName = (token: Token | undefined): token is Token => token?.kind === 'word' || token?.kind === 'quoted';

/** A name or plain string without its quotes. */
export function unquote({ kind, text }: Token): string {
  if (kind !== 'quoted' && kind !== 'string') return text;
  const quote = text.charAt(text.length - 1);
  if (text.startsWith('[')) return text.slice(1, -1);
  return text.slice(text.indexOf(quote) + 1, -1).replaceAll(quote + quote, quote);
}

/** Engines fold only ASCII letters. */
export const foldCase = (name: string) => name.replaceAll(/[A-Z]+/g, (letters) => letters.toLowerCase());

/** The name that the engine looks up: PostgreSQL folds a bare word to lower case. */
export function nameOf(token: Token, dialect: SqlDialect): string {
  return dialect === 'postgres' && token.kind === 'word' ? foldCase(token.text) : unquote(token);
}

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));
