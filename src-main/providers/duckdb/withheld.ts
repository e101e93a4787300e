import type { ColumnRef } from '#shared/connection.ts';
import { CandorError } from '#shared/errors.ts';
import type { Cell } from '#shared/result.ts';
import { RowCollector } from '../sinks.ts';
import type { Entry } from './catalogue.ts';
import { select } from './connection.ts';
import { execute } from './execute.ts';
import type { Operator } from './plan.ts';
import { mentionedEntries, openShadow, type ShadowSource } from './shadow.ts';

export interface WithheldCheck extends ShadowSource {
  query: string;
  parameters?: Record<string, Cell>;
  withheld: ColumnRef[];
  /** Every stored entry that the query may use, as the read guard found them. */
  used: Entry[];
}

/** A plan quotes some names and not others, so names are compared without quotes. */
const plain = (name: string) => name.replaceAll('"', '').toLowerCase();

/** The sidebar shows an attached database as a schema, so either name counts. */
function isOf({ schema, table }: ColumnRef, entry: Entry): boolean {
  return plain(table) === plain(entry.name) && [entry.schema, entry.database].map(plain).includes(plain(schema));
}

/** A scan lists a column by name, or as `column.field` if only a part of it is read. */
function scans(operator: Operator, entry: Entry, column: string): boolean {
  const { Table: table, Projections: projections = [] } = operator.extra_info ?? {};
  if (table !== undefined && plain(String(table)) === plain(`${entry.database}.${entry.schema}.${entry.name}`)) {
    const listed = `\n${plain([projections].flat().join('\n'))}\n`;
    if (['\n', '.', '['].some((ending) => listed.includes(`\n${plain(column)}${ending}`))) return true;
  }
  return (operator.children ?? []).some((child) => scans(child, entry, column));
}

function refusal(reader: string, { table, column }: ColumnRef): CandorError {
  return new CandorError('forbidden_sql', `${reader} ${table}.${column}, which is withheld.`, {
    hint: 'Name the other columns instead of using *, and do not filter, join or sort by a withheld one.',
  });
}

/** Plans the query on an empty copy. No optimiser runs but the one that drops unused columns, so no use is folded away. */
async function checkScans(check: WithheldCheck, flattened?: Entry): Promise<void> {
  const { query, parameters, withheld, used, catalogue, signal } = check;
  const [others] = await select<{ names: string }>(
    check.connection,
    `SELECT string_agg(name, ',') AS names FROM system.main.duckdb_optimizers() WHERE name <> 'unused_columns'`,
  );
  using shadow = await openShadow([query, ...used.map(({ name }) => name)].join(' '), check, {
    flatten: (entry) => entry === flattened,
    settings: [`SET disabled_optimizers = '${others!.names}'`],
  });
  // The plan cannot show what a stand-in reads, so none may stand between the query and a withheld column.
  for (const standIn of shadow.standIns.filter((entry) => used.includes(entry))) {
    const beneath = mentionedEntries(standIn.sql, catalogue).filter(
      (entry) => entry !== standIn && used.includes(entry),
    );
    const column = withheld.find((it) => beneath.some((entry) => isOf(it, entry)));
    if (column) throw refusal(`${standIn.name} may read`, column);
  }

  const sink = new RowCollector();
  const statement = `EXPLAIN (FORMAT json) ${query}`;
  await execute({ ...shadow, statement, parameters, nestable: false, sink, signal }).catch((error: CandorError) => {
    const [message = ''] = error.message.split('\nDid you mean', 1);
    throw new CandorError(error.code === 'unavailable' ? 'database_error' : error.code, message);
  });
  const roots: Operator[] = JSON.parse(sink.table.rows[0]![1]!);
  for (const entry of used) {
    const column = withheld.find((it) => isOf(it, entry) && roots.some((root) => scans(root, entry, it.column)));
    if (column) throw refusal('The statement reads', column);
  }
}

/** Refuses a query whose plan reads a withheld column. DuckDB's binder sees through every alias, view and macro. */
export async function guardWithheld(check: WithheldCheck): Promise<void> {
  const holders = check.used.filter((entry) => check.withheld.some((column) => isOf(column, entry)));
  if (holders.length === 0) return;
  await checkScans(check);
  // A view's column, or a generated one, is scanned under its own name only if its owner is a plain table.
  for (const holder of holders) {
    if (holder.kind === 'view' || holder.sql.includes('GENERATED ALWAYS')) await checkScans(check, holder);
  }
}
