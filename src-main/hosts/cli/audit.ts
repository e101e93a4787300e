import { once } from 'node:events';
import type { AuditRow } from '#shared/audit.ts';
import { printable } from '../../util/printable.ts';
import { defineCommand, print, printJson, say, wholeNumber } from './command.ts';
import { openCliCore } from './connect.ts';

const shownToAPerson = 50;

function describe({ occurred_at, outcome, mode, tool, server_name, elapsed_ms, sql, error_message }: AuditRow): string {
  const call = [occurred_at, outcome.padEnd(9), mode, tool, server_name, elapsed_ms !== null && `${elapsed_ms} ms`];
  const lines = [call.filter(Boolean).join('  '), sql?.replaceAll(/\s+/g, ' '), error_message];
  return lines
    .flatMap((line) => (line ? printable(line.length > 200 ? `${line.slice(0, 200)}…` : line) : []))
    .join('\n    ');
}

export const command = defineCommand({
  usage: '[text]',
  options: {
    json: { help: 'Print one row of audit_calls a line' },
    last: { value: 'N', help: `Only the last N calls. The default is ${shownToAPerson}, or all with --json` },
    mode: { value: 'NAME', help: 'Only calls by person, plan, auto or gateway' },
    outcome: { value: 'NAME', help: 'Only calls with this outcome, or "problems" for all that did not succeed' },
  },
  async run({ args: [text], options: { json, last, mode, outcome }, signal }) {
    await using core = openCliCore();
    const limit = last === undefined ? (json ? undefined : shownToAPerson) : wholeNumber('last', last);
    let count = 0;
    for (const row of core.store.audit.oldestFirst({ text, mode, outcome, typing: json }, limit)) {
      if (json) printJson(row);
      else print(describe(row));
      if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain', { signal });
      count++;
    }
    if (count === 0 && !json) say('No such call is recorded.');
  },
});
