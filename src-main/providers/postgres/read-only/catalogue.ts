import { firstUserOid, selectObjects } from '../queries.ts';
import type { Wire } from '../wire.ts';
import type { Reference, ReferenceKind } from './references.ts';

interface Entry {
  oid: string;
  schema: string;
  name: string;
  builtIn: boolean;
  /** The index of the reference that found it. */
  asked: number;
  /** Other objects that using this one uses. */
  uses: Reference[];
}

export interface RelationEntry extends Entry {
  class: 'relation';
  relkind: string;
  columns: string[];
  /** This role can name it in a FROM clause. */
  lockable: boolean;
  hasChildren: boolean;
  rowSecurity: boolean;
  rowSecurityActive: boolean;
  query: string | null;
  policies: string[];
}

export interface FunctionEntry extends Entry {
  class: 'function';
  language: string;
  volatile: boolean;
  securityDefiner: boolean;
  settings: string[] | null;
  source: string;
  /** Absent for built-in functions and aggregates. */
  definition: string | null;
}

export interface TypeEntry extends Entry {
  class: 'type';
  domain: boolean;
  /** For a row type, the relation that lists its attributes. */
  attributes: string | null;
  checks: string[];
}

export type CatalogueEntry = RelationEntry | FunctionEntry | TypeEntry | (Entry & { class: 'operator' });

const catalogues = {
  relation: ['pg_class', 'rel'],
  function: ['pg_proc', 'pro'],
  operator: ['pg_operator', 'opr'],
  type: ['pg_type', 'typ'],
} as const;
type Class = keyof typeof catalogues;

/** A query for references to the objects whose OIDs are `oids`. Built-in types and operators lead nowhere. */
function uses(kind: Class, oids: string): string {
  const [table, prefix] = catalogues[kind];
  return `SELECT pg_catalog.json_build_object('kind', '${kind}', 'schema', un.nspname, 'name', u.${prefix}name)
    FROM ${table} u JOIN pg_namespace un ON un.oid = u.${prefix}namespace
    WHERE u.oid = ANY (${oids}) ${kind === 'function' ? '' : `AND u.oid >= ${firstUserOid}`}`;
}

/** Everything of that name in the schema that was written, or else on the search path: not only what the server would pick. */
function lookUp(kind: Class, columns: string, where = 'true'): string {
  const [table, prefix] = catalogues[kind];
  return `SELECT '${kind}' AS class, r.asked, o.oid, n.nspname AS schema, o.${prefix}name AS name,
      o.oid < ${firstUserOid} AS "builtIn", ${columns}
    FROM json_to_recordset($1) r (asked int, kind text, schema name, name name)
    JOIN ${table} o ON o.${prefix}name = r.name
    JOIN pg_namespace n ON n.oid = o.${prefix}namespace
    WHERE coalesce(n.nspname = r.schema, $2 OR n.nspname = ANY (current_schemas(true))) AND ${where}`;
}

const foreignDescendants = `ARRAY(
  WITH RECURSIVE below (oid) AS (
    SELECT o.oid WHERE o.relhassubclass UNION SELECT inhrelid FROM pg_inherits JOIN below ON inhparent = below.oid)
  SELECT ftrelid FROM pg_foreign_table JOIN below ON ftrelid = below.oid)`;

const relations = lookUp(
  'relation',
  `o.relkind, o.relhassubclass AS "hasChildren",
  o.relkind IN ('r', 'p', 'v', 'm') AND has_schema_privilege(n.oid, 'USAGE') AS lockable,
  o.relrowsecurity AS "rowSecurity", row_security_active(o.oid) AS "rowSecurityActive",
  ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = o.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum) AS columns,
  CASE WHEN o.relkind IN ('v', 'm') AND o.oid >= ${firstUserOid} THEN pg_get_viewdef(o.oid) END AS query,
  ARRAY(SELECT pg_get_expr(polqual, polrelid) FROM pg_policy
        WHERE polrelid = o.oid AND o.relrowsecurity AND polcmd IN ('r', '*') AND polqual IS NOT NULL) AS policies,
  ARRAY(${uses('type', 'ARRAY[o.reltype]')} UNION ALL ${uses('relation', foreignDescendants)}) AS uses`,
);

const aggregateSupport = `ARRAY(
  SELECT pg_catalog.unnest(ARRAY[aggtransfn, aggfinalfn, aggcombinefn, aggserialfn, aggdeserialfn, aggmtransfn,
    aggminvtransfn, aggmfinalfn]::oid[])
  FROM pg_aggregate WHERE aggfnoid::oid = o.oid AND o.oid >= ${firstUserOid})`;

