import { resolve } from 'node:path';
import { z } from 'zod';
import { dataFormatOf, type FileChoices } from '#shared/data-file.ts';
import { CandorError, describeError } from '#shared/errors.ts';
import type { Inventory } from '#shared/inventory.ts';
import type { ImportPreview, ImportRequest } from '#shared/transfer.ts';
import { defineOperation, type Target } from '../../calls/operation.ts';
import { readSchema } from '../../calls/operations/structure.ts';
import type { Core } from '../../core.ts';
import { ScratchWorker } from '../../providers/duckdb/scratch-worker.ts';
import type { RowSink } from '../../providers/provider.ts';
import { findTable, matchColumns, newColumnType, takesSpelledValues, unmatchedProblem } from './destinations.ts';
import type { Load } from './load.ts';
import { loadCollection } from './load-collection.ts';
import { loadTable } from './load-table.ts';
import { createTable, insertOpening } from './statements.ts';

const importRows = defineOperation({
  id: 'db.table.import',
  input: z.custom<Load>(),
  profile: 'own-session',
  modes: ['person'],
  statement: ({ description }) => description,
  async run({ session, connection: { address }, options: { signal } }, load) {
    if (address.engine === 'mongodb') return loadCollection(await session(), load, signal);
    return loadTable(await session(), load, address.engine, signal);
  },
});

function checkWritable({ name, address, readOnly }: Target): void {
  if (readOnly)
    throw new CandorError('forbidden', `${name} is read-only.`, {
      hint: 'Turn the switch off in its settings to import.',
    });
  if (address.engine === 'duckdb' && dataFormatOf(address.path)) {
    throw new CandorError('invalid_argument', `${name} is a data file, which Candor only reads.`, {
      hint: 'Import into a database.',
    });
  }
}

/** One file on its way into one table. DuckDB reads it in a process of its own, whatever the target's engine. */
export class FileImport implements AsyncDisposable {
  readonly #core: Core;
  readonly #target: Target;
  readonly #request: ImportRequest;
  readonly #signal: AbortSignal;
  readonly #worker: ScratchWorker;
  #opened?: Promise<[Inventory, { names: string[]; header?: boolean }]>;

  constructor(core: Core, target: Target, request: ImportRequest, signal: AbortSignal) {
    checkWritable(target);
    this.#core = core;
    this.#target = target;
    this.#request = { ...request, path: resolve(request.path) };
    this.#signal = signal;
    this.#worker = new ScratchWorker(core.launch);
  }

