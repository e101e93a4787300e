import { setImmediate } from 'node:timers/promises';

const intervalMs = 80;

/** Wakes one reader when something has changed: at once if it is urgent, and otherwise a few times a second. */
export class Progress {
  #changed = Promise.withResolvers<void>();
  #timer?: NodeJS.Timeout;

  soon(): void {
    this.#timer ??= setTimeout(() => this.now(), intervalMs);
  }

  now(): void {
    this.#changed.resolve();
  }

  async next(): Promise<void> {
    await this.#changed.promise;
    // A short statement ends in the turn that brought its rows, and is then reported once.
    await setImmediate();
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#changed = Promise.withResolvers();
  }
}
