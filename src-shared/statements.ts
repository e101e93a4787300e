import type { Engine } from './engine.ts';
import { CandorError } from './errors.ts';
import { limits } from './limits.ts';
import { changesCollections, classifyEnvelope } from './mongo/effect.ts';
import { splitEnvelopes } from './mongo/split.ts';
import { changesSchema, classifySql } from './sql/guard.ts';
import { maskSecrets } from './sql/mask.ts';
import { checkNesting, splitSql } from './sql/split.ts';
import type { Classification, StatementSpan } from './verdict.ts';

const tooLongHint = 'Split it, or load the data with an import.';

export function splitStatements(text: string, engine: Engine, most = Infinity): StatementSpan[] {
  return engine === 'mongodb' ? splitEnvelopes(text, most) : splitSql(text, engine, most);
}

export function classify(statement: string, engine: Engine): Classification {
  return engine === 'mongodb' ? classifyEnvelope(statement) : classifySql(statement, engine);
}

export function changesInventory(statement: string, engine: Engine): boolean {
  return engine === 'mongodb' ? changesCollections(statement) : changesSchema(statement, engine);
}

/** Text as it may be stored. PostgreSQL's rules stand in where there is no dialect. */
export function withoutSecrets(text: string, engine?: Engine): string {
  return maskSecrets(text, engine === undefined || engine === 'mongodb' ? 'postgres' : engine);
}

export function checkSize(what: 'script' | 'statement', text: string): void {
  const limit = what === 'script' ? limits.scriptCharacters : limits.statementCharacters;
  if (text.length <= limit) return;
  throw new CandorError('limit_exceeded', `The ${what} is longer than ${limit.toLocaleString('en')} characters.`, {
    hint: tooLongHint,
  });
}

/** MongoDB's nesting is checked where its JSON is read. */
export function checkStatement(text: string, engine: Engine): void {
  checkSize('statement', text);
  if (engine !== 'mongodb') checkNesting(text, engine);
}

/** The statements of a script. Nothing of it runs unless all of it is within the limits. */
export function readScript(text: string, engine: Engine): StatementSpan[] {
  checkSize('script', text);
  const statements = splitStatements(text, engine, limits.scriptStatements + 1);
  if (statements.length > limits.scriptStatements) {
    const most = limits.scriptStatements.toLocaleString('en');
    throw new CandorError('limit_exceeded', `The script has more than ${most} statements.`, { hint: tooLongHint });
  }
  if (statements.length === 0) throw new CandorError('invalid_argument', 'There is no statement to run.');
  for (const statement of statements) checkStatement(statement.text, engine);
  return statements;
}

/** The statements that the confirmation gate asks about. */
export function gatedStatements(statements: StatementSpan[], engine: Engine): { text: string; reason: string }[] {
  return statements.flatMap(({ text }) => {
    const reason = classify(text, engine).confirm;
    return reason ? [{ text, reason }] : [];
  });
}
