import { CandorError } from '#shared/errors.ts';
import { readAhead } from '#shared/limits.ts';
import type { ResultArtifact } from './result-artifact.ts';

/** Holds a statement back once it has read a stretch of rows that nobody has asked to see yet. */
export class ReadAhead {
  /** The pause ended by stopping the statement. */
  released = false;
  /** Time spent in pauses that have ended. */
  pausedMs = 0;
  readonly #artifact: ResultArtifact;
  readonly #onExpiry: () => void;
  #bound = { rows: readAhead.rows, bytes: readAhead.bytes };
  #pause?: PromiseWithResolvers<void> & { timer: NodeJS.Timeout; since: number };

  constructor(artifact: ResultArtifact, onExpiry: () => void) {
    this.#artifact = artifact;
    this.#onExpiry = onExpiry;
  }

  get paused(): boolean {
    return this.#pause !== undefined;
  }

  /** Past the bound, gives a promise for the provider to wait on. */
  hold(): Promise<void> | undefined {
    const { handle, byteCount } = this.#artifact;
    if (handle.rowCount < this.#bound.rows && byteCount < this.#bound.bytes) return undefined;
    this.#pause ??= {
      ...Promise.withResolvers<void>(),
      timer: setTimeout(this.#onExpiry, readAhead.pauseMs),
      since: performance.now(),
    };
    return this.#pause.promise;
  }

  resume(all: boolean): void {
    const { handle, byteCount } = this.#artifact;
    if (all) this.#bound = { rows: Infinity, bytes: Infinity };
    else if (this.paused) this.#bound = { rows: handle.rowCount + readAhead.rows, bytes: byteCount + readAhead.bytes };
    this.#endPause()?.resolve();
  }

  release(): void {
    this.released = this.paused;
    this.end();
  }

  /** The statement is over, so a batch that is held back is dropped. */
  end(): void {
    this.#endPause()?.reject(new CandorError('cancelled', 'The rest of the rows were not asked for.'));
  }

  #endPause() {
    const pause = this.#pause;
    clearTimeout(pause?.timer);
    this.#pause = undefined;
    if (pause) this.pausedMs += performance.now() - pause.since;
    return pause;
  }
}
