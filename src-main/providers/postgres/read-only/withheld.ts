import type { ColumnRef as ColumnName, JoinExpr, Node, RangeVar, SelectStmt } from 'libpg-query';
import type { ColumnRef } from '#shared/connection.ts';
import { selectObjects } from '../queries.ts';
import { nameParts, walk } from '../syntax.ts';
import type { Wire } from '../wire.ts';
import type { RelationEntry } from './catalogue.ts';
import type { Reach } from './inspection.ts';
import { refusal, sampleHolders } from './rules.ts';

/** Withheld columns by the name they go by in one place, each with the column that its values come from. */
type Hidden = Map<string, string>;

/** A table, view or join in a FROM clause that has withheld columns. */
interface Source {
  name: string;
  hidden: Hidden;
  open: Set<string>;
}

interface Lineage extends Pick<Reach, 'entries'> {
  /** By relation OID. A view moves here from `untraced` when it is first met. */
  hidden: Map<string, Hidden>;
  untraced: Reach['views'];
}

const systemColumns = ['ctid', 'tableoid', 'xmin', 'xmax', 'cmin', 'cmax'];

/** The same values are in a column's parent and child tables, and in generated columns that are computed from it. */
const spreadQuery = `
  WITH RECURSIVE given AS (
    SELECT c.oid, w."column", pg_catalog.concat(w."table", '.', w."column") AS origin
    FROM json_to_recordset($1) w (schema name, "table" name, "column" name)
    JOIN pg_namespace n ON n.nspname = w.schema JOIN pg_class c ON (c.relnamespace, c.relname) = (n.oid, w."table")
  ), above AS (
    TABLE given UNION SELECT inhparent, "column", origin FROM above JOIN pg_inherits ON inhrelid = oid
  ), below AS (
    TABLE given UNION SELECT inhrelid, "column", origin FROM below JOIN pg_inherits ON inhparent = oid
  )
  SELECT f.oid, g.attname AS column, f.origin
  FROM (TABLE above UNION TABLE below) f
  JOIN pg_attribute a ON (a.attrelid, a.attname) = (f.oid, f."column")
  JOIN pg_attribute g ON g.attrelid = f.oid AND (g.attnum = a.attnum OR g.attgenerated <> '' AND EXISTS (
    SELECT FROM pg_attrdef WHERE (adrelid, adnum) = (f.oid, g.attnum)
      AND strpos(adbin::text, pg_catalog.concat(':varattno ', a.attnum, ' ')) > 0))`;

/** Refuses a statement that could show a withheld column's values, or filter, sort or group by them. */
export async function checkWithheld(
  wire: Wire,
  statement: Node,
  reach: Reach,
  withheld: ColumnRef[],
  signal: AbortSignal,
) {
  const holder = reach.entries.find(({ name }) => sampleHolders.has(name));
  if (holder)
    throw refusal(`${holder.name} can hold values of withheld columns.`, undefined, 'Read the tables themselves.');

  const spread = await selectObjects<{ oid: string; column: string; origin: string }>(
    wire,
    spreadQuery,
    [JSON.stringify(withheld)],
    signal,
  );
  const hidden = new Map<string, Hidden>();
  for (const { oid, column, origin } of spread) hidden.set(oid, (hidden.get(oid) ?? new Map()).set(column, origin));
  const lineage = { entries: reach.entries, untraced: new Map(reach.views), hidden };
  new Scopes(lineage).check(statement, []);
  for (const { via, trees } of reach.bodies) new Scopes(lineage, via).check(trees, []);
}

/** Follows names through nested queries. Where a name could mean two things, it takes the withheld one. */
class Scopes {
  readonly #lineage: Lineage;
  readonly #via: string | undefined;

  constructor(lineage: Lineage, via?: string) {
    this.#lineage = lineage;
    this.#via = via;
  }

