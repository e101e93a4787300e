import type { AddressOf, Secrets } from '#shared/connection.ts';
import { CandorError } from '#shared/errors.ts';
import type { Inventory, TableRef } from '#shared/inventory.ts';
import type { QueryPlan, ServerActivity } from '#shared/query-plan.ts';
import type { Completion } from '#shared/result.ts';
import type { CompileCheck } from '#shared/verdict.ts';
import type { ReadOptions, RowSink, Session } from '../provider.ts';
import { RowCollector } from '../sinks.ts';
import { type PlanOptions, SqlBaseProvider } from '../sql-base.ts';
import { cancelActivity, listActivity, listDatabases } from './activity.ts';
import { ColumnTypes } from './column-types.ts';
import { Connector } from './connector.ts';
import { readDefinition } from './definition.ts';
import { readPlan } from './plan.ts';
import { Pool } from './pool.ts';
import { readSchema } from './schema.ts';
import { PostgresSession } from './session.ts';

export class PostgresProvider extends SqlBaseProvider {
  protected readonly dialect = 'postgres';
  readonly #connector: Connector;
  /** For Candor's own queries, which must not wait behind long reads. */
  readonly #catalogue = new Pool(3, (signal) => this.#connector.open(signal));
  readonly #types = new ColumnTypes((signal, work) => this.#catalogue.use(signal, work));

  constructor(address: AddressOf<'postgres'>, secrets: Secrets) {
    super();
    this.#connector = new Connector(address, secrets);
  }

  async openSession(signal: AbortSignal): Promise<Session> {
    return new PostgresSession(await this.#connector.open(signal), this.#types);
  }

  getSchema(signal: AbortSignal): Promise<Inventory> {
    return this.#catalogue.use(signal, (wire) => readSchema(wire, signal));
  }

  protected async read(_statement: string, _sink: RowSink, _options: ReadOptions): Promise<Completion> {
    throw new CandorError('unsupported', 'PostgreSQL connections have no read-only profile.');
  }

  protected async plan(statement: string, options: PlanOptions): Promise<QueryPlan> {
    const { analyze } = options;
    const result = new RowCollector();
    await this.read(`EXPLAIN (FORMAT JSON, ANALYZE ${analyze}) ${statement}`, result, options);
    return readPlan(result.table.rows[0]?.[0] ?? '[]', analyze);
  }

  async compile(_statement: string, _signal: AbortSignal): Promise<CompileCheck> {
    return { kind: 'not-checked', why: 'PostgreSQL did not compile this statement.' };
  }

  override definition(table: TableRef, signal: AbortSignal): Promise<string> {
    return this.#catalogue.use(signal, (wire) => readDefinition(wire, table, signal));
  }

  override listDatabases(signal: AbortSignal): Promise<string[]> {
    return this.#catalogue.use(signal, (wire) => listDatabases(wire, signal));
  }

  override listActivity(signal: AbortSignal): Promise<ServerActivity[]> {
    return this.#catalogue.use(signal, (wire) => listActivity(wire, signal));
  }

  override cancelActivity(id: string, signal: AbortSignal): Promise<boolean> {
    return this.#catalogue.use(signal, (wire) => cancelActivity(wire, id, signal));
  }

  close(): Promise<void> {
    return this.#connector.close();
  }
}
