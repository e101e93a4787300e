import type { SqlDialect } from '../engine.ts';
import type { Span } from '../verdict.ts';
import { Scanner } from './scanner.ts';
import { splitSql } from './split.ts';

export interface Placeholder extends Span {
  /** As written (`$1`, `:name`). The nth bare `?` of a statement is `?n`. */
  name: string;
}

/** The placeholders in these belong to what is being defined. */
const definition = /^(?:PREPARE|CREATE\s+(?:OR\s+REPLACE\s+)?(?:FUNCTION|PROCEDURE))\b/i;

/** Every use of a parameter, in order. */
export function findPlaceholders(text: string, dialect: SqlDialect): Placeholder[] {
  if (!/[$?:@]/.test(text)) return [];
  const found: Placeholder[] = [];
  for (const statement of splitSql(text, dialect)) {
    if (definition.test(statement.text)) continue;
    const scanner = new Scanner(statement.text, dialect);
    for (let bare = 0; scanner.next();) {
      if (scanner.kind !== 'parameter') continue;
      const name = scanner.text === '?' ? `?${++bare}` : scanner.text;
      found.push({ name, start: statement.start + scanner.start, end: statement.start + scanner.end });
    }
  }
  return found;
}

/** The names of the parameters that need a value, each once. */
export function findParameters(text: string, dialect: SqlDialect): string[] {
  return [...new Set(findPlaceholders(text, dialect).map(({ name }) => name))];
}
