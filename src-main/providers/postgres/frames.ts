/** A type byte, then a length that counts itself. */
export const headerBytes = 5;

export interface FrameHandler {
  /** A whole message, header included, is `buffer[start, end)`. */
  frame(buffer: Buffer, start: number, end: number): void;
  /** Asked of a message that has not fully arrived. One that is declined is passed over without being held. */
  wants(type: number, size: number): boolean;
}

/** Cuts the server's byte stream into messages. It copies only those that span chunks, and each only once. */
export class FrameReader {
  readonly #handler: FrameHandler;
  #header: Buffer | undefined;
  #partial: Buffer | undefined;
  #missing = 0;

  constructor(handler: FrameHandler) {
    this.#handler = handler;
  }

  push(data: Buffer): void {
    const chunk = this.#header ? Buffer.concat([this.#header, data]) : data;
    this.#header = undefined;
    let start = this.#missing > 0 ? this.#continue(chunk, 0) : 0;
    while (start + headerBytes <= chunk.length) {
      const size = 1 + chunk.readUInt32BE(start + 1);
      if (start + size <= chunk.length) {
        this.#handler.frame(chunk, start, start + size);
        start += size;
      } else {
        this.#partial = this.#handler.wants(chunk.readUInt8(start), size) ? Buffer.allocUnsafe(size) : undefined;
        this.#missing = size;
        start = this.#continue(chunk, start);
      }
    }
    if (start < chunk.length) this.#header = chunk.subarray(start);
  }

  #continue(chunk: Buffer, start: number): number {
    const end = Math.min(chunk.length, start + this.#missing);
    const partial = this.#partial;
    if (partial) chunk.copy(partial, partial.length - this.#missing, start, end);
    this.#missing -= end - start;
    if (partial && this.#missing === 0) {
      this.#partial = undefined;
      this.#handler.frame(partial, 0, partial.length);
    }
    return end;
  }
}
