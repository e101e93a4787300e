import type { DuckDBDataChunk } from '@duckdb/node-api';
import duckdb from '@duckdb/node-bindings';
import { CandorError } from '#shared/errors.ts';
import { limits } from '#shared/limits.ts';
import type { RowBatch } from '../row-batch.ts';

/** A VARCHAR vector has 16 bytes a row: a length, then up to 12 bytes of text, or a prefix and a pointer. */
const slotBytes = 16;
const inlineBytes = 12;
/** Neighbours in DuckDB's string heap are at most this far apart. */
const heapPadding = 8;
const batchBytes = 256 * 1024;

/** Where each row's text is: `sources[row]` from `starts[row]`, with a length of -1 for NULL. */
interface TextVector {
  lengths: Int32Array;
  starts: Uint32Array;
  sources: Uint8Array[];
}

/** Strings that lie side by side in the heap are fetched with one native call, which is most of the speed. */
function readVector(vector: duckdb.Vector, rowCount: number): TextVector {
  const slots = duckdb.vector_get_data(vector, rowCount * slotBytes);
  const words = new Uint32Array(slots.buffer, slots.byteOffset, rowCount * 4);
  const validity: Uint8Array | null = duckdb.vector_get_validity(vector, Math.ceil(rowCount / 64) * 8);
  const lengths = new Int32Array(rowCount);
  const starts = new Uint32Array(rowCount);
  const sources = Array.from<Uint8Array>({ length: rowCount }).fill(slots);

  let run: number[] = [];
  let runStart = 0;
  let runEnd = 0;
  const fetchRun = () => {
    if (run.length === 0) return;
    const pointer = slots.byteOffset + run[0]! * slotBytes + 8;
    const bytes = duckdb.get_data_from_pointer(slots.buffer as ArrayBuffer, pointer, runEnd - runStart);
    for (const row of run) sources[row] = bytes;
    run = [];
  };

  for (let row = 0; row < rowCount; row++) {
    const length = validity && !(validity[row >> 3]! & (1 << (row & 7))) ? -1 : words[row * 4]!;
    if (length > limits.cellBytes) {
      throw new CandorError('limit_exceeded', `A cell is larger than ${limits.cellBytes / 1024 ** 2} MiB.`, {
        hint: 'Select a part of it, or write it to a file with COPY.',
      });
    }
    lengths[row] = length;
    starts[row] = row * slotBytes + 4;
    if (length <= inlineBytes) continue;
    // Some platforms tag the top byte of a pointer, which would cost the sum its exactness.
    const address = (words[row * 4 + 3]! & 0xf_ffff) * 2 ** 32 + words[row * 4 + 2]!;
    if (run.length === 0 || address < runStart || address > runEnd + heapPadding) {
      fetchRun();
      runStart = runEnd = address;
    }
    run.push(row);
    starts[row] = address - runStart;
    runEnd = Math.max(runEnd, address + length);
  }
  fetchRun();
  return { lengths, starts, sources };
}

function encode(vectors: TextVector[], from: number, to: number, size: number): RowBatch {
  const bytes = new Uint8Array(size);
  const view = new DataView(bytes.buffer);
  let at = 0;
  for (let row = from; row < to; row++) {
    for (const { lengths, starts, sources } of vectors) {
      const length = lengths[row]!;
      const source = sources[row]!;
      const start = starts[row]!;
      view.setInt32(at, length);
      at += 4;
      if (length > 64) {
        bytes.set(source.subarray(start, start + length), at);
        at += length;
      } else {
        for (let i = 0; i < length; i++) bytes[at++] = source[start + i]!;
      }
    }
  }
  return { rowCount: to - from, width: vectors.length, bytes };
}

/** Copies a chunk of VARCHAR columns into batches, byte for byte and without making a string. */
export function* textBatches(chunk: DuckDBDataChunk): Generator<RowBatch> {
  const { rowCount } = chunk;
  const vectors = Array.from({ length: chunk.columnCount }, (_, index) =>
    readVector(duckdb.data_chunk_get_vector(chunk.chunk, index), rowCount),
  );
  let from = 0;
  let size = 0;
  for (let row = 0; row < rowCount; row++) {
    for (const { lengths } of vectors) size += 4 + Math.max(lengths[row]!, 0);
    if (size < batchBytes && row < rowCount - 1) continue;
    yield encode(vectors, from, row + 1, size);
    from = row + 1;
    size = 0;
  }
  // The vectors point into the chunk, which must not be collected before this line.
  duckdb.data_chunk_get_size(chunk.chunk);
}
