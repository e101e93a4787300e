import type { ColumnRef } from '#shared/connection.ts';
import { CandorError } from '#shared/errors.ts';
import type { Entry } from './catalogue.ts';
import { interruptible, select } from './connection.ts';
import { mentionedEntries, openShadow, type ShadowSource } from './shadow.ts';

/** A node of `json_serialize_plan`, with the members of a table scan. */
interface PlanNode {
  type?: unknown;
  names?: string[];
  column_indexes?: { index: number }[];
  function_data?: { catalog?: string; schema?: string; table?: string };
}

/** Only the optimisers that drop unused columns run, so that no use of a column is folded away. */
const keptOptimizers = `'unused_columns', 'cte_inlining'`;

const same = (a: string | undefined, b: string) => a?.toLowerCase() === b.toLowerCase();

/** The sidebar shows an attached database as a schema, so either name counts. */
function isOf(column: ColumnRef, { database, schema, name }: Partial<Entry>): boolean {
  return same(name, column.table) && (same(schema, column.schema) || same(database, column.schema));
}

function scannedColumn(plan: unknown, withheld: ColumnRef[]): ColumnRef | undefined {
  const pending = [plan];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value !== 'object' || value === null) continue;
    const { type, names = [], column_indexes = [], function_data }: PlanNode = value;
    if (type === 'LOGICAL_GET' && function_data) {
      const table = { database: function_data.catalog, schema: function_data.schema, name: function_data.table };
      const found = withheld.find(
        (column) => isOf(column, table) && column_indexes.some(({ index }) => same(names[index], column.column)),
      );
      if (found) return found;
    }
    for (const child of Object.values(value)) pending.push(child);
  }
  return undefined;
}

function refusal(message: string): CandorError {
  return new CandorError('forbidden_sql', message, {
    hint: 'Name the other columns instead of using *, and do not filter, join or sort by a withheld one.',
  });
}

async function checkScans(
  query: string,
  withheld: ColumnRef[],
  source: ShadowSource,
  flatten?: (entry: Entry) => boolean,
) {
  const [optimizers] = await select<{ names: string }>(
    source.connection,
    `SELECT string_agg(name, ',') AS names FROM system.main.duckdb_optimizers() WHERE name NOT IN (${keptOptimizers})`,
  );
  using shadow = await openShadow(query, source, {
    flatten,
    settings: [`SET disabled_optimizers = '${optimizers!.names}'`],
  });
  // The plan cannot show what a stand-in reads, so none may stand between the query and a withheld column.
  for (const entry of [...shadow.missing, ...shadow.standIns]) {
    const beneath = mentionedEntries(entry.sql, source.catalogue).filter((other) => other !== entry);
    const column = withheld.find((it) => beneath.some((other) => isOf(it, other)));
    if (column) throw refusal(`${entry.name} may read ${column.table}.${column.column}, which is withheld.`);
  }
  const [row] = await interruptible(shadow.connection, source.signal, () =>
    select<{ plan: string }>(
      shadow.connection,
      'SELECT system.main.json_serialize_plan($1::VARCHAR, optimize := true, skip_null := true) AS plan',
      [query],
    ),
  );
  const plan: { error: boolean; error_message?: string } = JSON.parse(row!.plan);
  if (plan.error) throw new CandorError('database_error', plan.error_message ?? 'The statement could not be planned.');
  const column = scannedColumn(plan, withheld);
  if (column) throw refusal(`The statement reads ${column.table}.${column.column}, which is withheld.`);
}

/** Refuses a query whose plan reads a withheld column. DuckDB's binder sees through every alias, view and macro. */
export async function guardWithheld(query: string, withheld: ColumnRef[], source: ShadowSource): Promise<void> {
  const holders = mentionedEntries(query, source.catalogue).filter((entry) => withheld.some((it) => isOf(it, entry)));
  if (holders.length === 0) return;
  await checkScans(query, withheld, source);
  // A view's column, or a generated one, is scanned under its own name only if its owner is a plain table.
  for (const holder of holders) {
    if (holder.kind !== 'view' && !holder.sql.includes('GENERATED ALWAYS')) continue;
    await checkScans(query, withheld, source, (entry) => entry === holder);
  }
}
