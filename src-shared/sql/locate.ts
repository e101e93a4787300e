import type { SqlDialect } from '../engine.ts';
import type { Span } from '../verdict.ts';
import { foldCase, isName, type Token, tokenize, unquote } from './tokens.ts';

/** Each dotted name among the tokens, as its parts. */
export function dottedNames(tokens: Token[]): Token[][] {
  const names: Token[][] = [];
  for (const [at, token] of tokens.entries()) {
    if (!isName(token)) continue;
    if (tokens[at - 1]?.key === '.' && isName(tokens[at - 2])) names.at(-1)?.push(token);
    else names.push([token]);
  }
  return names;
}

/** Where a name that an engine complained of is written: the span of its last part, which is what a fix replaces. */
export function findName(statement: string, dialect: SqlDialect, name: string): Span | undefined {
  const wanted = foldCase(name);
  const names = dottedNames(tokenize(statement, dialect));
  const spelled = (parts: Token[]) => foldCase(parts.map(unquote).join('.'));
  const token =
    names.find((parts) => spelled(parts) === wanted)?.at(-1) ??
    names.find((parts) => spelled(parts).endsWith(`.${wanted}`))?.at(-1) ??
    names.flat().find((part) => spelled([part]) === wanted);
  return token && { start: token.start, end: token.end };
}
