import type { AgentMode, Subject } from '#shared/agent-events.ts';
import type { Connection } from '#shared/connection.ts';
import { withoutSecrets } from '#shared/statements.ts';
import { clip } from './tokens.ts';

/** Where engines put a row's values: between quotes or brackets, which it may itself hold or leave open, or as a number. */
const quotation = /"[^]*"|(?<!\w)'[^]*'|\([^]*\)|\{[^]*\}|(?:["({]|(?<!\w)')[^]*|-?\d[\d.:-]*/g;

function withoutValues(error: string, statement: string): string {
  const written = statement.toLowerCase();
  const isWritten = (text: string) => written.includes(text.replaceAll(/^["'({]|["')}]$/g, '').toLowerCase());
  // Later lines show the row or the input line that failed.
  return error.replaceAll(quotation, (text) => (isWritten(text) ? text : '[…]')).replace(/\n[^]*/, '');
}

/**
 * A statement and its error as a model may see them. An error can quote rows, so plan mode keeps only what the
 * statement itself says, and no error is sent that might quote a password or a withheld column.
 */
export function sendable(about: Subject, mode: AgentMode, { address, withheld }: Connection): Subject {
  const statement = withoutSecrets(about.statement, address.engine);
  if (!about.error || withheld?.length || statement !== about.statement) return { statement };
  const error = about.error.slice(0, 20_000);
  return { statement, error: clip(mode === 'plan' ? withoutValues(error, statement) : error, 2000) };
}
