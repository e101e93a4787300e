import type { SqlDialect } from '#shared/engine.ts';
import type { Inventory } from '#shared/inventory.ts';
import { Outline } from '#shared/sql/outline.ts';
import { tableUses } from '#shared/sql/table-names.ts';
import { unquote } from '#shared/sql/tokens.ts';
import { describeVerdict } from '#shared/verdict-words.ts';
import type { CompileCheck, Verdict } from '#shared/verdict.ts';
import { namedBy } from '../grounding/rank.ts';
import { clip } from '../tokens.ts';

/** What the checks hold against a statement's names and syntax. Writing is no objection: a write is only marked. */
export function objectionsTo(verdict: Verdict): string[] {
  // Where the engine has looked, it knows better than the inventory which tables exist.
  const compiled = ['passed', 'failed'].includes(verdict.compile.kind);
  const heard = compiled ? ['compile'] : ['identifiers', 'fields'];
  return describeVerdict(verdict)
    .checks.filter(({ id, look }) => look === 'objected' && heard.includes(id))
    .map(({ detail }) => detail);
}

/** For a column that is missing: what the draft's tables do hold, and which others hold that name. */
export function columnFacts(
  statement: string,
  check: CompileCheck,
  dialect: SqlDialect,
  { tables }: Inventory,
): string[] {
  if (check.kind !== 'failed' || check.cause !== 'unknown-column') return [];
  const written = tableUses(new Outline(statement, dialect)).map(({ parts }) => parts.map(unquote).join('.'));
  const used = [...new Set(written)].slice(0, 6).flatMap((name) => tables.find(namedBy(name)) ?? []);
  const wanted = check.name?.split('.').at(-1)?.toLowerCase();
  const holders = tables.filter(({ columns }) => columns.some(({ name }) => name.toLowerCase() === wanted));
  const list = (items: { name: string }[]) => clip(items.map(({ name }) => name).join(', '), 600);
  return [
    ...used.map((table) => `The columns of ${table.name} are ${list(table.columns)}.`),
    ...(holders.length > 0 && holders.length <= 5 ? [`${wanted} is a column of ${list(holders)}.`] : []),
  ];
}
