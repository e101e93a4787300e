import type { FileSummary } from '#shared/data-file.ts';
import { RowCollector } from '../../sinks.ts';
import type { WorkerContext } from '../../worker-protocol.ts';
import { connect, createInMemory } from '../connection.ts';
import { execute } from '../execute.ts';
import { DataFile, type Reading, type ReadingChoices, type TypedColumn } from './data-file.ts';
import { badFile, literal, pathLiteral, scratchFile, type SourceRequest, versionOf } from './source.ts';
import { type ParquetRequest, writeParquet } from './write-parquet.ts';

const previewRows = 50;
const previewCharacters = 200;

async function openEngine(scratch: string) {
  const instance = await createInMemory(scratch);
  return { instance, connection: await connect(instance) };
}

let engine: Awaited<ReturnType<typeof openEngine>>;
let file: DataFile;
let opened: SourceRequest & { version: string };
let reading: Reading;

function checkUnchanged(): void {
  if (versionOf(opened.path) !== opened.version) throw badFile(opened.path, 'It changed while it was being read.');
}

/** A plain value that is already of its destination's type stays in it. Any other is DuckDB's text for it. */
function stagedValue({ text, value, type, declared }: TypedColumn, destination: string): string {
  if (!value) return text;
  return declared === destination && type !== 'json' && type !== 'text' ? value : `CAST(${value} AS VARCHAR)`;
}

/** What a process does for one import or export. It opens no database, and is cancelled by ending it. */
export const transferMethods = {
  async openFile(request: SourceRequest, { signal }: WorkerContext) {
    opened = { ...request, version: versionOf(request.path) };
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

  /** Sends some of the columns, as they were last summarised. */
  async readFile({ columns }: { columns: number[] }, { sink, signal }: WorkerContext): Promise<void> {
    const list = columns.map((index) => reading.columns[index]!.text).join(', ');
    await execute({ ...engine, statement: `SELECT ${list} FROM ${file.source.from}`, nestable: true, sink, signal });
    checkUnchanged();
  },

  /** Copies columns to a Parquet file for another DuckDB process, and gives the SQL that reads it. */
  async stageFile({ columns }: { columns: { index: number; type: string }[] }): Promise<string> {
    const path = scratchFile(opened.scratch, 'parquet');
    const list = columns.map(({ index, type }, at) => `${stagedValue(reading.columns[index]!, type)} AS c${at}`);
    await engine.connection.run(`COPY (SELECT ${list.join(', ')} FROM ${file.source.from}) TO ${literal(path)}
      (FORMAT parquet, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 0, ROW_GROUP_SIZE 20480)`);
    checkUnchanged();
    return `read_parquet(${pathLiteral(path)}, hive_partitioning = false)`;
  },

  placeRow: ({ row }: { row: number }) => file.source.place(row),

  async writeParquet(request: ParquetRequest & { scratch: string }): Promise<string[]> {
    return writeParquet((await openEngine(request.scratch)).connection, request);
  },
};
