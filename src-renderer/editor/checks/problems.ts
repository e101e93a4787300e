import type { Engine } from '#shared/engine.ts';
import { describeError } from '#shared/errors.ts';
import { isShellSyntax, parseEnvelope } from '#shared/mongo/envelope.ts';
import { quoteIfNeeded } from '#shared/sql/quote.ts';
import { isName, tokenize, unquote } from '#shared/sql/tokens.ts';
import type { CompileCheck, Span, StatementSpan, UnseenPath, Verdict } from '#shared/verdict.ts';

/** An objection to a part of a statement. Spans are offsets into the statement. */
export interface Problem extends Span {
  /** A sample's silence is only a warning, since the field may exist elsewhere. */
  severity: 'error' | 'warning';
  message: string;
  fix?: StatementSpan & { title: string };
}

/** The word or character at an offset; at the end of the text, the last one. */
export function spanAt(text: string, offset: number): Span {
  if (offset >= text.length) return { start: Math.max(0, text.length - 1), end: text.length };
  const word = /^(?:"[^"\n]*"|'[^'\n]*'|[\p{L}\p{N}_$]+(?:\.[\p{L}\p{N}_$]+)*)/u.exec(text.slice(offset, offset + 300));
  return { start: offset, end: offset + (word?.[0].length ?? 1) };
}

function compileProblem(check: Extract<CompileCheck, { kind: 'failed' }>, statement: string, engine: Engine): Problem {
  const { message, cause, closest, span } = check;
  const problem: Problem = { ...(span ?? spanAt(statement, 0)), severity: 'error', message };
  if (!span || !closest || engine === 'mongodb') return problem;
  if (cause === 'quoting') return { ...problem, fix: { ...span, text: closest, title: `Change to ${closest}` } };
  // The span may cover `alias.name`, of which only the name is wrong.
  const last = tokenize(statement.slice(span.start, span.end), engine).at(-1);
  if (!isName(last) || (last.kind === 'quoted' && unquote(last) === closest)) return problem;
  const text = cause === 'unknown-function' ? closest : quoteIfNeeded(closest, engine);
  return { ...problem, fix: { start: span.start + last.start, end: span.end, text, title: `Change to ${text}` } };
}

function pathProblem({ path, closest, message, span }: UnseenPath, statement: string): Problem {
  const problem: Problem = { ...(span ?? spanAt(statement, 0)), severity: 'warning', message };
  const inJson = (name: string) => JSON.stringify(name).slice(1, -1);
  const found = span ? statement.slice(span.start, span.end).indexOf(inJson(path)) : -1;
  if (!closest || found === -1) return problem;
  const start = problem.start + found;
  return {
    ...problem,
    fix: { start, end: start + inJson(path).length, text: inJson(closest), title: `Change to ${closest}` },
  };
}

/** Only what the engine or the sample objected to. A write is no mistake in the person's own statement. */
export function verdictProblems({ compile, fields }: Verdict, statement: string, engine: Engine): Problem[] {
  if (compile.kind === 'failed') return [compileProblem(compile, statement, engine)];
  return fields.kind === 'checked' ? fields.unseen.map((unseen) => pathProblem(unseen, statement)) : [];
}

/** What is wrong with a MongoDB statement's form, which takes no database to see. */
export async function envelopeProblems(statement: string): Promise<Problem[]> {
  const isShell = isShellSyntax(statement);
  try {
    if (!isShell) return parseEnvelope(statement) && [];
    const { shellToEnvelope } = await import('#shared/mongo/shell.ts');
    const fix = { start: 0, end: statement.length, text: shellToEnvelope(statement), title: 'Convert to the envelope' };
    return [{ ...spanAt(statement, 0), severity: 'error', message: 'Shell syntax cannot be run here.', fix }];
  } catch (thrown) {
    const { message, hint, position = 0 } = describeError(thrown);
    const sentences = [isShell && 'Shell syntax cannot be run here.', message.replace(/:\n[^]*/, '.'), hint];
    return [{ ...spanAt(statement, position), severity: 'error', message: sentences.filter(Boolean).join(' ') }];
  }
}
