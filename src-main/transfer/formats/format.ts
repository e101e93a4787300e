import { once } from 'node:events';
import type { Writable } from 'node:stream';
import type { Column } from '#shared/result.ts';
import type { RowSink } from '../../providers/provider.ts';
import type { RowBatch } from '../../providers/row-batch.ts';

/** Turns one result into a file's bytes, a batch at a time. */
export interface Encoder {
  head: string | Uint8Array;
  rows(batch: RowBatch): string | Uint8Array;
  tail(truncated: boolean): string | Uint8Array;
  /** What the format had to change, as sentences for the person. */
  notes?(): string[];
}

export type Format = (columns: Column[]) => Encoder;

export const holdsDocuments = (columns: Column[]) => columns.length === 1 && columns[0]?.kind === 'document';

/** Writes a result to a stream, no faster than the stream takes it. */
export class EncodingSink implements RowSink {
  readonly #format: Format;
  readonly #output: Writable;
  #encoder?: Encoder;

  constructor(format: Format, output: Writable) {
    this.#format = format;
    this.#output = output;
  }

  get started(): boolean {
    return this.#encoder !== undefined;
  }

  columns(columns: Column[]): void {
    this.#encoder = this.#format(columns);
    this.#output.write(this.#encoder.head);
  }

  rows(batch: RowBatch): void | Promise<void> {
    if (this.#output.errored) throw this.#output.errored;
    if (this.#encoder && !this.#output.write(this.#encoder.rows(batch)))
      return once(this.#output, 'drain').then(() => {});
  }

  /** Gives the format's notes. */
  end(truncated: boolean): string[] {
    if (this.#encoder) this.#output.write(this.#encoder.tail(truncated));
    return this.#encoder?.notes?.() ?? [];
  }
}
