import type { Completion, TransactionState } from '#shared/result.ts';
import type { RowSink, Session, SessionRunOptions } from '../provider.ts';
import type { ColumnTypes, KnownTypes } from './column-types.ts';
import { translate } from './errors.ts';
import { bindParameters } from './parameters.ts';
import { command, copyIn, describe, execute, sync } from './queries.ts';
import { ResultStream } from './result-stream.ts';
import type { Wire } from './wire.ts';

const mayDefineTypes = /^(CREATE|ALTER|DO|CALL)\b/;

export class PostgresSession implements Session {
  readonly #wire: Wire;
  readonly #types: ColumnTypes;
  /** The open transaction may hold types that no other connection can see. */
  #privateTypes = false;

  constructor(wire: Wire, types: ColumnTypes) {
    this.#wire = wire;
    this.#types = types;
  }

  get transaction(): TransactionState {
    return this.#wire.transaction;
  }

  get closed(): boolean {
    return this.#wire.closed;
  }

  async run(
    statement: string,
    sink: RowSink,
    { signal, parameters, copyData }: SessionRunOptions,
  ): Promise<Completion> {
    const wire = this.#wire;
    const before = wire.transaction;
    const bound = bindParameters(statement, parameters);
    const known: KnownTypes = new Map();
    try {
      if (before === 'open' && this.#privateTypes && !copyData) {
        await this.#types.learn(wire, await describe(wire, bound.text, signal), known, signal);
      }
      const stream = new ResultStream(wire, sink, {
        signal,
        hasInput: copyData !== undefined,
        columns: (fields) => this.#types.columns(fields, known, signal),
      });
      const completion = await stream.run([
        ...execute(bound.text, bound.values),
        ...(copyData ? copyIn(copyData) : []),
        sync,
      ]);
      const { command: done = '', notices } = completion;
      this.#privateTypes = wire.transaction !== 'idle' && (this.#privateTypes || mayDefineTypes.test(done));
      if (before === 'failed' && done === 'ROLLBACK' && !/\b(rollback|abort)\b/i.test(statement)) {
        notices.push('The transaction had failed, so it was rolled back. Nothing was committed.');
      }
      if (wire.settings.get('client_encoding') !== 'UTF8') {
        await command(wire, "SET client_encoding = 'UTF8'");
        notices.push('Candor sends and reads UTF-8, so client_encoding stays UTF8.');
      }
      return completion;
    } catch (error) {
      throw translate(error, statement);
    }
  }

  close(): Promise<void> {
    return this.#wire.close();
  }
}
