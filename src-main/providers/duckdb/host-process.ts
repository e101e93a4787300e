import { CandorError } from '#shared/errors.ts';
import type { LaunchChild } from '../worker-process.ts';
import { ScratchWorker } from './scratch-worker.ts';

const hosts = new Map<string, HostProcess>();

/** The process that has a file open. DuckDB admits only one, so connections to the same file share it. */
export class HostProcess {
  readonly #path: string;
  readonly #worker: ScratchWorker;
  readonly #opened: Promise<void>;
  #users = 0;
  #released?: Promise<void>;

  private constructor(path: string, launch: LaunchChild, previous?: Promise<void>) {
    this.#path = path;
    this.#worker = new ScratchWorker(launch);
    this.#opened = this.#open(previous);
    // A failure to open is reported by each call.
    this.#opened.catch(() => {});
  }

  static acquire(path: string, launch: LaunchChild): HostProcess {
    let host = hosts.get(path);
    if (!host || host.ended) hosts.set(path, (host = new HostProcess(path, launch, host ? host.#released : undefined)));
    host.#users++;
    return host;
  }

  get ended(): boolean {
    return this.#worker.ended || this.#released !== undefined;
  }

  readonly call: ScratchWorker['call'] = (method, input, options) =>
    this.#opened
      .then(() => this.#worker.call(method, input, options))
      .catch(async (error: unknown) => {
        // An instance that DuckDB has invalidated answers nothing more.
        if (error instanceof CandorError && error.details.sessionLost) await this.#worker.kill(error);
        throw error;
      });

  /** The last user's release checkpoints the file and frees its lock. */
  async release(): Promise<void> {
    if (--this.#users > 0) return;
    this.#released = this.#worker
      .call('close', {})
      // The write-ahead log keeps whatever a failed checkpoint could not write.
      .catch(() => {})
      .then(() => this.#worker.kill());
    await this.#released;
    if (hosts.get(this.#path) === this) hosts.delete(this.#path);
  }

  async #open(previous?: Promise<void>): Promise<void> {
    await previous;
    try {
      await this.#worker.call('open', { path: this.#path, scratch: this.#worker.scratch });
    } catch (error) {
      await this.#worker.kill();
      throw error;
    }
  }
}
