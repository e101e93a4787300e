import { randomUUID } from 'node:crypto';
import { appendFileSync, closeSync, openSync, readSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { CandorError, describeError } from '#shared/errors.ts';
import { freeBytes } from '../../util/free-bytes.ts';

/** Left for the store, which shares the disk and has yet to record how the statement ended. */
const keptFreeBytes = 16 * 1024 * 1024;

export interface Extent {
  position: number;
  length: number;
}

/** A file that loses its name as soon as it is open, so that not even a kill leaves rows behind. */
export class SpillFile {
  readonly #folder: string;
  #file?: number;

  constructor(folder: string) {
    this.#folder = folder;
  }

  append(bytes: Uint8Array): void {
    try {
      if (freeBytes(this.#folder) - bytes.length < keptFreeBytes) throw new Error('the disk is full.');
      appendFileSync(this.#open(), bytes);
    } catch (error) {
      throw new CandorError('limit_exceeded', `More rows cannot be kept on disk: ${describeError(error).message}`, {
        hint: `Free some space for ${this.#folder}, or ask for fewer rows.`,
      });
    }
  }

  read({ position, length }: Extent): Uint8Array {
    const bytes = Buffer.allocUnsafe(length);
    readSync(this.#open(), bytes, 0, length, position);
    return bytes;
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  #open(): number {
    if (this.#file !== undefined) return this.#file;
    const path = join(this.#folder, `rows-${randomUUID()}`);
    this.#file = openSync(path, 'ax+', 0o600);
    unlinkSync(path);
    return this.#file;
  }
}
