import { addAbortListener } from 'node:events';
import { rm } from 'node:fs/promises';
import { CandorError } from '#shared/errors.ts';
import { scratchPath } from '../../util/scratch.ts';
import { type LaunchChild, WorkerProcess } from '../worker-process.ts';
import type { DuckDbMethods } from './worker.ts';

/** A DuckDB process with a folder for its intermediate files. The parent removes it, since the child may be killed. */
export class ScratchWorker extends WorkerProcess<DuckDbMethods> implements AsyncDisposable {
  /** It is created when it is first needed. */
  readonly scratch = scratchPath();

  constructor(launch: LaunchChild) {
    // Each running statement holds one of the child's libuv threads, and four would let slow tabs starve the sidebar.
    process.env.UV_THREADPOOL_SIZE ??= '32';
    super('duckdb', launch);
  }

  /** For a process that has one job: aborting ends it, which stops whatever it is doing. */
  async callUntil<Name extends keyof DuckDbMethods>(
    signal: AbortSignal,
    method: Name,
    input: Parameters<DuckDbMethods[Name]>[0],
  ): Promise<Awaited<ReturnType<DuckDbMethods[Name]>>> {
    using _listener = addAbortListener(signal, () => void this.kill(new CandorError('cancelled', 'Cancelled.')));
    return await this.call(method, input);
  }

  override async kill(reason?: CandorError): Promise<void> {
    await super.kill(reason);
    await rm(this.scratch, { recursive: true, force: true });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.kill();
  }
}
