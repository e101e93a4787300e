import { CandorError } from '#shared/errors.ts';
import type { QueryPlan } from '#shared/query-plan.ts';
import type { Completion } from '#shared/result.ts';
import { Outline } from '#shared/sql/outline.ts';
import type { ReadOptions, RowSink } from '../provider.ts';
import { CappedSink, RowCollector } from '../sinks.ts';
import { execute } from './execute.ts';
import type { Host } from './host.ts';
import { readPlan } from './plan.ts';
import { guardRead } from './read-guard.ts';
import { withoutTerminator } from './session.ts';
import { guardWithheld } from './withheld.ts';

export type ReadRequest = Omit<ReadOptions, 'signal'> & { statement: string };

/** The parser cannot serialise an EXPLAIN, so the query is checked alone, and the options are rebuilt from plain words. */
function splitExplain(text: string): { explain: string; query: string } {
  const { tokens, explained } = new Outline(text, 'duckdb');
  if (explained === 0) return { explain: '', query: text };
  const explain = tokens
    .slice(0, explained)
    .map((token) => token.text)
    .join(' ');
  if (!/^EXPLAIN( ANALY[SZ]E)?( VERBOSE)?( \( [\w ,']+ \))?$/i.test(explain)) {
    throw new CandorError('forbidden_sql', 'The options of this EXPLAIN are not plain words.');
  }
  const start = tokens[explained]?.start ?? text.length;
  return { explain: explain.padEnd(start - 1) + ' ', query: text.slice(start) };
}

/** The read-only profile: the guard, then a connection of its own in a read-only transaction that is never committed. */
async function runRead(
  host: Host,
  { explain, query }: { explain: string; query: string },
  { parameters, withheld, timeoutMs }: ReadRequest,
  sink: RowSink,
  outer: AbortSignal,
): Promise<Completion> {
  const deadline = new AbortController();
  const timedOut = () =>
    deadline.abort(new CandorError('timeout', `The statement ran for over ${timeoutMs / 1000} s.`));
  using _timer = Number.isFinite(timeoutMs) ? setTimeout(timedOut, timeoutMs) : undefined;
  const signal = AbortSignal.any([outer, deadline.signal]);

  using connection = await host.connect();
  await connection.run('BEGIN TRANSACTION READ ONLY');
  const catalogue = await host.catalogue();
  const used = await guardRead(query, { connection, catalogue, path: host.path });
  if (withheld?.length) await guardWithheld({ query, parameters, withheld, used, connection, catalogue, signal });
  const { instance } = host;
  return await execute({ instance, connection, statement: explain + query, parameters, nestable: true, sink, signal });
}

export async function read(host: Host, request: ReadRequest, sink: RowSink, signal: AbortSignal): Promise<Completion> {
  const parts = splitExplain(withoutTerminator(request.statement));
  const completion = await runRead(host, parts, request, new CappedSink(sink, request), signal);
  // A note on a data file can quote a value.
  return request.withheld?.length ? completion : { ...completion, notices: host.view?.notes ?? [] };
}

export async function plan(
  host: Host,
  request: ReadRequest & { analyze: boolean },
  signal: AbortSignal,
): Promise<QueryPlan> {
  const { query } = splitExplain(withoutTerminator(request.statement));
  const explain = `EXPLAIN (${request.analyze ? 'ANALYZE, ' : ''}FORMAT json) `;
  const collector = new RowCollector();
  try {
    await runRead(host, { explain, query }, request, collector, signal);
  } catch (error) {
    // A position would be into the text with our prefix.
    if (error instanceof CandorError) delete error.details.position;
    throw error;
  }
  return readPlan(collector.table.rows.at(-1)?.[1] ?? '[]', request.analyze);
}
