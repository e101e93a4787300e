import Database from 'better-sqlite3';
import { CandorError, type ErrorCode } from '#shared/errors.ts';
import { findName, findQuotedText } from '#shared/sql/locate.ts';
import { quoteString } from '#shared/sql/quote.ts';
import { tokenize } from '#shared/sql/tokens.ts';
import type { CompileCheck } from '#shared/verdict.ts';

export type Objection = Extract<CompileCheck, { kind: 'failed' }>;

const nameErrors: [RegExp, Objection['cause']][] = [
  [/no such (?:table|view): (?:main\.)?(.+)/s, 'unknown-table'],
  [/no such column: "(.*)"(?: - should this be a string literal in single-quotes\?)?$/s, 'unknown-column'],
  [/(?:no such column:|has no column named) (.+)/s, 'unknown-column'],
  [/cannot join using column (.+) - column not present/s, 'unknown-column'],
  [/unknown column "(.+)" in foreign key definition/s, 'unknown-column'],
  [/no such function: (.+)/s, 'unknown-function'],
  [/ambiguous column name: (.+)/s, 'other'],
];
const syntaxError = /^near "(.*)": syntax error$|^unrecognized token: "(.*)"$|^incomplete input$/s;

/** SQLite gives a message and no position, so the name is read from the one and found in the statement. */
export function readObjection(message: string, statement: string): Objection {
  const syntax = syntaxError.exec(message);
  if (syntax) {
    const tokens = tokenize(statement, 'sqlite');
    const near = syntax[1] ?? syntax[2];
    const [only, another] = near === undefined ? tokens.slice(-1) : tokens.filter(({ text }) => text === near);
    const span = only && !another ? { start: only.start, end: only.end } : undefined;
    return { kind: 'failed', message, cause: 'syntax', span };
  }
  for (const [pattern, cause] of nameErrors) {
    const name = pattern.exec(message)?.[1];
    if (name === undefined) continue;
    const text = message.endsWith('single-quotes?') && findQuotedText(statement, 'sqlite', name);
    if (text)
      return { kind: 'failed', message, cause: 'quoting', name, span: text, closest: quoteString(name, 'sqlite') };
    return { kind: 'failed', message, cause, name, span: findName(statement, 'sqlite', name) };
  }
  return { kind: 'failed', message, cause: 'other' };
}

const fileErrors: [RegExp, ErrorCode, string, string][] = [
  [
    /^SQLITE_BUSY/,
    'database_error',
    'is locked by another tab or program',
    'Finish the transaction or close the result that holds it, then try again.',
  ],
  [/^SQLITE_NOTADB/, 'unavailable', 'is not a SQLite database', 'It may be encrypted, or a file of another kind.'],
  [
    /^SQLITE_CORRUPT/,
    'database_error',
    'is damaged',
    'Work on a copy. PRAGMA integrity_check lists the damage, and the sqlite3 command .recover saves what it can.',
  ],
  [
    /^SQLITE_READONLY/,
    'database_error',
    'cannot be written',
    'Check the permissions of the file and its folder. SQLite keeps its journal beside the file.',
  ],
];

/** The driver reports some mistakes in a statement as a RangeError or TypeError. */
export function translateError(error: unknown, path: string, statement = ''): unknown {
  if (error instanceof RangeError || error instanceof TypeError)
    return new CandorError('database_error', error.message);
  if (!(error instanceof Database.SqliteError)) return error;
  const { code: engineCode, message } = error;
  for (const [pattern, code, problem, hint] of fileErrors) {
    if (pattern.test(engineCode)) return new CandorError(code, `${path} ${problem}: ${message}.`, { hint, engineCode });
  }
  const { cause, span, closest } = readObjection(message, statement);
  return new CandorError(cause === 'syntax' ? 'syntax_error' : 'database_error', message, {
    engineCode,
    position: span?.start,
    hint: cause === 'quoting' ? `Double quotes enclose a name. For text, write ${closest}.` : undefined,
  });
}
