import type { Engine } from '#shared/engine.ts';
import { splitStatements } from '#shared/statements.ts';

/** What must follow `text` so that a statement written next is one of its own. */
export function terminatorFor(text: string, engine: Engine): string {
  if (engine === 'mongodb') return '';
  const count = splitStatements(text, engine).length;
  return ['', ';', '\n;'].find((ending) => splitStatements(`${text}${ending}\nSELECT`, engine).length > count) ?? '';
}
