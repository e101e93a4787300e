import { z } from 'zod';
import { quoteIdentifier, quoteTable } from '#shared/sql/quote.ts';
import { JsonRows } from '../calls/json-rows.ts';
import { readCommand } from '../calls/operations/read-command.ts';
import { explainStatement, readOnlyQuery } from '../calls/operations/statements.ts';
import { readSchema } from '../calls/operations/structure.ts';
import { describeTables, listDatabases, listServers } from './listings.ts';
import { type Authorized, defineTool, type Tool, type ToolContext } from './tool.ts';

/** Models often send null for an argument that they mean to leave out. */
const optional = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => value ?? undefined, schema.optional());

const name = z.string().min(1).max(256);
const target = { server: name, database: name };
const sql = z.string().min(1).max(1_000_000);
const limit = optional(z.int().min(1));
const reason = optional(z.string().max(2000));
const takesReason = { takesReason: true };
const mostHistory = 1000;

const elapsedSince = (began: number) => Math.round(performance.now() - began);

async function read({ door }: ToolContext, { call, constraints }: Authorized, statement: string, most: number) {
  const isMongo = call.target.address.engine === 'mongodb';
  const artifact = new JsonRows(isMongo);
  const budget = { ...call.budget, maxRows: Math.min(most, constraints.rowLimit) };
  const began = performance.now();
  const { truncated } = await door(isMongo ? readCommand : readOnlyQuery, {
    ...call,
    input: { statement },
    budget,
    artifact,
  });
  const columns = JSON.stringify(artifact.names);
  return `{"columns":${columns},"rows":${artifact.toString()},"truncated":${truncated},"elapsed_ms":${elapsedSince(began)}}`;
}

function compactPlan(raw: string): unknown {
  try {
    return JSON.parse(raw);
  } catch {
    return raw;
  }
}

export const tools: Record<string, Tool> = {
  list_servers: defineTool({
    description: 'Servers and databases you may use, with each kind: postgres, mongo, sqlite or duckdb.',
    input: z.strictObject({}),
    run: (_, context) => context.recorded(() => JSON.stringify({ servers: listServers(context) })),
  }),
  list_databases: defineTool({
    description: "A server's databases.",
    input: z.strictObject({ server: name }),
    run: ({ server }, context) => context.recorded(() => JSON.stringify({ databases: listDatabases(context, server) })),
  }),
  describe_schema: defineTool({
    description: 'Tables and columns. On mongo, collections and the fields seen in a sample.',
    input: z.strictObject({ ...target, schema: optional(name), table: optional(name) }),
    async run(wanted, { authorize, door }) {
      const { call } = await authorize('schema_read');
      return JSON.stringify(describeTables(await door(readSchema, { ...call, input: {} }), wanted));
    },
  }),
  sample_table: defineTool({
    description: 'The first rows of a table or collection (default 10).',
    input: z.strictObject({ ...target, table: name, schema: optional(name), limit, reason }),
    async run({ table, schema, limit: most = 10 }, context) {
      const authorized = await context.authorize('query_read', takesReason);
      const statement =
        authorized.call.target.address.engine === 'mongodb'
          ? JSON.stringify({ find: table })
          : `SELECT * FROM ${schema ? quoteTable({ schema, name: table }) : quoteIdentifier(table)}`;
      return read(context, authorized, statement, most);
    },
  }),
  run_query: defineTool({
    description:
      'Runs one read. sql is a SELECT, or on mongo a JSON find, aggregate, count or distinct command such as ' +
      '{"find":"users","filter":{"active":true}}. limit defaults to 1000; truncated means more rows exist. ' +
      'SQL values come back as exact text. Some databases require a reason.',
    input: z.strictObject({ ...target, sql, limit, reason }),
    run: async (input, context) =>
      read(context, await context.authorize('query_read', takesReason), input.sql, input.limit ?? 1000),
  }),
  explain: defineTool({
    description: 'The plan of a read, without running it.',
    input: z.strictObject({ ...target, sql, reason }),
    async run(input, { authorize, door }) {
      const { call } = await authorize('query_read', takesReason);
      const began = performance.now();
      const { raw } = await door(explainStatement, { ...call, input: { statement: input.sql } });
      return JSON.stringify({ plan: compactPlan(raw), elapsed_ms: elapsedSince(began) });
    },
  }),
  check_query: defineTool({
    description: 'Checks the names in a query without running it. On mongo a wrong field is no error, so check first.',
    input: z.strictObject({ ...target, sql }),
    async run(input, { authorize, door }) {
      const { call } = await authorize('query_read');
      const { checkQuery } = await import('./check-query.ts');
      return JSON.stringify(await checkQuery(door, call, input.sql));
    },
  }),
  get_query_history: defineTool({
    description: 'Your own earlier queries, newest first. since is an ISO time.',
    input: z.strictObject({
      ...target,
      since: optional(
        z
          .string()
          .refine(
            (time) => z.iso.datetime({ offset: true }).or(z.iso.date()).safeParse(time).success,
            'expected a time such as 2025-01-31T09:30:00Z',
          ),
      ),
      limit,
    }),
    async run({ server, database, since, limit: asked = 100 }, { authorize, recorded, history, caller }) {
      const { constraints } = await authorize('history_read');
      const most = Math.min(asked, constraints.rowLimit, mostHistory);
      return recorded(async () => {
        const scope = { userSub: caller.subject, serverName: server, databaseName: database };
        const entries = await history({ ...scope, since: since && new Date(since).toISOString(), limit: most + 1 });
        return JSON.stringify({ entries: entries.slice(0, most), truncated: entries.length > most });
      });
    },
  }),
};
