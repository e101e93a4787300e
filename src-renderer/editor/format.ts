import { duckdb, formatDialect, type FormatOptionsWithDialect, postgresql, sqlite } from 'sql-formatter';
import type { Engine, SqlDialect } from '#shared/engine.ts';
import { CandorError } from '#shared/errors.ts';
import { type Json, parseJson } from '#shared/mongo/json.ts';
import { tokenize } from '#shared/sql/tokens.ts';
import { splitStatements } from '#shared/statements.ts';

const LONGEST_TEXT = 200_000;
const LINE_WIDTH = 80;
const dialects: Record<SqlDialect, FormatOptionsWithDialect> = {
  postgres: { dialect: postgresql, paramTypes: { named: [':'], numbered: ['$'] } },
  sqlite: { dialect: sqlite },
  duckdb: { dialect: duckdb },
};

const unformattable = (why: string) => new CandorError('unsupported', `The text was left as it is: ${why}.`);

function formatSql(statement: string, dialect: SqlDialect): string {
  let formatted: string;
  try {
    formatted = formatDialect(statement, dialects[dialect]);
  } catch {
    throw unformattable('the formatter could not read it');
  }
  // The formatter has a lexer of its own, so its work is kept only if the engine's tokens are the same.
  const tokens = (text: string) =>
    JSON.stringify(
      tokenize(text, dialect, { comments: true }).map((token) =>
        token.kind === 'comment' ? token.text.replaceAll(/\s/g, '') : token.text,
      ),
    );
  if (tokens(formatted) !== tokens(statement))
    throw unformattable('formatting would have changed more than its spacing');
  return formatted;
}

/** Keys and values are copied as they were written, so no number is rounded. */
function formatJson(node: Json, source: string, indent: string, room: number): string {
  if (node.type !== 'object' && node.type !== 'array') return source.slice(node.start, node.end);
  const inner = `${indent}  `;
  const entries =
    node.type === 'array'
      ? node.items.map((value) => ({ lead: '', value }))
      : node.members.map(({ keySpan, value }) => ({ lead: `${source.slice(keySpan.start, keySpan.end)}: `, value }));
  const parts = entries.map(
    ({ lead, value }) => lead + formatJson(value, source, inner, LINE_WIDTH - inner.length - lead.length),
  );
  const [open, close, pad] = node.type === 'array' ? ['[', ']', ''] : ['{', '}', ' '];
  if (parts.length === 0) return open + close;
  const line = open + pad + parts.join(', ') + pad + close;
  return line.length < room && !line.includes('\n')
    ? line
    : `${open}\n${inner}${parts.join(`,\n${inner}`)}\n${indent}${close}`;
}

function formatEnvelope(statement: string): string {
  const root = parseJson(statement);
  if (statement.replaceAll(/"(?:[^"\\]|\\.)*"/g, '').includes('/'))
    throw unformattable('formatting would have dropped a comment');
  return formatJson(root, statement, '', 0);
}

/** Changes the spacing inside each statement, and nothing else. */
export function formatText(text: string, engine: Engine): string {
  if (text.length > LONGEST_TEXT) {
    throw new CandorError(
      'limit_exceeded',
      `Up to ${LONGEST_TEXT.toLocaleString('en')} characters are formatted at a time.`,
      {
        hint: 'Select a part of the text.',
      },
    );
  }
  let formatted = '';
  let copied = 0;
  for (const { start, end, text: statement } of splitStatements(text, engine)) {
    formatted +=
      text.slice(copied, start) + (engine === 'mongodb' ? formatEnvelope(statement) : formatSql(statement, engine));
    copied = end;
  }
  return formatted + text.slice(copied);
}
