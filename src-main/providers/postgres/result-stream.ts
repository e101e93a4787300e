import { serialize } from 'pg-protocol';
import { CandorError } from '#shared/errors.ts';
import { limits } from '#shared/limits.ts';
import type { Column, Completion } from '#shared/result.ts';
import type { Budget, RowSink } from '../provider.ts';
import { BatchWriter } from '../row-batch.ts';
import { cancelled, sqlState } from './errors.ts';
import { sync } from './queries.ts';
import type { Field, Listener, Message, Wire } from './wire.ts';

export interface StreamOptions extends Partial<Pick<Budget, 'maxRows' | 'maxBytes'>> {
  signal: AbortSignal;
  columns(fields: Field[]): Column[] | Promise<Column[]>;
  /** How many of Candor's own statements come before the one whose result this is. */
  preamble?: number;
  /** The request holds the input of a COPY. */
  hasInput?: boolean;
}

const maxNotices = 1000;
/** The rows of a slow statement are handed over after this long, even if they do not fill a batch. */
const lingerMs = 50;
const writes = /^(INSERT|UPDATE|DELETE|MERGE)$/;

/** Carries one statement's answer to a sink. While the sink is busy, the socket is not read. */
export class ResultStream implements Listener {
  readonly #wire: Wire;
  readonly #sink: RowSink;
  readonly #options: StreamOptions;
  readonly #notices: string[] = [];
  #writer: BatchWriter | undefined;
  #linger: NodeJS.Timeout | undefined;
  /** Statements still to complete before ours. Negative once ours has. */
  #ahead: number;
  #tag = '';
  #binaryCopy = false;
  #rowsLeft: number;
  #bytesLeft: number;
  #truncated = false;
  /** Deliveries that the sink has not finished. */
  #backlog: Promise<void> | undefined;
  readonly #stop = Promise.withResolvers<void>();
  #stopped: { reason: unknown } | undefined;
  #dropped = false;

  constructor(wire: Wire, sink: RowSink, options: StreamOptions) {
    this.#wire = wire;
    this.#sink = sink;
    this.#options = options;
    this.#ahead = options.preamble ?? 0;
    this.#rowsLeft = options.maxRows ?? Infinity;
    this.#bytesLeft = options.maxBytes ?? Infinity;
  }

  /** False if the exchange ended in the preamble. */
  get started(): boolean {
    return this.#ahead <= 0;
  }

