const escapes = Array.from({ length: 0x5d }, (_, code) => JSON.stringify(String.fromCharCode(code)).slice(1, -1));

/** Builds JSON from UTF-8 bytes, which is several times faster than making a string of each value first. */
export class JsonBytes {
  buffer = Buffer.allocUnsafe(2048);
  length = 0;

  #reserve(size: number): Buffer {
    if (this.length + size > this.buffer.length) {
      const larger = Buffer.allocUnsafe(Math.max(this.buffer.length * 2, this.length + size));
      this.buffer.copy(larger, 0, 0, this.length);
      this.buffer = larger;
    }
    return this.buffer;
  }

  byte(code: number): void {
    this.#reserve(1)[this.length++] = code;
  }

  ascii(text: string): void {
    const out = this.#reserve(text.length);
    let { length } = this;
    for (let i = 0; i < text.length; i++) out[length++] = text.charCodeAt(i);
    this.length = length;
  }

  /** Appends bytes that are JSON already. */
  raw(source: Buffer, start: number, end: number): void {
    this.length += source.copy(this.#reserve(end - start), this.length, start, end);
  }

  /** Appends UTF-8 as a JSON string. */
  quoted(source: Buffer, start: number, end: number): void {
    let out = this.#reserve(end - start + 2);
    let { length } = this;
    out[length++] = 0x22;
    for (let at = start; at < end; at++) {
      const code = source[at] ?? 0;
      if (code >= 0x20 && code !== 0x22 && code !== 0x5c) out[length++] = code;
      else {
        this.length = length;
        this.ascii(escapes[code] ?? '');
        out = this.#reserve(end - at);
        length = this.length;
      }
    }
    out[length++] = 0x22;
    this.length = length;
  }

  toString(): string {
    return this.buffer.toString('utf8', 0, this.length);
  }
}
