import { Decimal128 } from 'mongodb';
import type { BatchWriter } from '../row-batch.ts';
import { asBuffer, valueEnd, zeroAfter } from './bson-layout.ts';

export type JsonForm = 'canonical' | 'relaxed';

const hexDigits = Buffer.from('0123456789abcdef');
const firstMsOfYear10000 = 253_402_300_800_000;
const lengthPrefix = 4;

function int64At(bson: Buffer, at: number): number | bigint {
  const value = bson.readInt32LE(at + 4) * 2 ** 32 + bson.readUInt32LE(at);
  return Number.isSafeInteger(value) ? value : bson.readBigInt64LE(at);
}

function doubleText(value: number): string {
  if (Object.is(value, -0)) return '-0.0';
  return Number.isInteger(value) ? value.toFixed(1) : String(value);
}

/**
 * Turns BSON into Extended JSON bytes without building a JavaScript value, which would reorder numeric keys and round
 * numbers. In the relaxed form an integer beyond 2^53 keeps its wrapper.
 */
export class BsonText {
  readonly #relaxed: boolean;
  #out = Buffer.allocUnsafe(2048);
  #length = 0;

  constructor(form: JsonForm) {
    this.#relaxed = form === 'relaxed';
  }

  /** Adds a document to a batch, as a row of one cell. */
  addRow(batch: BatchWriter, document: Uint8Array): void {
    this.#length = lengthPrefix;
    this.#container(asBuffer(document), 0, false);
    this.#out.writeInt32BE(this.#length - lengthPrefix, 0);
    batch.encoded(this.#out, 0, this.#length);
    batch.endRow();
  }

  text(document: Uint8Array): string {
    this.#length = 0;
    this.#container(asBuffer(document), 0, false);
    return this.#out.toString('utf8', 0, this.#length);
  }

  #reserve(size: number): Buffer {
    if (this.#length + size > this.#out.length) {
      const larger = Buffer.allocUnsafe(Math.max(this.#out.length * 2, this.#length + size));
      this.#out.copy(larger, 0, 0, this.#length);
      this.#out = larger;
    }
    return this.#out;
  }

  #byte(code: number): void {
    this.#reserve(1)[this.#length++] = code;
  }

  #ascii(text: string): void {
    const out = this.#reserve(text.length);
    let length = this.#length;
    for (let i = 0; i < text.length; i++) out[length++] = text.charCodeAt(i);
    this.#length = length;
  }

