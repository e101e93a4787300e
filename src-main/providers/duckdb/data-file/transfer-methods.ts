import type { FileSummary } from '#shared/data-file.ts';
import { RowCollector } from '../../sinks.ts';
import type { WorkerContext } from '../../worker-protocol.ts';
import { connect, createInMemory } from '../connection.ts';
import { execute } from '../execute.ts';
import { DataFile, type Reading, type ReadingChoices } from './data-file.ts';
import { badFile, type SourceRequest, versionOf } from './source.ts';
import { type ParquetRequest, writeParquet } from './write-parquet.ts';

const previewRows = 50;
const previewCharacters = 200;

async function openEngine(scratch: string) {
  const instance = await createInMemory(scratch);
  return { instance, connection: await connect(instance) };
}

let engine: Awaited<ReturnType<typeof openEngine>>;
let file: DataFile;
let opened: { path: string; version: string };
let reading: Reading;

/** What a process does for one import or export. It opens no database, and is cancelled by ending it. */
export const transferMethods = {
  async openFile(request: SourceRequest, { signal }: WorkerContext) {
    opened = { path: request.path, version: versionOf(request.path) };
    engine = await openEngine(request.scratch);
    file = await DataFile.open({ ...request, connection: engine.connection, signal });
    return { names: file.source.columns.map(({ name }) => name), header: file.source.header };
  },

  async summariseFile(choices: ReadingChoices, { signal }: WorkerContext): Promise<FileSummary> {
    reading = await file.read(choices);
    const { from, rowCount, header } = file.source;
    const sink = new RowCollector();
    const list = reading.columns.map(({ text }) => `left(${text}, ${previewCharacters})`).join(', ');
    await execute({
      ...engine,
      statement: `SELECT ${list} FROM ${from} LIMIT ${previewRows}`,
      nestable: true,
      sink,
      signal,
    });
    const columns = reading.columns.map(({ text: _text, value: _value, ...column }) => column);
    return { ...reading, format: file.format, header, columns, rowCount, preview: sink.table.rows };
  },

  /** Sends the rows as they were last summarised. With `native`, a declared type is in DuckDB's own text. */
  async readFile({ native }: { native: boolean }, { sink, signal }: WorkerContext): Promise<void> {
    const list = reading.columns.map(({ text, value }) => (native && value) || text).join(', ');
    await execute({ ...engine, statement: `SELECT ${list} FROM ${file.source.from}`, nestable: true, sink, signal });
    if (versionOf(opened.path) !== opened.version) throw badFile(opened.path, 'It changed while it was being read.');
  },

  placeRow: ({ row }: { row: number }) => file.source.place(row),

  async writeParquet(request: ParquetRequest & { scratch: string }): Promise<string[]> {
    return writeParquet((await openEngine(request.scratch)).connection, request);
  },
};
