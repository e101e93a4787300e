import type { Column } from '#shared/result.ts';
import { array, firstUserOid, select } from './queries.ts';
import type { Field, Wire } from './wire.ts';

type ColumnType = Omit<Column, 'name'>;

/** Types by OID and modifier. */
export type KnownTypes = Map<string, ColumnType>;

/** The commonest types, so that most results need no look-up. Their OIDs never change. */
const common = new Map<number, ColumnType>([
  [16, { type: 'boolean', kind: 'boolean' }],
  [17, { type: 'bytea', kind: 'binary' }],
  [19, { type: 'name', kind: 'text' }],
  [20, { type: 'bigint', kind: 'number' }],
  [21, { type: 'smallint', kind: 'number' }],
  [23, { type: 'integer', kind: 'number' }],
  [25, { type: 'text', kind: 'text' }],
  [26, { type: 'oid', kind: 'number' }],
  [114, { type: 'json', kind: 'json' }],
  [700, { type: 'real', kind: 'number' }],
  [701, { type: 'double precision', kind: 'number' }],
  [1007, { type: 'integer[]', kind: 'other' }],
  [1009, { type: 'text[]', kind: 'other' }],
  [1042, { type: 'bpchar', kind: 'text' }],
  [1043, { type: 'character varying', kind: 'text' }],
  [1082, { type: 'date', kind: 'temporal' }],
  [1083, { type: 'time without time zone', kind: 'temporal' }],
  [1114, { type: 'timestamp without time zone', kind: 'temporal' }],
  [1184, { type: 'timestamp with time zone', kind: 'temporal' }],
  [1186, { type: 'interval', kind: 'other' }],
  [1266, { type: 'time with time zone', kind: 'temporal' }],
  [1700, { type: 'numeric', kind: 'number' }],
  [2278, { type: 'void', kind: 'other' }],
  [2950, { type: 'uuid', kind: 'other' }],
  [3802, { type: 'jsonb', kind: 'json' }],
]);

const keyOf = (field: Field) => `${field.dataTypeID}:${field.dataTypeModifier}`;

function commonType({ dataTypeID: oid, dataTypeModifier: modifier }: Field): ColumnType | undefined {
  if (modifier < 0) return common.get(oid);
  const size = modifier - 4;
  if (oid === 1043) return { type: `character varying(${size})`, kind: 'text' };
  // The scale is a signed number of 11 bits.
  if (oid === 1700) return { type: `numeric(${size >> 16},${(size << 21) >> 21})`, kind: 'number' };
  return undefined;
}

/** Names the types of results. A user's type can be renamed, so each caller decides how long it is remembered. */
export class ColumnTypes {
  readonly #builtIn: KnownTypes = new Map();
  readonly #borrow: (signal: AbortSignal, work: (wire: Wire) => Promise<void>) => Promise<void>;

  /** The connection that asks is busy with its rows, so `borrow` lends another. */
  constructor(borrow: (signal: AbortSignal, work: (wire: Wire) => Promise<void>) => Promise<void>) {
    this.#borrow = borrow;
  }

  /** A type that cannot be looked up has no name, which does not keep the rows from being read. */
  columns(fields: Field[], known: KnownTypes, signal: AbortSignal): Column[] | Promise<Column[]> {
    const named = () =>
      fields.map((field): Column => ({ name: field.name, type: '', kind: 'other', ...this.#find(field, known) }));
    if (fields.every((field) => this.#find(field, known))) return named();
    return this.#borrow(signal, (wire) => this.learn(wire, fields, known, signal)).then(named, named);
  }

  async learn(wire: Wire, fields: Field[], known: KnownTypes, signal: AbortSignal): Promise<void> {
    const missing = fields.filter((field) => !this.#find(field, known));
    if (missing.length === 0) return;
    const rows = await select<[string, string, string, string]>(
      wire,
      `SELECT t.oid, f.modifier, pg_catalog.format_type(t.oid, f.modifier), t.typcategory
       FROM unnest($1::oid[], $2::int[]) f (type, modifier) JOIN pg_catalog.pg_type t ON t.oid = f.type`,
      [array(missing.map((field) => field.dataTypeID)), array(missing.map((field) => field.dataTypeModifier))],
      signal,
    );
    for (const [oid, modifier, type, category] of rows) {
      const kind = common.get(Number(oid))?.kind ?? (category === 'S' || category === 'E' ? 'text' : 'other');
      (Number(oid) < firstUserOid ? this.#builtIn : known).set(`${oid}:${modifier}`, { type, kind });
    }
  }

  #find(field: Field, known: KnownTypes): ColumnType | undefined {
    return commonType(field) ?? this.#builtIn.get(keyOf(field)) ?? known.get(keyOf(field));
  }
}
