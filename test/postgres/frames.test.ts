import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { FrameReader } from '#main/providers/postgres/frames.ts';

function frame(body) {
  const header = Buffer.from('D\0\0\0\0');
  header.writeUInt32BE(body.length + 4, 1);
  return Buffer.concat([header, body]);
}

test('messages come out whole however the stream is cut, and a declined one is passed over', () => {
  const cuts = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1 });
  const property = fc.property(fc.array(fc.uint8Array({ maxLength: 40 })), cuts, (bodies, sizes) => {
    const frames = bodies.map(frame);
    const seen = [];
    const reader = new FrameReader({
      frame: (buffer, start, end) => seen.push(Buffer.from(buffer.subarray(start, end))),
      wants: (_, size) => size < 30,
    });
    const stream = Buffer.concat(frames);
    for (let at = 0, i = 0; at < stream.length; i++) reader.push(stream.subarray(at, (at += sizes[i % sizes.length])));
    expect(seen).toEqual(frames.filter(({ length }) => length < 30));
  });
  return fc.assert(property, { seed: 1, numRuns: 300 });
});
