import type { Inventory, TableRef } from '#shared/inventory.ts';

const SUGGESTIONS = 8;
const LONGEST_NAME = 200;

const part = (name: string) => (/^[\p{L}\p{N}_]+$/u.test(name) ? name : `"${name.replaceAll('"', '""')}"`);

/** The `@name` that pins a table, with its schema unless that is the first one searched. */
export function mentionOf({ schema, name }: TableRef, inventory?: Inventory): string {
  return schema === inventory?.searchPath[0] ? `@${part(name)}` : `@${part(schema)}.${part(name)}`;
}

/** The `@name` being typed just before the caret. The `@` of an e-mail address is none. */
export function mentionBefore(text: string, caret: number): { start: number; typed: string } | undefined {
  const typed = /(?<![\p{L}\p{N}_])@([\p{L}\p{N}_.]*)$/u.exec(
    text.slice(Math.max(0, caret - LONGEST_NAME), caret),
  )?.[1];
  return typed === undefined ? undefined : { start: caret - typed.length - 1, typed };
}

/** Tables whose name holds `typed`. Those that start with it come first, and the shorter among them. */
export function suggestTables({ tables }: Inventory, typed: string): TableRef[] {
  const wanted = typed.toLowerCase();
  const nameOf = ({ schema, name }: TableRef) => (wanted.includes('.') ? `${schema}.${name}` : name).toLowerCase();
  return tables
    .map((table) => ({ table, at: nameOf(table).indexOf(wanted) }))
    .filter(({ table, at }) => at >= 0 && !table.partitionOf)
    .sort((a, b) => Math.sign(a.at) - Math.sign(b.at) || (wanted ? a.table.name.length - b.table.name.length : 0))
    .slice(0, SUGGESTIONS)
    .map(({ table }) => table);
}
