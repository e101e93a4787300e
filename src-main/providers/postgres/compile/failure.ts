import type { DatabaseError } from 'pg-protocol';
import { tokenize } from '#shared/sql/tokens.ts';
import type { CompileCheck, Span } from '#shared/verdict.ts';
import { utf16Offset } from '../errors.ts';

type Failure = Extract<CompileCheck, { kind: 'failed' }>;

const causes: Record<string, Failure['cause']> = {
  '42P01': 'unknown-table',
  '3F000': 'unknown-table',
  '42703': 'unknown-column',
  '42883': 'unknown-function',
  '42601': 'syntax',
};

/** Errors that say nothing against the statement. */
const outOfReach: Record<string, string> = {
  '55P03': 'Another session holds a lock on a table that it uses, and this check does not wait.',
  '42P18': 'The type of a parameter is not known until it has a value.',
  '42P08': 'The type of a parameter is not known until it has a value.',
  '42P02': 'The type of a parameter is not known until it has a value.',
};

/** The last part of the dotted name that starts at `offset`, or its qualifier if that is what the server objects to. */
function spanAt(text: string, offset: number, qualifier: boolean): Span | undefined {
  const tokens = tokenize(text.slice(offset, offset + 1000), 'postgres');
  let last = 0;
  while (tokens[last + 1]?.key === '.') last += 2;
  const token = tokens[qualifier ? Math.max(last - 2, 0) : last];
  return token && { start: offset + token.start, end: offset + token.end };
}

/** `text` is given if the error's position refers to the statement as it was written. */
export function checkFromError({ code = '', message, position }: DatabaseError, text?: string): CompileCheck {
  if (outOfReach[code] || code === '42501' || !/^(42|22|0A|3F)/.test(code)) {
    return { kind: 'not-checked', why: outOfReach[code] ?? `PostgreSQL could not compile it: ${message}.` };
  }
  const cause = message.startsWith('operator') ? 'other' : (causes[code] ?? 'other');
  const failure: Failure = { kind: 'failed', message, cause };
  if (text !== undefined && position) {
    failure.span = spanAt(text, utf16Offset(text, Number(position)), message.includes('FROM-clause'));
  }
  if (cause.startsWith('unknown')) {
    const [, bare, quoted] =
      /^(?:column|function) (?:[^"(]*\.)?([^".( ][^.(]*?)(?: does|\()|"(.+?)"(?: |$)/.exec(message) ?? [];
    const name = quoted ?? bare;
    failure.name = cause === 'unknown-table' ? name?.slice(name.indexOf('.') + 1) : name;
  }
  return failure;
}
