import type { StatementSpan } from '../verdict.ts';
import { closingQuote, skipBlank } from './json.ts';

/** Where the statement at `start` ends: after an envelope's closing brace, or before a semicolon or the next statement. */
function statementEnd(text: string, start: number): number {
  const isEnvelope = text[start] === '{';
  let depth = 0;
  let end = start;
  for (let at = start; at < text.length; at = skipBlank(text, end)) {
    const character = text.charAt(at);
    if (depth <= 0 && at > start) {
      const opensStatement = character === '{' || text.startsWith('db.', at);
      if (character === ';' || (opensStatement && text.slice(end, at).includes('\n'))) break;
    }
    end = character === '"' || character === "'" ? Math.min(closingQuote(text, at) + 1, text.length) : at + 1;
    if ('{[('.includes(character)) depth++;
    else if ('}])'.includes(character) && --depth === 0 && isEnvelope) return continues(text, end) ? text.length : end;
  }
  return end;
}

/** A comma or closer after the closing brace means that it came too early, and that what precedes it must not run. */
function continues(text: string, end: number): boolean {
  const at = skipBlank(text, end);
  if (text[at] === ',') return text[skipBlank(text, at + 1)] === '"';
  return text[at] === '}' || text[at] === ']';
}

/** Envelopes follow one another, with or without a semicolon or comma. Other text is kept, so that it gets its error. */
export function splitEnvelopes(text: string, most = Infinity): StatementSpan[] {
  const statements: StatementSpan[] = [];
  for (let start = skipBlank(text, 0); start < text.length && statements.length < most;) {
    const isSeparator = text[start] === ';' || text[start] === ',';
    const end = isSeparator ? start + 1 : statementEnd(text, start);
    if (!isSeparator) statements.push({ text: text.slice(start, end), start, end });
    start = skipBlank(text, end);
  }
  return statements;
}
