import type { RunBudget } from '#shared/agent-events.ts';
import type { Connection } from '#shared/connection.ts';
import { engineNames } from '#shared/engine.ts';
import type { Contract } from '../opening.ts';
import { sqlRule } from '../plan/contract.ts';

export function autoContract({ address, withheld }: Connection, budget: RunBudget): Contract {
  const rules = [
    `You answer a question about a ${engineNames[address.engine]} database by calling tools. You can only read.`,
    `Query with run_read_query, then end with compose_report, or with cannot_answer if the data is not there.`,
    `Every claim cites results of this run by id. Earlier answers in the conversation cannot be cited: read again.`,
    `Each figure in a claim is looked up in the cited cells, so compute totals, shares and differences in SQL.`,
    `Add a table or a chart to the report where it helps. Put any index or rewrite that you advise in its proposals.`,
    `You have ${budget.statements} statements of ${budget.statementMs / 1000} s and ${budget.rowsPerRead} rows each. A failed one counts, and is not run again.`,
    withheld?.length && 'A statement that touches a WITHHELD column is refused, so name columns instead of using *.',
    sqlRule,
  ];
  return { rules: rules.filter(Boolean).join('\n'), cue: 'Find out with the tools.' };
}
