import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import type { Engine } from '#shared/engine.ts';
import { CandorError, describeError } from '#shared/errors.ts';
import type { Column } from '#shared/result.ts';
import type { ExportFormat } from '#shared/transfer.ts';
import { ResultArtifact } from '../calls/artifacts/result-artifact.ts';
import type { StoredRows } from '../calls/artifacts/stored-rows.ts';
import type { Core } from '../core.ts';
import { ScratchWorker } from '../providers/duckdb/scratch-worker.ts';
import type { RowSink } from '../providers/provider.ts';
import type { RowBatch } from '../providers/row-batch.ts';
import { DocumentTable } from './document-table.ts';
import { csv, csvExact } from './formats/csv.ts';
import { EncodingSink, type Format } from './formats/format.ts';
import { jsonArray, jsonLines } from './formats/json.ts';
import { sqlInserts } from './formats/sql.ts';
import { Workbook } from './formats/xlsx.ts';

/** Sends one whole result to a sink. */
export type RowSource = (sink: RowSink) => Promise<unknown>;

export interface ExportJob {
  source: RowSource;
  engine: Engine;
  format: ExportFormat;
  /** Quoted, for INSERT statements. */
  table: string;
  path: string;
  signal: AbortSignal;
}

/** Excel takes a CSV file without this mark for the system's old code page. */
const byteOrderMark = Buffer.from('\ufeff');
const spreadsheetCsv: Format = (columns) => {
  const encoder = csv(columns);
  return { ...encoder, head: Buffer.concat([byteOrderMark, Buffer.from(encoder.head)]) };
};

export function tapped(
  source: RowSource,
  tap: { columns?(columns: Column[]): void; rows(batch: RowBatch): void },
): RowSource {
  return (sink) =>
    source({
      columns(columns) {
        tap.columns?.(columns);
        sink.columns(columns);
      },
      rows(batch) {
        tap.rows(batch);
        return sink.rows(batch);
      },
    });
}

/** Rows that were kept, a batch at a turn so that the window's requests are answered meanwhile. */
export function keptRows(rows: StoredRows, signal: AbortSignal): RowSource {
  return async (sink) => {
    sink.columns(rows.handle.columns);
    for (const batch of rows.batches()) {
      signal.throwIfAborted();
      await (sink.rows(batch) ?? setImmediate());
    }
  };
}

async function encode(source: RowSource, format: Format, path: string): Promise<string[]> {
  const output = createWriteStream(path, { highWaterMark: 1024 * 1024 });
  const closed = finished(output).catch(() => {});
  try {
    const sink = new EncodingSink(format, output);
    await source(sink);
    const notes = sink.end(false);
    await finished(output.end());
    return notes;
  } catch (error) {
    if (!output.errored) throw error;
    throw new CandorError('unavailable', `The file cannot be written: ${describeError(output.errored).message}`, {
      hint: 'Check the free space and your rights there, or choose another folder.',
    });
  } finally {
    output.destroy();
    await closed;
  }
}

/** DuckDB writes the file, from an exact CSV copy of the rows. */
async function writeParquet({ launch }: Core, { source, engine, path, signal }: ExportJob): Promise<string[]> {
  await using worker = new ScratchWorker(launch);
  const { scratch } = worker;
  await mkdir(scratch, { mode: 0o700 });
  const rows = join(scratch, 'rows.csv');
  let columns: Column[] = [];
  let longestLine = 0;
  const measured = tapped(source, {
    columns: (found) => (columns = found),
    rows: ({ bytes }) => (longestLine = Math.max(longestLine, bytes.length * 2)),
  });
  await encode(measured, csvExact, rows);
  return await worker.callUntil(signal, 'writeParquet', { scratch, rows, longestLine, columns, engine, path });
}

function writeRows(core: Core, job: ExportJob): Promise<string[]> {
  const { source, engine, format, path } = job;
  if (format === 'parquet') return writeParquet(core, job);
  if (format === 'xlsx') return encode(source, (columns) => new Workbook(columns), path);
  if (format !== 'sql')
    return encode(
      source,
      { csv: spreadsheetCsv, 'csv-exact': csvExact, json: jsonArray, jsonl: jsonLines }[format],
      path,
    );
  if (engine === 'mongodb') throw new CandorError('unsupported', 'Documents cannot be exported as SQL.');
  return encode(source, sqlInserts(job.table, engine), path);
}

/** Fills the file, and gives notes on what its format had to change. */
export async function exportRows(core: Core, job: ExportJob): Promise<string[]> {
  if (job.engine !== 'mongodb' || job.format === 'json' || job.format === 'jsonl') return writeRows(core, job);

  using documents = new ResultArtifact(core.home);
  const table = new DocumentTable();
  await tapped(job.source, { rows: (batch) => table.see(batch) })(documents);
  const source: RowSource = (sink) =>
    keptRows(
      documents,
      job.signal,
    )({ columns: () => sink.columns(table.columns), rows: (batch) => sink.rows(table.convert(batch)) });
  return await writeRows(core, { ...job, source });
}
