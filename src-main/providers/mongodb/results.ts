import { BSON, type Document } from 'mongodb';
import { CandorError } from '#shared/errors.ts';
import type { Column } from '#shared/result.ts';
import type { Budget, RowSink } from '../provider.ts';
import { BatchWriter } from '../row-batch.ts';
import { CappedSink } from '../sinks.ts';
import { BsonText, type JsonForm } from './bson-text.ts';
import type { Channel } from './channel.ts';

export const documentColumn: Column = { name: 'document', type: 'object', kind: 'document' };

/** The one column of a MongoDB result, on its way to a sink. */
export class Results {
  readonly #sink: CappedSink;
  readonly #text: BsonText;
  readonly #maxRows: number;
  readonly #batch = new BatchWriter(1);
  #column: Column | undefined;

  constructor(
    sink: RowSink,
    form: JsonForm,
    { maxRows = Infinity, maxBytes = Infinity }: Partial<Budget> = {},
    column = documentColumn,
  ) {
    this.#sink = new CappedSink(sink, { maxRows, maxBytes });
    this.#text = new BsonText(form);
    this.#maxRows = maxRows;
    this.#column = column;
  }

  get truncated(): boolean {
    return this.#sink.truncated;
  }

  /** Streams a cursor, and gives the number of documents read. One past the cap tells whether more existed. */
  async cursor(channel: Channel, command: Document): Promise<number> {
    let count = 0;
    const take = (documents: Uint8Array[]) => {
      count += documents.length;
      return this.#send(documents, (document) => this.#text.addRow(this.#batch, document));
    };
    await channel.each(command, take, this.#maxRows + 1);
    this.#announce();
    return count;
  }

  /** Values of a reply that `Channel.read` gave, each put into its cell by `wrap`. */
  async values(values: unknown[], wrap = (text: string) => text): Promise<void> {
    await this.#send(values, (value) => this.#batch.row([wrap(this.#valueText(value))]));
  }

  #valueText(value: unknown): string {
    if (value instanceof Uint8Array) return this.#text.text(value);
    if (Array.isArray(value)) return `[${value.map((item) => this.#valueText(item)).join()}]`;
    if (value instanceof Date && Number.isNaN(value.getTime())) {
      throw new CandorError('unsupported', 'One of these dates is too far from today for distinct to return exactly.', {
        hint: 'Use an aggregate with $group.',
      });
    }
    return this.#text.text(BSON.serialize({ v: value ?? null })).slice('{"v":'.length, -1);
  }

  #announce(): void {
    if (this.#column) this.#sink.columns([this.#column]);
    this.#column = undefined;
  }

  async #send<T>(items: T[], add: (item: T) => void): Promise<boolean> {
    this.#announce();
    let left = items.length;
    for (const item of items) {
      add(item);
      if (--left === 0 || this.#batch.full) await this.#sink.rows(this.#batch.take());
      if (this.truncated) return false;
    }
    return true;
  }
}
