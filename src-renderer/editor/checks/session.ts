import { useResults } from '../../results/store.ts';

const changesNames =
  /\b(?:(?:CREATE|REPLACE|INTO|LOCAL|GLOBAL)\s+TEMP(?:ORARY)?\s|search_path\b|SET\s+(?:ROLE|SCHEMA)\s)|(?:^|[;\n])[ \t]*(?:ATTACH|USE|LOAD)\s/i;

/** The tabs whose sessions may know names that no other session does. */
const tabsWithOwnNames = new Set<string>();

export function noteRun(tabId: string, text: string): void {
  if (changesNames.test(text)) tabsWithOwnNames.add(tabId);
}

/**
 * The checks use a session of their own. It cannot see a tab's temporary tables, search path or open transaction,
 * and it would object to a CREATE that has just succeeded.
 */
export function wouldMislead(tabId: string, statement: string): boolean {
  const { transactions, runs } = useResults.getState();
  const run = runs[tabId];
  const hasRun = run !== undefined && !run.failure && run.text.includes(statement);
  return hasRun || tabsWithOwnNames.has(tabId) || (transactions[tabId] ?? 'idle') !== 'idle';
}

const creation = /\bCREATE\s+(?:\w+\s+){0,3}?(?:TABLE|VIEW)\s+(?:IF\s+NOT\s+EXISTS\s+)?("[^"]+"|[^\s(;]+)/gi;
const bare = (name: string) => name.replaceAll('"', '').toLowerCase().split('.').at(-1);

/** Whether a script makes a table of this name, which then is no mistake further down. */
export function creates(script: string, name: string): boolean {
  return script.matchAll(creation).some(([, created = '']) => bare(created) === bare(name));
}
