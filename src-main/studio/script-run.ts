import { describeError } from '#shared/errors.ts';
import type { Cell } from '#shared/result.ts';
import type { RunEvent, StatementRun } from '#shared/statement-run.ts';
import { changesInventory, classify } from '#shared/statements.ts';
import type { StatementSpan } from '#shared/verdict.ts';
import { ReadAhead } from '../calls/artifacts/read-ahead.ts';
import { ResultArtifact } from '../calls/artifacts/result-artifact.ts';
import type { StoredRows } from '../calls/artifacts/stored-rows.ts';
import type { Target } from '../calls/operation.ts';
import { statementOperation } from '../calls/operations/statements.ts';
import type { Core } from '../core.ts';
import type { RowSink } from '../providers/provider.ts';
import type { RowBatch } from '../providers/row-batch.ts';
import { KeptResult } from './kept-result.ts';
import { Progress } from './progress.ts';

export interface Script {
  tabId: string;
  target: Target;
  statements: StatementSpan[];
  parameters?: Record<string, Cell>;
  confirmed: boolean;
  readAll?: boolean;
}

/** Of a longer script's results, the last ones are kept. */
const resultsKept = 50;
const firstCells = 2000;
/** How long a paused statement has to stop by itself, which keeps a SQLite session that a cancel would end. */
const releaseMs = 250;

/** Enough rows for a first paint. */
export function firstRowsOf(rows: StoredRows) {
  return rows.window(0, Math.min(100, Math.max(32, Math.ceil(firstCells / rows.handle.columns.length))));
}

/** A tab's statements, run in order up to the first error, and their results. */
export class ScriptRun implements AsyncDisposable {
  readonly script: Script;
  readonly statements: StatementRun[] = [];
  readonly results: KeptResult[] = [];
  /** Never rejects. */
  readonly ended: Promise<void>;
  readonly #core: Core;
  readonly #controller = new AbortController();
  readonly #progress = new Progress();
  readonly #unreported = new Set<StatementRun>();
  #readAhead?: ReadAhead;
  #newResult?: ResultArtifact;
  #finished = false;

  constructor(core: Core, script: Script) {
    this.#core = core;
    this.script = script;
    this.ended = this.#runAll();
  }

  /** The engine is at work, as opposed to finished or paused. */
  get busy(): boolean {
    return !this.#finished && !this.#readAhead?.paused && !this.#readAhead?.released;
  }

  get paused(): boolean {
    return this.#readAhead?.paused ?? false;
  }

  async *events(): AsyncGenerator<RunEvent> {
    const { tabId, target, statements } = this.script;
    const transaction = () => this.#core.pool.transaction(tabId);
    for (let last = false; !last;) {
      await this.#progress.next();
      last = this.#finished;
      const changed = structuredClone([...this.#unreported]);
      this.#unreported.clear();
      const firstRows = this.#takeFirstRows();
      yield { type: 'progress', total: statements.length, statements: changed, firstRows, transaction: transaction() };
    }
    const ran = statements.slice(0, this.statements.length);
    const schemaChanged = ran.some(({ text }) => changesInventory(text, target.address.engine));
    yield { type: 'finished', transaction: transaction(), schemaChanged };
  }

  cancel(): void {
    if (!this.#readAhead?.paused) return this.#controller.abort();
    this.#readAhead.release();
    const timer = setTimeout(() => this.#controller.abort(), releaseMs);
    void this.ended.then(() => clearTimeout(timer));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (!this.#finished) this.cancel();
    await this.ended;
    for (const result of this.results.splice(0)) result[Symbol.dispose]();
  }

  async #runAll(): Promise<void> {
    for (const [index, { text, start, end }] of this.script.statements.entries()) {
      const statement: StatementRun = { index, start, end, state: 'running', elapsedMs: 0 };
      this.statements.push(statement);
      await this.#run(statement, text);
      if (statement.state !== 'done') break;
    }
    this.#finished = true;
    this.#progress.now();
  }

  async #run(statement: StatementRun, text: string): Promise<void> {
    const { tabId, target, parameters, confirmed } = this.script;
    const inTransaction = () => this.#core.pool.transaction(tabId) !== 'idle';
    const wasInTransaction = inTransaction();
    const began = performance.now();
    const update = (change: Partial<StatementRun>) =>
      this.#update(statement, { elapsedMs: performance.now() - began - (this.#readAhead?.pausedMs ?? 0), ...change });
    update({});
    try {
      const completion = await this.#core.door(statementOperation(target), {
        caller: this.#core.person,
        target,
        input: { statement: text, parameters },
        signal: this.#controller.signal,
        sessionId: tabId,
        confirmed,
        artifact: this.#sink(statement, update, !wasInTransaction && this.#mayPause(statement, text)),
      });
      update({ state: 'done', completion });
    } catch (thrown) {
      const error = describeError(thrown);
      const endedTransaction = wasInTransaction && !inTransaction();
      if (this.#readAhead?.released) update({ state: 'released', error: error.sessionLost ? error : undefined });
      else update({ state: error.code === 'cancelled' ? 'cancelled' : 'failed', error, endedTransaction });
    } finally {
      this.#readAhead?.end();
    }
  }

  /** Giving up on a paused statement must not undo a write, fail a transaction or skip later statements. */
  #mayPause({ index }: StatementRun, text: string): boolean {
    const { target, statements, readAll } = this.script;
    return !readAll && index === statements.length - 1 && classify(text, target.address.engine).effect === 'reads';
  }

  #sink(statement: StatementRun, update: (change: Partial<StatementRun>) => void, mayPause: boolean): RowSink {
    const artifact = new ResultArtifact(this.#core.home);
    const readAhead = mayPause ? (this.#readAhead = new ReadAhead(artifact, () => this.cancel())) : undefined;
    const take = (batch: RowBatch) => {
      const isFirst = artifact.handle.rowCount === 0;
      artifact.rows(batch);
      update({ state: 'running' });
      if (!isFirst) return;
      this.#newResult = artifact;
      if (this.statements.length === this.script.statements.length) this.#progress.now();
    };
    return {
      columns: (columns) => {
        artifact.columns(columns);
        this.results.push(new KeptResult(artifact, statement, (all) => readAhead?.resume(all)));
        if (this.results.length > resultsKept) this.results.shift()?.[Symbol.dispose]();
        update({ result: artifact.handle });
      },
      // The batch after the bound is the one held back, so a paused result always has more rows.
      rows: (batch) => {
        const pause = readAhead?.hold();
        if (!pause) return take(batch);
        update({ state: 'paused' });
        this.#progress.now();
        return pause.then(() => take(batch));
      },
    };
  }

  #update(statement: StatementRun, change: Partial<StatementRun>): void {
    this.#unreported.add(Object.assign(statement, change));
    this.#progress.soon();
  }

  #takeFirstRows() {
    const artifact = this.#newResult;
    this.#newResult = undefined;
    return artifact && { resultId: artifact.handle.id, rows: firstRowsOf(artifact) };
  }
}
