import type { Command } from './command.ts';

/** Each command is loaded when it is named. */
export const commands: Record<string, { summary: string; load: () => Promise<{ command: Command }> }> = {
  web: { summary: 'Serve the studio to a browser on this machine', load: () => import('./web.ts') },
  query: { summary: 'Run a statement or a script, in one session', load: () => import('./query.ts') },
  import: { summary: 'Load a CSV, JSON or Parquet file into a table', load: () => import('./import.ts') },
  schema: { summary: 'List tables and columns', load: () => import('./schema.ts') },
  check: { summary: 'Check a statement without running it', load: () => import('./check.ts') },
  plan: { summary: 'Have a model draft one statement, and check it', load: () => import('./plan.ts') },
  auto: { summary: 'Have a model answer from reads, whose rows it is sent', load: () => import('./auto.ts') },
  gateway: { summary: 'Serve databases read-only to outside agents, over MCP', load: () => import('./gateway.ts') },
  audit: { summary: 'List the calls that were made, oldest first', load: () => import('./audit.ts') },
};
