import { CandorError } from '#shared/errors.ts';
import type { Cell } from '#shared/result.ts';
import { findPlaceholders } from '#shared/sql/parameters.ts';

/** The server takes only placeholders numbered from `$1` without gaps. Padding keeps every position as it was written. */
export function bindParameters(statement: string, parameters: Record<string, Cell> | undefined) {
  const placeholders = parameters ? findPlaceholders(statement, 'postgres') : [];
  const names = [...new Set(placeholders.map(({ name }) => name))].sort((a, b) => +a.slice(1) - +b.slice(1));
  const numbers = new Map(names.map((name, index) => [name, index + 1]));
  let text = '';
  for (const { name, start } of placeholders) {
    text += statement.slice(text.length, start) + `$${numbers.get(name)}`.padEnd(name.length);
  }
  const values = names.map((name) => {
    const value = parameters?.[name];
    if (value === undefined) throw new CandorError('invalid_argument', `No value was given for ${name}.`);
    return value;
  });
  return { text: text + statement.slice(text.length), values };
}
