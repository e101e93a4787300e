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
import type { Reader } from './read-only/reader.ts';
import { readSchema } from './schema.ts';
import { PostgresSession } from './session.ts';

export class PostgresProvider extends SqlBaseProvider {
  protected readonly dialect = 'postgres';
  readonly #connector: Connector;
  /** For Candor's own queries, which must not wait behind long reads. */
  readonly #catalogue = new Pool(3, (signal) => this.#connector.open(signal));
  readonly #reads = new Pool(8, (signal) => this.#connector.open(signal));
  readonly #types = new ColumnTypes((signal, work) => this.#catalogue.use(signal, work));
  /** Loaded with the first read, as it brings PostgreSQL's parser. */
  #reader: Promise<Reader> | undefined;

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

  protected async read(statement: string, sink: RowSink, options: ReadOptions): Promise<Completion> {
    this.#reader ??= import('./read-only/reader.ts').then(({ Reader }) => new Reader(this.#reads, this.#types));
    return (await this.#reader).read(statement, sink, options);
  }

  protected async plan(statement: string, options: PlanOptions): Promise<QueryPlan> {
    const prefix = `EXPLAIN (FORMAT JSON, ANALYZE ${options.analyze}) `;
    const result = new RowCollector();
    const whole = { ...options, maxRows: 1, maxBytes: Infinity };
    await this.read(prefix + statement, result, whole).catch((error: unknown) => {
      if (error instanceof CandorError && error.details.position) error.details.position -= prefix.length;
      throw error;
    });
    return readPlan(result.table.rows[0]?.[0] ?? '[]', options.analyze);
  }

  async compile(statement: string, signal: AbortSignal): Promise<CompileCheck> {
    const { compile } = await import('./compile/compile.ts');
    return this.#catalogue.use(signal, (wire) => compile(wire, statement, signal));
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
