import { serialize } from 'pg-protocol';
import { CandorError } from '#shared/errors.ts';
import type { Cell, Row } from '#shared/result.ts';
import type { Field, Wire } from './wire.ts';

export const sync = serialize.sync();

function parse(text: string): Buffer {
  if (text.includes('\0')) {
    throw new CandorError('syntax_error', 'PostgreSQL cannot take a NUL character in a statement.', {
      position: text.indexOf('\0'),
    });
  }
  return serialize.parse({ text });
}

/** The messages that run one statement, up to `rows` rows. The extended protocol refuses a second statement. */
export function execute(text: string, values: Cell[] = [], rows = 0): Buffer[] {
  return [parse(text), serialize.bind({ values }), serialize.describe({ type: 'P' }), serialize.execute({ rows })];
}

/** The whole input of a COPY. It need not wait to be asked for, since a server whose COPY has failed ignores it. */
export function copyIn(data: Uint8Array): Buffer[] {
  return [serialize.copyData(Buffer.from(data.buffer, data.byteOffset, data.length)), serialize.copyDone()];
}

/** The messages that have the server resolve a statement's names and take its locks, without running it. */
export function analyse(text: string): Buffer[] {
  return [parse(text), serialize.describe({ type: 'S' })];
}

/** Runs Candor's own statements, which may be several, and discards their rows. */
export function command(wire: Wire, text: string, signal?: AbortSignal): Promise<void> {
  return wire.exchange([serialize.query(text)], {}, signal);
}

export async function describe(wire: Wire, statement: string, signal: AbortSignal): Promise<Field[]> {
  let fields: Field[] = [];
  await wire.exchange(
    [...analyse(statement), sync],
    {
      message(message) {
        if (message.name === 'rowDescription') fields = message.fields;
      },
    },
    signal,
  );
  return fields;
}

function decode(buffer: Buffer, start: number, end: number): Row {
  const row: Row = [];
  for (let at = start; at < end;) {
    const size = buffer.readInt32BE(at);
    at += 4;
    row.push(size < 0 ? null : buffer.toString('utf8', at, (at += size)));
  }
  return row;
}

/** Runs one of Candor's own queries. The caller states the shape of its rows. */
export async function select<R extends Row>(wire: Wire, text: string, values: Cell[], signal: AbortSignal) {
  const rows: R[] = [];
  const row = (buffer: Buffer, start: number, end: number) => void rows.push(decode(buffer, start, end) as R);
  await wire.exchange([...execute(text, values), sync], { row }, signal);
  return rows;
}

/** As `select`, with each row as an object whose numbers, booleans and arrays are typed. */
export async function selectObjects<T>(wire: Wire, text: string, values: Cell[], signal: AbortSignal): Promise<T[]> {
  const json = `SELECT pg_catalog.row_to_json(found) FROM (${text}) found`;
  return (await select<[string]>(wire, json, values, signal)).map(([row]) => JSON.parse(row) as T);
}

/** An array as the value of a parameter. */
export function array(items: Iterable<string | number>): string {
  return `{${[...items].map((item) => `"${String(item).replaceAll(/["\\]/g, '\\$&')}"`).join(',')}}`;
}

/** Objects from this OID on were not made by `initdb`. */
export const firstUserOid = 16_384;