  #wrapped(opening: string, text: string, closing = '"}'): void {
    this.#ascii(opening);
    this.#ascii(text);
    this.#ascii(closing);
  }

  #quoted(bson: Buffer, start: number, end: number): void {
    let out = this.#reserve(end - start + 2);
    let length = this.#length;
    out[length++] = 0x22;
    for (let at = start; at < end; at++) {
      const code = bson[at] ?? 0;
      if (code >= 0x20 && code !== 0x22 && code !== 0x5c) out[length++] = code;
      else {
        this.#length = length;
        this.#ascii(JSON.stringify(String.fromCharCode(code)).slice(1, -1));
        out = this.#reserve(end - at);
        length = this.#length;
      }
    }
    out[length++] = 0x22;
    this.#length = length;
  }

  #string(bson: Buffer, at: number): void {
    this.#quoted(bson, at + 4, at + 3 + bson.readInt32LE(at));
  }

  #objectId(bson: Buffer, start: number): void {
    this.#ascii('{"$oid":"');
    const out = this.#reserve(24);
    for (let at = start; at < start + 12; at++) {
      const code = bson[at] ?? 0;
      out[this.#length++] = hexDigits[code >> 4] ?? 0;
      out[this.#length++] = hexDigits[code & 15] ?? 0;
    }
    this.#ascii('"}');
  }

  #container(bson: Buffer, start: number, isArray: boolean): void {
    this.#byte(isArray ? 0x5b : 0x7b);
    let at = start + 4;
    for (let type = bson[at]; type; type = bson[at]) {
      if (at > start + 4) this.#byte(0x2c);
      const keyEnd = zeroAfter(bson, at + 1);
      if (!isArray) {
        this.#quoted(bson, at + 1, keyEnd);
        this.#byte(0x3a);
      }
      at = valueEnd(bson, type, keyEnd + 1);
      this.#value(bson, type, keyEnd + 1, at);
    }
    this.#byte(isArray ? 0x5d : 0x7d);
  }

  #number(opening: string, text: string, fitsJson: boolean): void {
    if (this.#relaxed && fitsJson) this.#ascii(text);
    else this.#wrapped(opening, text);
  }

  #value(bson: Buffer, type: number, at: number, end: number): void {
    switch (type) {
      case 0x02:
        return this.#quoted(bson, at + 4, end - 1);
      case 0x10:
        return this.#number('{"$numberInt":"', String(bson.readInt32LE(at)), true);
      case 0x01: {
        const value = bson.readDoubleLE(at);
        return this.#number('{"$numberDouble":"', doubleText(value), Number.isFinite(value));
      }
      case 0x12: {
        const value = int64At(bson, at);
        return this.#number('{"$numberLong":"', String(value), typeof value === 'number');
      }
      case 0x03:
      case 0x04:
        return this.#container(bson, at, type === 0x04);
      case 0x07:
        return this.#objectId(bson, at);
      case 0x08:
        return this.#ascii(bson[at] ? 'true' : 'false');
      case 0x09: {
        const ms = int64At(bson, at);
        if (!this.#relaxed || ms < 0 || ms >= firstMsOfYear10000) {
          return this.#wrapped('{"$date":{"$numberLong":"', String(ms), '"}}');
        }
        return this.#wrapped('{"$date":"', new Date(Number(ms)).toISOString().replace('.000Z', 'Z'));
      }
      case 0x0a:
        return this.#ascii('null');
      case 0x13:
        return this.#wrapped('{"$numberDecimal":"', new Decimal128(bson.subarray(at, end)).toString());
      default:
        return this.#rareValue(bson, type, at, end);
    }
  }

  #rareValue(bson: Buffer, type: number, at: number, end: number): void {
    switch (type) {
      case 0x05: {
        // The old binary subtype repeats its length inside its data.
        const data = bson.toString('base64', at + (bson[at + 4] === 2 ? 9 : 5), end);
        return this.#wrapped('{"$binary":{"base64":"', data, `","subType":"${bson.toString('hex', at + 4, at + 5)}"}}`);
      }
      case 0x0b: {
        const patternEnd = zeroAfter(bson, at);
        this.#ascii('{"$regularExpression":{"pattern":');
        this.#quoted(bson, at, patternEnd);
        this.#ascii(',"options":');
        this.#quoted(bson, patternEnd + 1, end - 1);
        return this.#ascii('}}');
      }
      case 0x0c:
        this.#ascii('{"$dbPointer":{"$ref":');
        this.#string(bson, at);
        this.#ascii(',"$id":');
        this.#objectId(bson, end - 12);
        return this.#ascii('}}');
      case 0x0d:
      case 0x0e:
        this.#ascii(type === 0x0d ? '{"$code":' : '{"$symbol":');
        this.#string(bson, at);
        return this.#ascii('}');
      case 0x0f:
        this.#ascii('{"$code":');
        this.#string(bson, at + 4);
        this.#ascii(',"$scope":');
        this.#container(bson, valueEnd(bson, 0x02, at + 4), false);
        return this.#ascii('}');
      case 0x11:
        return this.#ascii(`{"$timestamp":{"t":${bson.readUInt32LE(at + 4)},"i":${bson.readUInt32LE(at)}}}`);
      default:
        return this.#ascii(type === 0x06 ? '{"$undefined":true}' : type === 0x7f ? '{"$maxKey":1}' : '{"$minKey":1}');
    }
  }
}
