import { CandorError } from '#shared/errors.ts';
import type { Cell } from '#shared/result.ts';
import { findPlaceholders } from '#shared/sql/parameters.ts';
import { translate } from './errors.ts';

export interface BoundStatement {
  text: string;
  values: Cell[];
  /** Translates a server's error, placing it in the statement as it was written. */
  translate(error: unknown): unknown;
}

/** Numbers the placeholders from `$1` without gaps, which is the only form that PostgreSQL takes. */
export function numberPlaceholders(statement: string) {
  const names = new Map<string, number>();
  const shifts: { from: number; by: number }[] = [];
  let text = '';
  let copied = 0;
  for (const { name, start, end } of findPlaceholders(statement, 'postgres')) {
    if (!names.has(name)) names.set(name, names.size + 1);
    const placeholder = `$${names.get(name)}`;
    // Straight after a word, `$1` would be part of that word.
    text +=
      statement.slice(copied, start) + (/[\w$\x80-\uffff]/.test(statement.charAt(start - 1)) ? ' ' : '') + placeholder;
    copied = end;
    shifts.push({ from: text.length, by: end - text.length });
  }
  return {
    text: text + statement.slice(copied),
    names: [...names.keys()],
    original: (offset: number) => offset + (shifts.findLast(({ from }) => from <= offset)?.by ?? 0),
  };
}

export function bindParameters(statement: string, parameters: Record<string, Cell> | undefined): BoundStatement {
  if (!parameters) return { text: statement, values: [], translate: (error) => translate(error, statement) };
  const { text, names, original } = numberPlaceholders(statement);
  const values = names.map((name) => {
    const value = parameters[name];
    if (value === undefined) throw new CandorError('invalid_argument', `No value was given for ${name}.`);
    return value;
  });
  return {
    text,
    values,
    translate(error) {
      const translated = translate(error, text);
      if (translated instanceof CandorError && translated.details.position !== undefined) {
        translated.details.position = original(translated.details.position);
      }
      return translated;
    },
  };
}
