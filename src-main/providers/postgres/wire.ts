import type { Duplex } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { DatabaseError, serialize } from 'pg-protocol';
import type * as messages from 'pg-protocol/dist/messages.js';
import { Parser } from 'pg-protocol/dist/parser.js';
import type { TransactionState } from '#shared/result.ts';
import { cancelled, connectionLost } from './errors.ts';
import { FrameReader, headerBytes } from './frames.ts';

export type Field = messages.Field;

export type Message =
  | (messages.RowDescriptionMessage & { name: 'rowDescription' })
  | (messages.CommandCompleteMessage & { name: 'commandComplete' })
  | (messages.CopyResponse & { name: 'copyInResponse' | 'copyOutResponse' })
  | (messages.CopyDataMessage & { name: 'copyData' })
  | (messages.NoticeMessage & { name: 'notice' })
  | (messages.NotificationResponseMessage & { name: 'notification' })
  | (messages.ParameterStatusMessage & { name: 'parameterStatus' })
  | (messages.ReadyForQueryMessage & { name: 'readyForQuery' })
  | { name: 'parseComplete' | 'bindComplete' | 'noData' | 'portalSuspended' };

/** Hears the server's answer to one exchange. */
export interface Listener {
  message?(message: Message): void;
  /** A row's cells are `buffer[start, end)`, in the format of a `RowBatch`. */
  row?(buffer: Buffer, start: number, end: number): void;
  /** Asked before a row that spans reads is gathered. */
  wantsRow?(bytes: number): boolean;
}

interface Exchange extends PromiseWithResolvers<void> {
  listener: Listener;
  error?: DatabaseError;
  cancelling?: Promise<void>;
}

/** A connection that answers no cancel for this long is dropped. The door has given up on its call just before. */
const cancelPatienceMs = 5500;
const dataRow = 'D'.charCodeAt(0);
const rowHeaderBytes = headerBytes + 2;
const states: Record<string, TransactionState> = { I: 'idle', T: 'open', E: 'failed' };

/** An authenticated connection. Rows pass through as bytes, and `pg-protocol` decodes every other message. */
export class Wire {
  transaction: TransactionState = 'idle';
  /** The settings that the server reports, such as `server_version`. */
  readonly settings: Map<string, string>;
  readonly ended: Promise<void>;
  readonly #socket: Duplex;
  readonly #requestCancel: () => Promise<void>;
  #exchange: Exchange | undefined;
  #lostTo: Error | undefined;
  /** What the server said between statements, such as a notification. */
  #unheard: Message[] = [];

  constructor(socket: Duplex, settings: Map<string, string>, requestCancel: () => Promise<void>) {
    this.#socket = socket;
    this.settings = settings;
    this.#requestCancel = requestCancel;
    const parser = new Parser();
    const receive = (message: messages.BackendMessage) => this.#receive(message as Message | DatabaseError);
    const frames = new FrameReader({
      frame: (buffer, start, end) => {
        if (buffer[start] === dataRow) this.#exchange?.listener.row?.(buffer, start + rowHeaderBytes, end);
        else parser.parse(buffer.subarray(start, end), receive);
      },
      wants: (type, size) => type !== dataRow || (this.#exchange?.listener.wantsRow?.(size - rowHeaderBytes) ?? true),
    });
    socket.removeAllListeners('data').on('data', (chunk: Buffer) => frames.push(chunk));
    socket.on('error', (error) => (this.#lostTo ??= error));
    this.ended = new Promise((resolve) => socket.once('close', () => resolve()));
    void this.ended.then(() => this.#exchange?.reject(connectionLost(this.#lostTo)));
  }

  get closed(): boolean {
    return !this.#socket.writable || this.#lostTo !== undefined;
  }

  /** Sends messages in one write, and settles when the server is ready again. A server's error is thrown as it came. */
  async exchange(request: Buffer[], listener: Listener, signal?: AbortSignal): Promise<void> {
    if (signal?.aborted) throw cancelled(signal);
    if (this.closed) throw connectionLost(this.#lostTo);
    if (this.#exchange) throw new Error('The connection is already running a statement.');
    const exchange: Exchange = { ...Promise.withResolvers<void>(), listener };
    const cancel = () => this.cancel();
    this.#exchange = exchange;
    this.#socket.write(Buffer.concat(request));
    for (const message of this.#unheard.splice(0)) listener.message?.(message);
    signal?.addEventListener('abort', cancel);
    try {
      await exchange.promise;
    } catch (error) {
      throw signal?.aborted && exchange.error?.code === '57014' ? cancelled(signal) : error;
    } finally {
      signal?.removeEventListener('abort', cancel);
      this.#exchange = undefined;
      if (exchange.cancelling) await exchange.cancelling;
    }
  }

  /** Adds to the running exchange. */
  send(request: Buffer[]): void {
    this.#socket.write(Buffer.concat(request));
  }

  pause(): void {
    this.#socket.pause();
  }

  resume(): void {
    this.#socket.resume();
  }

  /** Stops the running exchange on the server. */
  cancel(): void {
    if (this.#exchange) this.#exchange.cancelling ??= this.#cancelUntilStopped(this.#exchange);
  }

  async close(): Promise<void> {
    if (this.#exchange) {
      await this.#requestCancel().catch(() => {});
    } else if (!this.closed) {
      this.#socket.write(serialize.end());
    }
    this.#socket.destroy();
    await this.ended;
  }

  /** A backend ignores a request that comes while it is between messages, so the request is repeated. */
  async #cancelUntilStopped(exchange: Exchange): Promise<void> {
    const stopped = exchange.promise.then(
      () => true,
      () => true,
    );
    using _patience = setTimeout(() => this.#socket.destroy(), cancelPatienceMs).unref();
    for (let waitMs = 20; ; waitMs = Math.min(waitMs * 2, 1000)) {
      await this.#requestCancel().catch(() => {});
      if (await Promise.race([stopped, delay(waitMs, false, { ref: false })])) return;
    }
  }

  #receive(message: Message | DatabaseError): void {
    const exchange = this.#exchange;
    if (message instanceof DatabaseError) {
      // Severities are translated, so a fatal error is known by the hang-up that follows it.
      if (exchange) exchange.error ??= message;
      this.#lostTo = message;
    } else if (message.name === 'parameterStatus') {
      this.settings.set(message.parameterName, message.parameterValue);
    } else if (message.name === 'readyForQuery') {
      this.transaction = states[message.status] ?? 'idle';
      this.#lostTo = undefined;
      this.#exchange = undefined;
      if (exchange?.error) exchange.reject(exchange.error);
      else exchange?.resolve();
    } else if (exchange) {
      exchange.listener.message?.(message);
    } else if (this.#unheard.length < 1000) {
      this.#unheard.push(message);
    }
  }
}
