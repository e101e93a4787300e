import type { SqlDialect } from '#shared/engine.ts';
import { CandorError } from '#shared/errors.ts';
import type { QueryPlan } from '#shared/query-plan.ts';
import type { Completion } from '#shared/result.ts';
import { classifySql } from '#shared/sql/guard.ts';
import { checkNesting } from '#shared/sql/split.ts';
import type { CompileCheck } from '#shared/verdict.ts';
import { BaseDatabaseProvider, type ReadOptions, type RowSink } from './provider.ts';

export type PlanOptions = ReadOptions & { analyze: boolean };

/** A SQL engine. A read passes the statement guard that plan mode uses, and then the engine's own profile. */
export abstract class SqlBaseProvider extends BaseDatabaseProvider {
  protected abstract readonly dialect: SqlDialect;

  /** Runs what the guard took for one plain read. The engine's own parser and catalogue have the last word. */
  protected abstract read(statement: string, sink: RowSink, options: ReadOptions): Promise<Completion>;
  /** Plans such a read, under the same profile. */
  protected abstract plan(statement: string, options: PlanOptions): Promise<QueryPlan>;
  abstract override compile(statement: string, signal: AbortSignal): Promise<CompileCheck>;

  override async queryReadOnly(statement: string, sink: RowSink, options: ReadOptions): Promise<Completion> {
    this.#guard(statement);
    return this.read(statement, sink, options);
  }

  override async explain(statement: string, options: PlanOptions): Promise<QueryPlan> {
    this.#guard(statement);
    return this.plan(statement, options);
  }

  #guard(statement: string): void {
    checkNesting(statement, this.dialect);
    const { violation } = classifySql(statement, this.dialect);
    if (violation) throw new CandorError('forbidden_sql', violation, { hint: 'Only one plain read can run here.' });
  }
}
