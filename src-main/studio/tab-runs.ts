import { CandorError } from '#shared/errors.ts';
import { classify } from '#shared/statements.ts';
import { resultGone } from '../calls/artifacts/result-artifact.ts';
import type { StoredRows } from '../calls/artifacts/stored-rows.ts';
import type { Core } from '../core.ts';
import type { KeptResult } from './kept-result.ts';
import { type Script, ScriptRun } from './script-run.ts';

/** The latest run of each tab. */
export class TabRuns implements AsyncDisposable {
  readonly #core: Core;
  readonly #runs = new Map<string, ScriptRun>();
  readonly #lent = new Map<string, StoredRows>();
  readonly #cancellers = new Map<string, AbortController>();

  constructor(core: Core) {
    this.#core = core;
  }

  /** Replaces the tab's results. A paused statement gives way, and one at work does not. */
  async start(script: Script, cancelled: AbortSignal): Promise<ScriptRun> {
    const { target, statements } = script;
    const writes = ({ text }: { text: string }) => classify(text, target.address.engine).effect !== 'reads';
    if (this.#paused(target.id).length > 0 && statements.some(writes)) await this.releaseCursors(target.id);
    for (let previous; (previous = this.#runs.get(script.tabId));) {
      if (previous.busy) {
        throw new CandorError('conflict', 'A statement is still running in this tab.', {
          hint: 'Cancel it, or open another tab.',
        });
      }
      await this.#drop(previous);
    }
    cancelled.throwIfAborted();
    const run = new ScriptRun(this.#core, script);
    this.#runs.set(script.tabId, run);
    return run;
  }

  /** Closes the paused cursors on a connection, whose locks would hold up the person's own write. Their rows stay. */
  async releaseCursors(connectionId: string): Promise<void> {
    const paused = this.#paused(connectionId);
    for (const run of paused) run.cancel();
    await Promise.all(paused.map(({ ended }) => ended));
  }

  /** Aborted by the tab's next cancel, which so reaches a run that is still being prepared. */
  nextCancel(tabId: string): AbortSignal {
    const canceller = this.#cancellers.get(tabId) ?? new AbortController();
    this.#cancellers.set(tabId, canceller);
    return canceller.signal;
  }

  cancel(tabId: string): void {
    this.#cancellers.get(tabId)?.abort(new CandorError('cancelled', 'Cancelled before any statement ran.'));
    this.#cancellers.delete(tabId);
    this.#runs.get(tabId)?.cancel();
  }

  /** `rows` are those of the id, which may be a view of the result. */
  find(resultId: string): { run: ScriptRun; result: KeptResult; rows: StoredRows } {
    for (const run of this.#runs.values()) {
      for (const result of run.results) {
        const rows = result.rows(resultId);
        if (rows) return { run, result, rows };
      }
    }
    throw resultGone();
  }

  /** Lets the window read rows that no run owns, such as a table's, until the loan is disposed of. */
  lend(rows: StoredRows): Disposable {
    this.#lent.set(rows.handle.id, rows);
    return { [Symbol.dispose]: () => void this.#lent.delete(rows.handle.id) };
  }

  rows(id: string): StoredRows {
    return this.#lent.get(id) ?? this.find(id).rows;
  }

  /** Drops the tab's results and ends its session. */
  async close(tabId: string): Promise<void> {
    this.cancel(tabId);
    const run = this.#runs.get(tabId);
    if (run) await this.#drop(run);
    await this.#core.pool.closeSession(tabId);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#runs.keys()].map((tabId) => this.close(tabId)));
  }

  #paused(connectionId: string): ScriptRun[] {
    return [...this.#runs.values()].filter(({ paused, script }) => paused && script.target.id === connectionId);
  }

  async #drop(run: ScriptRun): Promise<void> {
    await run[Symbol.asyncDispose]();
    if (this.#runs.get(run.script.tabId) === run) this.#runs.delete(run.script.tabId);
  }
}