  async run(request: Buffer[]): Promise<Completion> {
    const { signal } = this.#options;
    const onAbort = () => this.#halt(cancelled(signal));
    signal.addEventListener('abort', onAbort);
    try {
      await this.#wire.exchange(request, this, signal).catch((error: unknown) => {
        const interrupted = sqlState(error) === '57014';
        if (!interrupted || !this.#truncated) throw interrupted && this.#stopped ? this.#stopped.reason : error;
      });
      this.#flush();
      if (this.#backlog) await Promise.race([this.#backlog, this.#stop.promise]);
      return this.#completion();
    } catch (error) {
      this.#stopped ??= { reason: error };
      throw error;
    } finally {
      signal.removeEventListener('abort', onAbort);
      clearTimeout(this.#linger);
      this.#wire.resume();
    }
  }

  wantsRow(bytes: number): boolean {
    if (this.#ahead !== 0 || this.#truncated) return false;
    if (this.#stopped) {
      this.#dropped = true;
    } else if (this.#rowsLeft <= 0 || bytes > this.#bytesLeft) {
      this.#truncated = true;
      // The row cap is also the server's, so only the byte cap has to stop it.
      if (this.#rowsLeft > 0) this.#wire.cancel();
    } else if (bytes > limits.cellBytes) {
      const message = `A row is larger than ${limits.cellBytes / 2 ** 20} MiB.`;
      this.#halt(new CandorError('limit_exceeded', message, { hint: 'Select part of the value with substr().' }));
    } else {
      return true;
    }
    return false;
  }

  row(buffer: Buffer, start: number, end: number): void {
    if (!this.#writer || !this.wantsRow(end - start)) return;
    this.#rowsLeft--;
    this.#bytesLeft -= end - start;
    this.#writer.encoded(buffer, start, end);
    this.#endRow(this.#writer);
  }

  message(message: Message): void {
    if (message.name === 'commandComplete' || message.name === 'portalSuspended') {
      if (this.#ahead-- === 0 && 'text' in message) this.#tag = message.text;
    } else if (this.#ahead === 0) {
      this.#hear(message);
    } else if (this.#ahead < 0 && (message.name === 'notice' || message.name === 'notification')) {
      this.#hear(message);
    }
  }

  #hear(message: Message): void {
    switch (message.name) {
      case 'rowDescription':
        return this.#open(message.fields.length, this.#options.columns(message.fields));
      case 'notice':
        return this.#note([`${message.severity}: ${message.message}`, message.detail, message.hint]);
      case 'notification':
        return this.#note([`NOTIFY ${message.channel}: ${message.payload}`]);
      case 'copyOutResponse':
        this.#binaryCopy = message.binary;
        return this.#open(1, [
          { name: 'copy', type: message.binary ? 'bytea' : 'text', kind: message.binary ? 'binary' : 'text' },
        ]);
      case 'copyData':
        return this.#copied(message.chunk);
      case 'copyInResponse':
        if (this.#options.hasInput) return;
        this.#stopped ??= {
          reason: new CandorError('unsupported', 'COPY FROM STDIN has no input to read here.', {
            hint: 'Use Import to load a file, or write the rows as INSERT statements.',
          }),
        };
        // The server ignored the first Sync, which came while it waited for data.
        return this.#wire.send([serialize.copyFail('no input'), sync]);
      default:
    }
  }

  #open(width: number, columns: Column[] | Promise<Column[]>): void {
    this.#writer = new BatchWriter(width);
    this.#deliver(() =>
      Array.isArray(columns)
        ? this.#sink.columns(columns)
        : columns.then((named) => (this.#stopped ? undefined : this.#sink.columns(named))),
    );
  }

  /** Each line that COPY writes becomes a row. */
  #copied(chunk: Buffer): void {
    if (!this.#writer || !this.wantsRow(chunk.length)) return;
    this.#writer.cell(this.#binaryCopy ? `\\x${chunk.toString('hex')}` : chunk.toString('utf8', 0, chunk.length - 1));
    this.#endRow(this.#writer);
  }

  #note(lines: (string | undefined)[]): void {
    if (this.#notices.length < maxNotices) this.#notices.push(lines.filter(Boolean).join('\n'));
    else this.#notices[maxNotices] = `Only the first ${maxNotices} notices are shown.`;
  }

  #endRow(writer: BatchWriter): void {
    writer.endRow();
    if (writer.full) this.#flush();
    else if (writer.rowCount === 1) this.#linger = this.#linger?.refresh() ?? setTimeout(() => this.#flush(), lingerMs);
  }

  #flush(): void {
    if (!this.#writer?.rowCount) return;
    const batch = this.#writer.take();
    this.#deliver(() => this.#sink.rows(batch));
  }

  #deliver(step: () => void | Promise<void>): void {
    const attempt = () => {
      if (this.#stopped) return void (this.#dropped = true);
      try {
        return step()?.catch((error: unknown) => this.#halt(error));
      } catch (error) {
        return this.#halt(error);
      }
    };
    const backlog = this.#backlog ? this.#backlog.then(attempt) : attempt();
    if (!backlog || this.#stopped) return;
    this.#backlog = backlog;
    this.#wire.pause();
    void backlog.then(() => {
      if (this.#backlog !== backlog || this.#stopped) return;
      this.#backlog = undefined;
      this.#wire.resume();
    });
  }

  /** What is already on its way is read and dropped, since a server that cannot write does not stop. */
  #halt(reason: unknown): void {
    if (this.#stopped) return;
    this.#stopped = { reason };
    this.#dropped ||= this.#backlog !== undefined || !this.#options.signal.aborted;
    this.#stop.resolve();
    this.#wire.cancel();
    this.#wire.resume();
  }

  #completion(): Completion {
    const [, command = '', count] = /^(.*?)(?: 0)?(?: (\d+))?$/.exec(this.#tag) ?? [];
    const wrote = writes.test(command);
    // A write that finished has happened, even if nobody took the rows it returned.
    if (this.#dropped && !(wrote && this.#options.signal.aborted)) throw this.#stopped?.reason;
    const counted = wrote || (!this.#writer && /^(SELECT|COPY)$/.test(command));
    return {
      ...(command && { command }),
      ...(counted && { affected: Number(count ?? 0) }),
      truncated: this.#truncated || this.#dropped,
      notices: this.#notices,
    };
  }
}