  /** Reads the whole file and says what would be loaded. `answers` add to the request's choices. */
  async preview(answers: Pick<FileChoices, 'dates' | 'decimal'> = {}): Promise<ImportPreview> {
    const { engine } = this.#target.address;
    const { path, table: wanted, types = [], skip = [], dates, decimal } = this.#request;
    const [inventory, { names, header }] = await (this.#opened ??= this.#open());
    const found = findTable(inventory, wanted, engine);
    const table = engine === 'mongodb' ? undefined : found;
    const matched = table && matchColumns(names, table, header === false);

    // A column that is bound for text is never reworded, so 1.50 and 01/02/2024 arrive as they were written.
    const format = dataFormatOf(path);
    const implied = (format === 'parquet' ? [] : names).flatMap((column, index) => {
      const type = matched?.[index]?.type;
      if (!type || takesSpelledValues(type)) return [];
      return [{ column, type: format === 'json' && /^jsonb?$/i.test(type) ? 'json' : 'text' } as const];
    });
    const choices = { dates, decimal, ...answers, types: [...implied, ...types], keepIso: engine === 'sqlite' };
    const summary = await this.#worker.callUntil(this.#signal, 'summariseFile', choices);

    const generated = names.filter((_, index) => matched?.[index]?.generated);
    const destinations = summary.columns.map((column, index) => {
      if (skip.includes(column.name) || generated.includes(column.name)) return undefined;
      const existing = matched?.[index];
      return matched
        ? existing && { name: existing.name, type: existing.type }
        : { name: column.name, type: newColumnType[engine](column) };
    });
    const unmatched = names.filter((name, index) => matched && !matched[index] && !skip.includes(name));
    const unknown = skip.find((name) => !names.includes(name));
    let problem = table && unmatchedProblem(unmatched, table);
    if (unknown !== undefined) problem ??= { message: `The file has no column ${unknown} to skip.` };
    if (!destinations.some(Boolean)) problem ??= { message: 'Every column is skipped.' };
    return {
      ...summary,
      notes: [
        ...summary.notes,
        ...(table ? [] : summary.columns.flatMap(({ note }) => note ?? [])),
        ...generated.map((name) => `${name} is a generated column, so its values were skipped.`),
      ],
      table: {
        schema: found?.schema ?? wanted.schema ?? inventory.searchPath[0] ?? '',
        name: found?.name ?? wanted.name,
      },
      exists: found !== undefined,
      documents: this.#keepsDocuments || (engine === 'mongodb' && format === 'csv' && isDocumentColumn(summary)),
      destinations,
      problem,
    };
  }

  /** Loads the rows as they were last previewed. */
  async load(preview: ImportPreview, onProgress: (rows: number) => void = () => {}) {
    const blocker = preview.questions[0] ?? preview.problem;
    if (blocker) throw new CandorError('invalid_argument', blocker.message, { hint: preview.problem?.hint });
    const { engine } = this.#target.address;
    const signal = this.#signal;
    let inserted = 0;
    const input: Load = {
      preview,
      description: this.#describe(preview),
      read: (columns, take) => {
        let before = 0;
        const sink: RowSink = {
          columns() {},
          rows: (batch) => take(batch, (before += batch.rowCount) - batch.rowCount),
        };
        return this.#worker.call('readFile', { columns: columns.map(({ index }) => index) }, { sink, signal });
      },
      stage: (columns) =>
        this.#worker.callUntil(signal, 'stageFile', {
          columns: columns.map(({ index, to }) => ({ index, type: to.type })),
        }),
      place: (row) => this.#worker.callUntil(signal, 'placeRow', { row }),
      onProgress: (rows) => onProgress((inserted = rows)),
    };
    try {
      return await this.#core.door(importRows, { caller: this.#core.person, target: this.#target, input, signal });
    } catch (thrown) {
      if (engine !== 'mongodb') throw thrown;
      const error = describeError(thrown);
      const atLeast = error.code === 'cancelled' || error.code === 'unavailable' ? 'At least ' : '';
      const hint = `${atLeast}${inserted.toLocaleString('en')} of the documents had been inserted, and MongoDB keeps them.`;
      throw CandorError.from({ ...error, hint });
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#worker.kill();
  }

  get #keepsDocuments(): boolean {
    return this.#target.address.engine === 'mongodb' && dataFormatOf(this.#request.path) === 'json';
  }

  #open() {
    const { path, header, encoding } = this.#request;
    const file = { path, header, encoding, scratch: this.#worker.scratch, documents: this.#keepsDocuments };
    const call = { caller: this.#core.person, target: this.#target, input: {}, signal: this.#signal };
    return Promise.all([this.#core.door(readSchema, call), this.#worker.callUntil(this.#signal, 'openFile', file)]);
  }

  #describe(preview: ImportPreview): string {
    const { engine } = this.#target.address;
    const file = JSON.stringify(this.#request.path);
    if (engine === 'mongodb') return `${insertOpening(preview, engine)}{"file":${file}}}`;
    return `${preview.exists ? '' : `${createTable(preview)};\n`}${insertOpening(preview, engine)} -- the rows of ${file}`;
  }
}

/** The shape in which `candor query` prints documents as CSV. */
function isDocumentColumn({ columns, preview }: Pick<ImportPreview, 'columns' | 'preview'>): boolean {
  return columns.length === 1 && columns[0]?.name === 'document' && preview.every(([cell]) => cell?.startsWith('{'));
}
