import type { ColumnRef } from '#shared/connection.ts';
import type { Inventory, TableRef } from '#shared/inventory.ts';
import type { QueryPlan, ServerActivity } from '#shared/query-plan.ts';
import type { Cell, Column, Completion, TransactionState } from '#shared/result.ts';
import type { CompileCheck } from '#shared/verdict.ts';
import type { RowBatch } from './row-batch.ts';

/** Where a statement's rows go. A statement that returns no result calls neither method. */
export interface RowSink {
  columns(columns: Column[]): void;
  /** The provider reads no further until a returned promise settles, and stops the statement if it rejects. */
  rows(batch: RowBatch): void | Promise<void>;
}

export interface RunOptions {
  /** Aborting stops the work in the engine. The call settles once it has stopped; if it finished first, it resolves. */
  signal: AbortSignal;
  /** Values for the engine to bind, by placeholder as written (`$1`, `:name`). The nth bare `?` is `?n`. */
  parameters?: Record<string, Cell>;
}

export interface SessionRunOptions extends RunOptions {
  /** What PostgreSQL's `COPY … FROM STDIN` reads. */
  copyData?: Uint8Array;
  /** What SQLite finds in the table `candor_incoming`, whose columns are `c0`, `c1` and so on. */
  incoming?: RowBatch;
}

export interface Budget {
  maxRows: number;
  maxBytes: number;
  timeoutMs: number;
}

/** Any part of the budget may be `Infinity`. */
export interface ReadOptions extends RunOptions, Budget {
  /** A statement that could reveal the values of one of these is refused. */
  withheld?: ColumnRef[];
}

/** One connection, with its own transaction, temporary tables and settings. It runs one statement at a time. */
export interface Session {
  /** The engine's own state after the last statement. */
  readonly transaction: TransactionState;
  /** True once the connection or process behind it has gone. A closed session never reconnects. */
  readonly closed: boolean;
  run(statement: string, sink: RowSink, options: SessionRunOptions): Promise<Completion>;
  close(): Promise<void>;
}

/**
 * One database. Construction does no I/O, and a provider connects again after a lost connection.
 * Every failure is a `CandorError`. An optional method is a capability: presence is the flag.
 */
export abstract class BaseDatabaseProvider {
  abstract openSession(signal: AbortSignal): Promise<Session>;
  abstract getSchema(signal: AbortSignal): Promise<Inventory>;
  /** Closes every connection and process, the sessions' too. */
  abstract close(): Promise<void>;

  /** Runs one statement under the engine's read-only profile, or refuses it as `forbidden_sql`. Calls may overlap. */
  queryReadOnly?(statement: string, sink: RowSink, options: ReadOptions): Promise<Completion>;
  /** Runs one MongoDB read command for the gateway. Cells are relaxed Extended JSON. Calls may overlap. */
  runReadCommand?(command: string, sink: RowSink, options: ReadOptions): Promise<Completion>;
  /** Has the engine resolve a statement's names without executing it or waiting on a lock. */
  compile?(statement: string, signal: AbortSignal): Promise<CompileCheck>;
  /** The plan of a read, under the same guard as a read-only query. `analyze` executes it. */
  explain?(statement: string, options: ReadOptions & { analyze: boolean }): Promise<QueryPlan>;
  /** Statements that would create the table and its indexes. */
  definition?(table: TableRef, signal: AbortSignal): Promise<string>;
  /** Whether any document of a collection has a path. */
  hasPath?(collection: string, path: string, options: ReadOptions): Promise<boolean>;
  listDatabases?(signal: AbortSignal): Promise<string[]>;
  listActivity?(signal: AbortSignal): Promise<ServerActivity[]>;
  /** False if the statement had already ended. */
  cancelActivity?(id: string, signal: AbortSignal): Promise<boolean>;
}
