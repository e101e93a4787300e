import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { DuckDBInstance } from '@duckdb/node-api';
import { duckDbType, tableNameOf } from '#shared/data-file.ts';
import { quoteIdentifier } from '#shared/sql/quote.ts';
import { connect } from '../connection.ts';
import { DataFile, type TypedColumn } from './data-file.ts';
import { versionOf } from './source.ts';

const typedValue = (column: TypedColumn) => column.value ?? `CAST(${column.text} AS ${duckDbType(column)})`;

/** Shows a data file as a view, in a database that lives in memory. */
export class DataFileView {
  /** What reading the file found, for the person. */
  notes: string[] = [];
  readonly #instance: DuckDBInstance;
  readonly #path: string;
  readonly #scratch: string;
  #read?: { version: string; done: Promise<void>; scratch: string };

  constructor(instance: DuckDBInstance, path: string, scratch: string) {
    this.#instance = instance;
    this.#path = path;
    this.#scratch = scratch;
  }

  /** The types hold only for the values that were seen, so a file that has changed is read again. */
  refresh(changing: (work: () => Promise<void>) => Promise<void>): Promise<void> {
    const version = versionOf(this.#path);
    const previous = this.#read;
    if (previous?.version === version) return previous.done;
    const scratch = join(this.#scratch, crypto.randomUUID());
    const done = changing(async () => {
      await previous?.done.catch(() => {});
      await this.#define(scratch);
      if (previous) await rm(previous.scratch, { recursive: true, force: true });
    });
    this.#read = { version, done, scratch };
    return done;
  }

  async #define(scratch: string): Promise<void> {
    using connection = await connect(this.#instance);
    const file = await DataFile.open({ path: this.#path, scratch, connection, signal: new AbortController().signal });
    const { columns, questions, notes } = await file.read({});
    const unasked = questions.map(({ message }) => `${message} The column is text here; an import lets you choose.`);
    this.notes = [...notes, ...columns.flatMap(({ note }) => note ?? []), ...unasked];

    const view = `memory.main.${quoteIdentifier(tableNameOf(this.#path))}`;
    const list = columns.map((column) => `${typedValue(column)} AS ${quoteIdentifier(column.name)}`);
    await connection.run(`CREATE OR REPLACE VIEW ${view} AS SELECT ${list.join(', ')} FROM ${file.source.from}`);
  }
}
