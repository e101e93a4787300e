import { Decimal128 } from 'mongodb';
import { JsonBytes } from '../../util/json-bytes.ts';
import type { BatchWriter } from '../row-batch.ts';
import { asBuffer, valueEnd, zeroAfter } from './bson-layout.ts';

export type JsonForm = 'canonical' | 'relaxed';

const hexPairs = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));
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
  readonly #out = new JsonBytes();

  constructor(form: JsonForm) {
    this.#relaxed = form === 'relaxed';
  }

  /** Adds a document to a batch, as a row of one cell. */
  addRow(batch: BatchWriter, document: Uint8Array): void {
    this.#out.length = lengthPrefix;
    this.#container(asBuffer(document), 0, false);
    this.#out.buffer.writeInt32BE(this.#out.length - lengthPrefix, 0);
    batch.encoded(this.#out.buffer, 0, this.#out.length);
    batch.endRow();
  }

  text(document: Uint8Array): string {
    this.#out.length = 0;
    this.#container(asBuffer(document), 0, false);
    return this.#out.toString();
  }

  #wrapped(opening: string, text: string, closing = '"}'): void {
    this.#out.ascii(opening);
    this.#out.ascii(text);
    this.#out.ascii(closing);
  }

  #string(bson: Buffer, at: number): void {
    this.#out.quoted(bson, at + 4, at + 3 + bson.readInt32LE(at));
  }

  #objectId(bson: Buffer, start: number): void {
    this.#out.ascii('{"$oid":"');
    for (let at = start; at < start + 12; at++) this.#out.ascii(hexPairs[bson[at] ?? 0] ?? '');
    this.#out.ascii('"}');
  }

  #container(bson: Buffer, start: number, isArray: boolean): void {
    this.#out.byte(isArray ? 0x5b : 0x7b);
    let at = start + 4;
    for (let type = bson[at]; type; type = bson[at]) {
      if (at > start + 4) this.#out.byte(0x2c);
      const keyEnd = zeroAfter(bson, at + 1);
      if (!isArray) {
        this.#out.quoted(bson, at + 1, keyEnd);
        this.#out.byte(0x3a);
      }
      at = valueEnd(bson, type, keyEnd + 1);
      this.#value(bson, type, keyEnd + 1, at);
    }
    this.#out.byte(isArray ? 0x5d : 0x7d);
  }

  #number(opening: string, text: string, fitsJson: boolean): void {
    if (this.#relaxed && fitsJson) this.#out.ascii(text);
    else this.#wrapped(opening, text);
  }

  #value(bson: Buffer, type: number, at: number, end: number): void {
    switch (type) {
      case 0x02:
        return this.#out.quoted(bson, at + 4, end - 1);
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
        return this.#out.ascii(bson[at] ? 'true' : 'false');
      case 0x09: {
        const ms = int64At(bson, at);
        if (!this.#relaxed || ms < 0 || ms >= firstMsOfYear10000) {
          return this.#wrapped('{"$date":{"$numberLong":"', String(ms), '"}}');
        }
        return this.#wrapped('{"$date":"', new Date(Number(ms)).toISOString().replace('.000Z', 'Z'));
      }
      case 0x0a:
        return this.#out.ascii('null');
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
        this.#out.ascii('{"$regularExpression":{"pattern":');
        this.#out.quoted(bson, at, patternEnd);
        this.#out.ascii(',"options":');
        this.#out.quoted(bson, patternEnd + 1, end - 1);
        return this.#out.ascii('}}');
      }
      case 0x0c:
        this.#out.ascii('{"$dbPointer":{"$ref":');
        this.#string(bson, at);
        this.#out.ascii(',"$id":');
        this.#objectId(bson, end - 12);
        return this.#out.ascii('}}');
      case 0x0d:
      case 0x0e:
        this.#out.ascii(type === 0x0d ? '{"$code":' : '{"$symbol":');
        this.#string(bson, at);
        return this.#out.ascii('}');
      case 0x0f:
        this.#out.ascii('{"$code":');
        this.#string(bson, at + 4);
        this.#out.ascii(',"$scope":');
        this.#container(bson, valueEnd(bson, 0x02, at + 4), false);
        return this.#out.ascii('}');
      case 0x11:
        return this.#out.ascii(`{"$timestamp":{"t":${bson.readUInt32LE(at + 4)},"i":${bson.readUInt32LE(at)}}}`);
      default:
        return this.#out.ascii(
          type === 0x06 ? '{"$undefined":true}' : type === 0x7f ? '{"$maxKey":1}' : '{"$minKey":1}',
        );
    }
  }
}
