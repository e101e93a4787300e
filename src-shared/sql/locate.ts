import type { SqlDialect } from '../engine.ts';
import type { Span } from '../verdict.ts';
import { quoteIdentifier } from './quote.ts';
import { foldCase, isName, type Token, tokenize, unquote, wordSet } from './tokens.ts';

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

const beforeValue = wordSet('= < > | LIKE ILIKE GLOB MATCH IS BETWEEN THEN ELSE');

/** Whether a token stands where a value is usual: after a comparison, or in an IN or VALUES list. */
function standsForValue(tokens: Token[], at: number): boolean {
  const before = tokens[at - 1]?.key ?? '';
  if (beforeValue.has(before) || (before === 'AND' && tokens[at - 3]?.key === 'BETWEEN')) return true;
  let open = at - 1;
  while (tokens[open]?.key === ',') open -= 2;
  return tokens[open]?.key === '(' && ['IN', 'VALUES'].includes(tokens[open - 1]?.key ?? '');
}

/** Where a text stands in double quotes as if they made a string. */
export function findQuotedText(statement: string, dialect: SqlDialect, text: string): Span | undefined {
  const tokens = tokenize(statement, dialect);
  const written = quoteIdentifier(text);
  const token = tokens.find(
    (it, at) => it.text === written && tokens[at + 1]?.key !== '.' && standsForValue(tokens, at),
  );
  return token && { start: token.start, end: token.end };
}
