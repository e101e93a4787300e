import { z } from 'zod';
import type { SqlDialect } from '#shared/engine.ts';
import { CandorError } from '#shared/errors.ts';
import type { PlanNode } from '#shared/query-plan.ts';
import type { Column, Row } from '#shared/result.ts';
import { quoteTable } from '#shared/sql/quote.ts';
import { explainStatement, readOnlyQuery } from '../../calls/operations/statements.ts';
import { collectRead } from '../../calls/collect.ts';
import { Describer } from '../grounding/describe.ts';
import { type Evidence, summarize, tellResult } from './evidence.ts';
import { maxProfiledColumns, profileStatement } from './profile.ts';
import { findTable, inventoryOf } from './schema-tools.ts';
import { defineTool, type Outcome, type ToolContext } from './tool.ts';

const sqlInput = z.object({ sql: z.string().trim().min(1) });

const outcomeOf = (evidence: Evidence): Outcome => ({
  summary: summarize(evidence.table),
  evidence,
  tell: tellResult(evidence),
});

function read({ door, call, ledger }: ToolContext, statement: string): Promise<Evidence> {
  return ledger.read(statement, (budget) =>
    collectRead(door, readOnlyQuery, { ...call, budget, input: { statement } }),
  );
}

export const runReadQuery = defineTool({
  name: 'run_read_query',
  description: 'Runs one read-only SQL statement. Its result gets an id, such as r1, for claims to cite.',
  input: sqlInput,
  prepare: ({ sql }, context) => ({
    summary: 'Run a read',
    statement: sql,
    run: async () => outcomeOf(await read(context, sql)),
  }),
});

const planColumns: Column[] = [
  { name: 'step', type: '', kind: 'text' },
  { name: 'estimated_rows', type: '', kind: 'number' },
  { name: 'cost', type: '', kind: 'number' },
  { name: 'details', type: '', kind: 'text' },
];

function planRows(nodes: PlanNode[], indent = ''): Row[] {
  return nodes.flatMap(({ title, subject, estimatedRows, cost, details, children }) => [
    [
      indent + [title, subject].filter(Boolean).join(' on '),
      estimatedRows?.toString() ?? null,
      cost?.toString() ?? null,
      details.map((detail) => detail.join(': ')).join('; '),
    ],
    ...planRows(children, `${indent}  `),
  ]);
}

export const explainQuery = defineTool({
  name: 'explain_query',
  description:
    'Gives the estimated plan of a read without running it. Pass the statement without EXPLAIN. It can be cited.',
  input: sqlInput,
  prepare({ sql }, { door, call, ledger }) {
    const statement = `${call.target.address.engine === 'sqlite' ? 'EXPLAIN QUERY PLAN' : 'EXPLAIN'} ${sql}`;
    return {
      summary: 'Estimate a plan',
      statement,
      async run() {
        const evidence = await ledger.read(statement, async (budget) => {
          const rows = planRows((await door(explainStatement, { ...call, budget, input: { statement: sql } })).roots);
          return { columns: planColumns, rows: rows.slice(0, budget.maxRows), truncated: rows.length > budget.maxRows };
        });
        return outcomeOf(evidence);
      },
    };
  },
});

export const profileTable = defineTool({
  name: 'profile_table',
  description: "Counts rows, nulls and distinct values, and finds the range, of a table's columns. It can be cited.",
  input: z.object({ table: z.string().min(1), columns: z.array(z.string()).nullish() }),
  prepare(input, context) {
    const { target } = context.call;
    const inventory = inventoryOf(context);
    const table = findTable(inventory, input.table);
    const describer = new Describer(target, inventory);
    const named = (input.columns ?? []).map((written) => {
      const name = written.replaceAll('"', '');
      const column =
        table.columns.find((each) => each.name === name) ??
        table.columns.find((each) => each.name.toLowerCase() === name.toLowerCase());
      if (!column) throw new CandorError('invalid_argument', `${table.name} has no column ${written}.`);
      return column;
    });
    // A withheld column that is asked for by name goes to the door, which refuses it and records that.
    const wanted = named.length > 0 ? named : table.columns.filter((column) => !describer.isWithheld(table, column));
    if (wanted.length === 0) throw new CandorError('forbidden', `${table.name} has no column that may be profiled.`);
    const columns = wanted.slice(0, maxProfiledColumns);
    const statement = profileStatement(quoteTable(table), columns, target.address.engine as SqlDialect);
    const skipped = named.length > 0 ? wanted.length - columns.length : table.columns.length - columns.length;
    const note =
      skipped > 0 ? `\nNot profiled, being withheld or past the first ${maxProfiledColumns}: ${skipped}.` : '';
    return {
      summary: `Profile ${table.name}`,
      statement,
      async run() {
        const evidence = await read(context, statement);
        return { ...outcomeOf(evidence), tell: (tokens) => tellResult(evidence)(tokens) + note };
      },
    };
  },
});
