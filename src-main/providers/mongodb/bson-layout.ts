import { CandorError } from '#shared/errors.ts';

/** By type byte: MongoDB's name for the type, as in `$type`. */
export const typeNames: Record<number, string> = {
  0x01: 'double',
  0x02: 'string',
  0x03: 'object',
  0x04: 'array',
  0x05: 'binData',
  0x06: 'undefined',
  0x07: 'objectId',
  0x08: 'bool',
  0x09: 'date',
  0x0a: 'null',
  0x0b: 'regex',
  0x0c: 'dbPointer',
  0x0d: 'javascript',
  0x0e: 'symbol',
  0x0f: 'javascriptWithScope',
  0x10: 'int',
  0x11: 'timestamp',
  0x12: 'long',
  0x13: 'decimal',
  0x7f: 'maxKey',
  0xff: 'minKey',
};

export const asBuffer = (bytes: Uint8Array): Buffer =>
  Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** The offset of the zero that ends a key or pattern. Keys are short, so a loop beats `indexOf`. */
export function zeroAfter(bson: Buffer, start: number): number {
  let at = start;
  while (bson[at]) at++;
  return at;
}

/** Where the value that starts at `at` ends. */
export function valueEnd(bson: Buffer, type: number, at: number): number {
  switch (type) {
    case 0x06:
    case 0x0a:
    case 0x7f:
    case 0xff:
      return at;
    case 0x08:
      return at + 1;
    case 0x10:
      return at + 4;
    case 0x01:
    case 0x09:
    case 0x11:
    case 0x12:
      return at + 8;
    case 0x07:
      return at + 12;
    case 0x13:
      return at + 16;
    case 0x03:
    case 0x04:
    case 0x0f:
      return at + bson.readInt32LE(at);
    case 0x02:
    case 0x0d:
    case 0x0e:
      return at + 4 + bson.readInt32LE(at);
    case 0x05:
      return at + 5 + bson.readInt32LE(at);
    case 0x0c:
      return at + 16 + bson.readInt32LE(at);
    case 0x0b:
      return zeroAfter(bson, zeroAfter(bson, at) + 1) + 1;
    default:
      throw new CandorError('database_error', `MongoDB sent a value of the unknown BSON type ${type}.`);
  }
}
