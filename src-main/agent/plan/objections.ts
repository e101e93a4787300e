import { describeVerdict } from '#shared/verdict-words.ts';
import type { Verdict } from '#shared/verdict.ts';

/** What the checks hold against a statement's names and syntax. Writing is no objection: a write is only marked. */
export function objectionsTo(verdict: Verdict): string[] {
  // Where the engine has looked, it knows better than the inventory which tables exist.
  const compiled = ['passed', 'failed'].includes(verdict.compile.kind);
  const heard = compiled ? ['compile'] : ['identifiers', 'fields'];
  return describeVerdict(verdict)
    .checks.filter(({ id, look }) => look === 'objected' && heard.includes(id))
    .map(({ detail }) => detail);
}
