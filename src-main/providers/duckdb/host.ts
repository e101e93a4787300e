import { addAbortListener } from 'node:events';
import { accessSync, constants, statSync } from 'node:fs';
import type { DuckDBInstance } from '@duckdb/node-api';
import { dataFormatOf } from '#shared/data-file.ts';
import { CandorError } from '#shared/errors.ts';
import { type Catalogue, readCatalogue } from './catalogue.ts';
import { type Connection, connect, createInMemory, createInstance } from './connection.ts';
import { DataFileView } from './data-file/view.ts';
import { explainOpenFailure } from './errors.ts';

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** The one instance of a file. A second in this process would see stale data, and drop the file's lock on closing. */
export class Host {
  readonly path: string;
  readonly instance: DuckDBInstance;
  /** Present if the file is CSV, JSON or Parquet. */
  readonly view?: DataFileView;
  #catalogue?: Promise<Catalogue>;
  #changing = 0;

  private constructor(path: string, instance: DuckDBInstance, view?: DataFileView) {
    this.path = path;
    this.instance = instance;
    this.view = view;
  }

  static async open(path: string, scratch: string): Promise<Host> {
    // DuckDB would create a file that is not there.
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
      throw new CandorError('unavailable', `There is no file at ${path}.`, {
        hint: 'Check the path. Candor never creates a database by opening one.',
      });
    }
    if (dataFormatOf(path)) {
      const instance = await createInMemory(scratch);
      return new Host(path, instance, new DataFileView(instance, path, scratch));
    }
    try {
      return new Host(path, await createInstance(path, isWritable(path) ? {} : { access_mode: 'READ_ONLY' }));
    } catch (error) {
      throw explainOpenFailure(error, path);
    }
  }

  /** Checkpoints the file and frees its lock. */
  close(): void {
    this.instance.closeSync();
  }

  /** Settles once the view of a data file is up to date. Aborting stops the wait, and leaves the reading for the next call. */
  async ready(signal: AbortSignal): Promise<void> {
    if (!this.view) return;
    const aborted = Promise.withResolvers<never>();
    using _listener = addAbortListener(signal, () => aborted.reject(signal.reason));
    await Promise.race([this.view.refresh((work) => this.changing(work)), aborted.promise]);
  }

  connect(): Promise<Connection> {
    return connect(this.instance);
  }

  /** Only this process can change the file, so what was read holds until a session runs something other than a read. */
  catalogue(): Promise<Catalogue> {
    if (this.#changing > 0) return this.#readCatalogue();
    return (this.#catalogue ??= this.#readCatalogue());
  }

  async changing<T>(work: () => Promise<T>): Promise<T> {
    this.#changing++;
    this.#catalogue = undefined;
    try {
      return await work();
    } finally {
      this.#changing--;
    }
  }

  async #readCatalogue(): Promise<Catalogue> {
    using connection = await this.connect();
    return await readCatalogue(connection);
  }
}
