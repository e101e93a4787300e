import { quoteString } from '#shared/sql/quote.ts';
import { array, firstUserOid } from '../queries.ts';
import type { Reach } from './inspection.ts';
import type { ReferenceKind } from './references.ts';

/**
 * An expression whose value changes when any catalogue row that an inspection read, or would now read, does.
 * Every change to a row gives it a new `xmin`. Rows are found by name, so a new overload or shadow counts too.
 */
export function stampExpression({ references, entries }: Reach): string {
  const named = (...kinds: ReferenceKind[]) =>
    references.filter(({ kind }) => kinds.includes(kind)).map(({ name }) => name);
  const relations = entries.filter((entry) => entry.class === 'relation');
  const types = entries.filter((entry) => entry.class === 'type');
  const secured = relations.filter(({ rowSecurity }) => rowSecurity);
  const oids = (found: { oid: string }[]) => found.map(({ oid }) => oid);
  const ofUsers = `oid >= ${firstUserOid} AND`;

  const parts = [`SELECT pg_catalog.concat(current_schemas(true))`, versions(`pg_cast WHERE oid >= ${firstUserOid}`)];
  function add(from: string, items: string[], ...facts: string[]): void {
    const list = quoteString(array(new Set(items)), 'postgres');
    if (items.length > 0) parts.push(versions(`${from} = ANY (${list})`, ...facts));
  }
  add('pg_class WHERE relname', named('relation'), 'relnamespace::regnamespace');
  add('pg_proc WHERE proname', named('function', 'field'), 'pronamespace::regnamespace');
  add(`pg_operator WHERE ${ofUsers} oprname`, named('operator'), 'oprnamespace::regnamespace');
  add('pg_type WHERE typname', named('type', 'function', 'field'), 'typnamespace::regnamespace');
  add(
    `pg_attribute WHERE attnum > 0 AND atttypid >= ${firstUserOid} AND attrelid`,
    types.flatMap(({ attributes }) => attributes ?? []),
  );
  add('pg_constraint WHERE contypid', oids(types.filter(({ domain }) => domain)));
  add('pg_rewrite WHERE ev_class', oids(relations.filter(({ query }) => query)));
  add('pg_policy WHERE polrelid', oids(secured), 'row_security_active(polrelid)');
  if (relations.some(({ hasChildren }) => hasChildren)) {
    parts.push(versions('pg_inherits WHERE EXISTS (SELECT FROM pg_foreign_table)'));
  }
  return `(SELECT sum(hashtextextended(version, 0)) FROM (${parts.join(' UNION ALL ')}) versions (version))`;
}

const versions = (from: string, ...facts: string[]) =>
  `SELECT pg_catalog.concat(${['xmin', 'ctid', ...facts].join(', ')}) FROM ${from}`;