const aggregateTypes = `ARRAY(
  SELECT pg_catalog.unnest(ARRAY[aggtranstype, aggmtranstype, o.prorettype] || o.proargtypes::oid[])
  FROM pg_aggregate WHERE aggfnoid::oid = o.oid)`;

/** A user's function in the language `internal` is another name for a built-in one, whatever its own label says. */
const functions = lookUp(
  'function',
  `(SELECT lanname FROM pg_language WHERE oid = o.prolang) AS language,
  o.prosecdef AS "securityDefiner", o.proconfig AS settings, o.prosrc AS source,
  o.provolatile = 'v' OR (o.oid >= ${firstUserOid} AND o.prolang = 12 AND EXISTS (
    SELECT FROM pg_proc b WHERE b.oid < ${firstUserOid} AND b.prosrc = o.prosrc
      AND (b.provolatile = 'v' OR b.prosrc ~ '_to_xml'))) AS volatile,
  CASE WHEN o.oid >= ${firstUserOid} AND o.prokind <> 'a' THEN pg_get_functiondef(o.oid) END AS definition,
  ARRAY(${uses('function', aggregateSupport)} UNION ALL ${uses('type', aggregateTypes)}) AS uses`,
  `o.prokind <> 'p' AND (r.kind <> 'field' OR o.pronargs >= 1 AND o.pronargs - o.pronargdefaults <= 1)`,
);

const operators = lookUp(
  'operator',
  `ARRAY(${uses('function', 'ARRAY[o.oprcode::oid]')} UNION ALL ${uses('operator', 'ARRAY[o.oprcom, o.oprnegate]')}) AS uses`,
  `o.oid >= ${firstUserOid}`,
);

const innerTypes = `ARRAY[o.typbasetype, o.typelem]
  || ARRAY(SELECT atttypid FROM pg_attribute WHERE attrelid = o.typrelid)
  || ARRAY(SELECT rngsubtype FROM pg_range r WHERE o.oid IN (rngtypid, (to_jsonb(r) ->> 'rngmultitypid')::oid))`;

const casts = `ARRAY(SELECT castfunc FROM pg_cast WHERE oid >= ${firstUserOid}
  AND (castsource IN (o.oid, o.typarray) OR casttarget IN (o.oid, o.typarray)))`;

const types = lookUp(
  'type',
  `o.typtype = 'd' AS domain, nullif(o.typrelid, 0) AS attributes,
  ARRAY(SELECT pg_get_expr(conbin, 0) FROM pg_constraint WHERE contypid = o.oid AND conbin IS NOT NULL) AS checks,
  ARRAY(${uses('type', innerTypes)} UNION ALL ${uses('function', casts)}) AS uses`,
  `o.oid >= ${firstUserOid}`,
);

/** `name(x)` and `x.name` are casts if `name` is a type. */
const queries: [string, ReferenceKind[]][] = [
  [relations, ['relation']],
  [functions, ['function', 'field']],
  [operators, ['operator']],
  [types, ['type', 'function', 'field']],
];

/** With `anywhere`, an unqualified name is looked for in every schema. */
export async function findEntries(wire: Wire, references: Reference[], anywhere: boolean, signal: AbortSignal) {
  let entries: CatalogueEntry[] = [];
  for (const [query, kinds] of queries) {
    const wanted = references.flatMap(({ kind, schema, name }, asked) =>
      kinds.includes(kind) ? { asked, kind, schema, name: name.toWellFormed() } : [],
    );
    if (wanted.length === 0) continue;
    const values = [JSON.stringify(wanted), String(anywhere)];
    entries = entries.concat(await selectObjects<CatalogueEntry>(wire, query, values, signal));
  }
  return entries;
}

/** Functions that users made into casts between built-in types. Any statement may call one without naming it. */
export async function findBuiltInCasts(wire: Wire, signal: AbortSignal): Promise<Reference[]> {
  const oids = `ARRAY(SELECT castfunc FROM pg_cast
    WHERE oid >= ${firstUserOid} AND castsource < ${firstUserOid} AND casttarget < ${firstUserOid})`;
  const query = `SELECT ARRAY(${uses('function', oids)}) AS uses`;
  return (await selectObjects<Pick<Entry, 'uses'>>(wire, query, [], signal)).flatMap((row) => row.uses);
}