  /** `scopes` holds the sources of each enclosing query, innermost first. */
  check(tree: unknown, scopes: Source[][]): void {
    walk(tree, {
      SelectStmt: (select) => (this.#select(select, scopes), false),
      ColumnRef: (column) => this.#refuse(this.#revealed(column, scopes)),
    });
  }

  #select({ larg, rarg, ...select }: SelectStmt, outer: Source[][]): void {
    for (const side of [larg, rarg]) if (side) this.#select(side, outer);
    this.check(select, [this.#sources(select.fromClause), ...outer]);
  }

  #refuse(origin: string | undefined): void {
    if (!origin) return;
    const hint = 'Name only the other columns: * and whole rows include it.';
    throw refusal(`The column ${origin} is withheld.`, this.#via, hint);
  }

  #revealed({ fields }: ColumnName, scopes: Source[][]): string | undefined {
    const [name = '', qualifier] = nameParts(fields).reverse();
    for (const source of name || qualifier ? scopes.flat() : (scopes[0] ?? [])) {
      if (qualifier && qualifier !== source.name) continue;
      // `t.*`, a bare `t`, and `t.f` for a function `f` all take the whole row.
      const mayBeRow = qualifier ? !systemColumns.includes(name) : name === source.name;
      const wholeRow = !name || (mayBeRow && !source.open.has(name));
      const origin = source.hidden.get(name) ?? (wholeRow ? [...source.hidden.values()][0] : undefined);
      if (origin) return origin;
    }
    return undefined;
  }

  #sources(from: unknown): Source[] {
    const sources: Source[] = [];
    walk(from, {
      SelectStmt: () => false,
      RangeVar: (table) => void sources.push(...this.#tables(table)),
      JoinExpr: (join) => (sources.push(...this.#join(join)), false),
    });
    return sources;
  }

  #tables({ schemaname, relname = '', alias }: RangeVar): Source[] {
    const renamed = nameParts(alias?.colnames);
    return this.#lineage.entries.flatMap((entry) => {
      if (entry.class !== 'relation' || entry.name !== relname || (schemaname ?? entry.schema) !== entry.schema)
        return [];
      const own = this.#hiddenIn(entry);
      const source: Source = { name: alias?.aliasname ?? relname, hidden: new Map(), open: new Set() };
      entry.columns.forEach((column, index) => {
        const origin = own.get(column);
        if (origin) source.hidden.set(renamed[index] ?? column, origin);
        else source.open.add(renamed[index] ?? column);
      });
      return source.hidden.size > 0 ? source : [];
    });
  }

  #join({ larg, rarg, isNatural, usingClause, alias }: JoinExpr): Source[] {
    const sources = this.#sources([larg, rarg]);
    const hidden: Hidden = new Map(sources.flatMap((source) => [...source.hidden]));
    for (const name of isNatural || alias?.colnames ? hidden.keys() : nameParts(usingClause))
      this.#refuse(hidden.get(name));
    if (!alias?.aliasname || hidden.size === 0) return sources;
    return [...sources, { name: alias.aliasname, hidden, open: new Set(sources.flatMap(({ open }) => [...open])) }];
  }

  /** A view that merely passes a withheld column on can be read without it. Any other use refuses the whole view. */
  #hiddenIn(relation: RelationEntry): Hidden {
    const hidden: Hidden = this.#lineage.hidden.get(relation.oid) ?? new Map();
    const query = this.#lineage.untraced.get(relation.oid);
    if (!query || !('SelectStmt' in query)) return hidden;
    this.#lineage.untraced.delete(relation.oid);

    const { targetList = [], ...rest } = query.SelectStmt;
    const inside = new Scopes(this.#lineage, this.#via ?? relation.name);
    const scopes = [inside.#sources(rest.fromClause)];
    const rowByRow = !rest.distinctClause && !rest.groupClause && !rest.sortClause;
    const others = targetList.filter((target, index) => {
      const value = 'ResTarget' in target ? target.ResTarget.val : undefined;
      const origin = rowByRow && value && 'ColumnRef' in value && inside.#revealed(value.ColumnRef, scopes);
      if (origin) hidden.set(relation.columns[index] ?? '', origin);
      return !origin;
    });
    inside.#select({ ...rest, targetList: others }, []);
    this.#lineage.hidden.set(relation.oid, hidden);
    return hidden;
  }
}
