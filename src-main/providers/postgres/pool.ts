import { cancelled, translate } from './errors.ts';
import { command } from './queries.ts';
import type { Wire } from './wire.ts';

const idleMs = 60_000;

/** Lends up to `size` connections, each outside any transaction. */
export class Pool {
  readonly #open: (signal: AbortSignal) => Promise<Wire>;
  readonly #idle: Wire[] = [];
  readonly #waiting = new Set<() => void>();
  readonly #expiry = new WeakMap<Wire, NodeJS.Timeout>();
  #free: number;

  constructor(size: number, open: (signal: AbortSignal) => Promise<Wire>) {
    this.#free = size;
    this.#open = open;
  }

  /** A transaction that `work` leaves open is rolled back. */
  async use<T>(signal: AbortSignal, work: (wire: Wire) => Promise<T>): Promise<T> {
    if (this.#free > 0) this.#free--;
    else await this.#turn(signal);
    let wire: Wire | undefined;
    try {
      do wire = this.#idle.pop();
      while (wire?.closed);
      wire ??= await this.#open(signal);
      return await work(wire);
    } catch (error) {
      throw translate(error);
    } finally {
      if (wire && wire.transaction !== 'idle') await command(wire, 'ROLLBACK').catch(() => wire?.close());
      this.#release(wire);
    }
  }

  #turn(signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const leave = (settle: () => void) => {
        this.#waiting.delete(proceed);
        signal.removeEventListener('abort', giveUp);
        settle();
      };
      const proceed = () => leave(resolve);
      const giveUp = () => leave(() => reject(cancelled(signal)));
      this.#waiting.add(proceed);
      if (signal.aborted) giveUp();
      else signal.addEventListener('abort', giveUp);
    });
  }

  #release(wire: Wire | undefined): void {
    if (wire && !wire.closed) {
      this.#idle.push(wire);
      const timer = this.#expiry.get(wire)?.refresh() ?? setTimeout(() => this.#expire(wire), idleMs).unref();
      this.#expiry.set(wire, timer);
    }
    const [next] = this.#waiting;
    if (next) next();
    else this.#free++;
  }

  #expire(wire: Wire): void {
    const index = this.#idle.indexOf(wire);
    if (index >= 0) void this.#idle.splice(index, 1)[0]?.close();
  }
}
