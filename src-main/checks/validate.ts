import type { SqlDialect } from '#shared/engine.ts';
import { describeError } from '#shared/errors.ts';
import type { Inventory } from '#shared/inventory.ts';
import { envelopeNotes } from '#shared/mongo/effect.ts';
import { unknownTables } from '#shared/sql/identifiers.ts';
import { classify, readScript } from '#shared/statements.ts';
import type { CompileCheck, Effect, FieldsCheck, Span, StatementSpan, Verdict } from '#shared/verdict.ts';
import type { Call, Door } from '../calls/operation.ts';
import { compileStatement } from '../calls/operations/structure.ts';
import { checkFields } from './fields/check-fields.ts';
import { withSuggestion } from './suggest.ts';

export interface CheckRequest extends Pick<Call<unknown>, 'caller' | 'target' | 'signal' | 'audit'> {
  statement: string;
  /** Undefined when the schema could not be read. */
  inventory: Inventory | undefined;
}

const compileTimeoutMs = 10_000;
const gravestFirst: Effect[] = ['destructive', 'unknown', 'writes', 'reads'];
const severalStatements = {
  kind: 'not-checked',
  why: 'The text holds several statements, and this check reads one.',
} as const;

/** What each check finds in a statement, and how far it looked. Nothing is executed. */
export async function validatePlanStatement(door: Door, request: CheckRequest): Promise<Verdict> {
  const { engine } = request.target.address;
  const { inventory } = request;
  const statements = readScript(request.statement, engine);
  const only = statements.length === 1 ? statements[0] : undefined;
  const effects = new Set(statements.map(({ text }) => classify(text, engine).effect));
  const effect = gravestFirst.find((candidate) => effects.has(candidate)) ?? 'unknown';

  if (engine === 'mongodb') {
    return {
      guardApplicable: false,
      readOnly: false,
      identifiers: { kind: 'not-applicable' },
      compile: { kind: 'not-applicable' },
      fields: only ? fieldsOf(only, inventory) : severalStatements,
      effect,
      notes: only ? envelopeNotes(only.text) : [],
    };
  }
  const guardViolation = classify(request.statement, engine).violation;
  return {
    guardApplicable: true,
    readOnly: guardViolation === undefined,
    guardViolation,
    identifiers: inventory
      ? { kind: 'checked', unknown: unknownTables(request.statement, engine, inventory) }
      : { kind: 'no-inventory' },
    compile: only ? await compile(door, request, only, engine) : severalStatements,
    fields: { kind: 'not-applicable' },
    effect,
    notes: [],
  };
}

/** Moves a finding's span from the statement to the text around it. */
function placed<Finding extends { span?: Span }>(finding: Finding, { start }: Span): Finding {
  return finding.span
    ? { ...finding, span: { start: finding.span.start + start, end: finding.span.end + start } }
    : finding;
}

function fieldsOf(statement: StatementSpan, inventory: Inventory | undefined): FieldsCheck {
  if (!inventory) return { kind: 'no-inventory' };
  const check = checkFields(statement.text, inventory);
  return check.kind === 'checked' ? { ...check, unseen: check.unseen.map((path) => placed(path, statement)) } : check;
}

async function compile(
  door: Door,
  { caller, target, signal, audit, inventory }: CheckRequest,
  statement: StatementSpan,
  dialect: SqlDialect,
): Promise<CompileCheck> {
  try {
    const input = { statement: statement.text };
    const check = await door(compileStatement, {
      caller,
      target,
      signal,
      audit,
      input,
      budget: { timeoutMs: compileTimeoutMs },
    });
    return check.kind === 'failed'
      ? placed(withSuggestion(check, statement.text, dialect, inventory), statement)
      : check;
  } catch (error) {
    const { code, message } = describeError(error);
    if (code === 'cancelled' || code === 'audit_unavailable') throw error;
    return { kind: 'not-checked', why: message };
  }
}
