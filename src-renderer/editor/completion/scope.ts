import type { Inventory, TableInfo } from '#shared/inventory.ts';
import type { Cte, Outline } from '#shared/sql/outline.ts';
import { foldCase, isName, nameOf, type Token, wordSet } from '#shared/sql/tokens.ts';

/** Something that a query reads from: a table, a CTE or a subquery. */
export interface Source {
  /** The alias, or else the name. */
  name: string;
  columns: { name: string; type?: string }[];
  table?: TableInfo;
  /** The index of its first token. */
  at: number;
}

export const opensSource = wordSet('FROM JOIN UPDATE INTO TABLE TRUNCATE LATERAL');
const setOperators = wordSet('UNION INTERSECT EXCEPT');
export const endsSources = wordSet('WHERE GROUP HAVING ORDER LIMIT WINDOW QUALIFY RETURNING SET SELECT VALUES');
const joinWords = wordSet('ON USING LEFT RIGHT FULL INNER CROSS NATURAL ASOF FOR OFFSET FETCH');
const isAlias = (token: Token | undefined): token is Token =>
  isName(token) && ![opensSource, setOperators, endsSources, joinWords].some((set) => set.has(token.key));

/** What the names in one statement refer to, as far as a statement that is still being typed tells. */
export class Scope {
  readonly ctes: Cte[];
  readonly #outline: Outline;
  readonly #inventory: Inventory | undefined;
  readonly #outputs = new Map<number, Source['columns']>();

  constructor(outline: Outline, inventory: Inventory | undefined) {
    this.#outline = outline;
    this.#inventory = inventory;
    this.ctes = outline.tokens.flatMap((_, at) => outline.withClause(at)?.ctes ?? []);
  }

  name(token: Token): string {
    return nameOf(token, this.#outline.dialect);
  }

  same(a: string, b: string): boolean {
    return a === b || (this.#outline.dialect !== 'postgres' && a.length === b.length && foldCase(a) === foldCase(b));
  }

  table(parts: string[]): TableInfo | undefined {
    const [name = '', schema] = parts.toReversed();
    const named = this.#inventory?.tables.filter((table) => this.same(table.name, name)) ?? [];
    const schemas = schema === undefined ? (this.#inventory?.searchPath ?? []) : [schema];
    return schemas.flatMap((wanted) => named.filter((table) => this.same(table.schema, wanted)))[0];
  }

  /** The index of the first token of each pair of parentheses around `at`, innermost first, and then 0. */
  groupsAround(at: number): number[] {
    const groups = [0];
    for (let index = 0; index < at; index++) {
      if (this.#outline.key(index) === '(' && this.#outline.after(index) > at) groups.unshift(index + 1);
    }
    return groups;
  }

  /** The sources of the query that starts at `from`; of a compound one, those of the branch around `cursor`. */
  sources(from: number, cursor = from): Source[] {
    const outline = this.#outline;
    let sources: Source[] = [];
    let inList = false;
    for (let at = from; at < outline.tokens.length && outline.key(at) !== ')'; at = outline.after(at)) {
      const keyword = outline.keyword(at);
      if (setOperators.has(keyword)) {
        if (at > cursor) break;
        sources = [];
      } else if (opensSource.has(keyword) || (inList && (keyword === ',' || keyword === 'USING'))) {
        inList = true;
        const source = this.#source(outline.skip(at + 1, 'ONLY'));
        if (source) sources.push(source);
      } else if (endsSources.has(keyword)) inList = false;
    }
    return sources;
  }

  #source(at: number): Source | undefined {
    const outline = this.#outline;
    const isSubquery = outline.key(at) === '(';
    const { parts, next } = isSubquery ? { parts: [], next: outline.after(at) } : outline.dottedName(at);
    const names = parts.map((part) => this.name(part));
    const alias = outline.tokens[outline.skip(next, 'AS')];
    const name = isAlias(alias) ? this.name(alias) : names.at(-1);
    if (name === undefined) return undefined;
    if (isSubquery) return { name, at, columns: this.#outputOf(at + 1) };
    const cte = names.length === 1 && this.ctes.find((found) => this.same(this.name(found.name), names[0]!));
    if (cte) return { name, at, columns: this.#columnsOf(cte) };
    const table = this.table(names);
    return table && { name, at, table, columns: table.columns };
  }

  #columnsOf({ name, open }: Cte): Source['columns'] {
    const outline = this.#outline;
    const list = outline.tokens.indexOf(name) + 1;
    if (outline.key(list) !== '(') return this.#outputOf(open + 1);
    const listed = outline.tokens.slice(list, outline.after(list)).filter(isName);
    return listed.map((token) => ({ name: this.name(token) }));
  }

  /** The named columns of the query that starts at `from`. A query that reads itself sees none. */
  #outputOf(from: number): Source['columns'] {
    const known = this.#outputs.get(from);
    if (known) return known;
    const outline = this.#outline;
    const columns: Source['columns'] = [];
    this.#outputs.set(from, []);
    const select = outline.find(from, 'SELECT');
    for (let at = select + 1; select >= 0 && at <= outline.tokens.length; at = outline.after(at)) {
      const key = outline.keyword(at);
      const isLast = at === outline.tokens.length || key === ')' || key === 'FROM' || setOperators.has(key);
      if (!isLast && key !== ',') continue;
      const [qualifier, , last] = [3, 2, 1].map((back) => outline.tokens[at - back]);
      if (isName(last) && last.key !== 'END') columns.push({ name: this.name(last) });
      else if (last?.key === '*') {
        const only = outline.key(at - 2) === '.' && qualifier && this.name(qualifier);
        const starred = this.sources(from).filter(({ name }) => !only || this.same(name, only));
        columns.push(...starred.flatMap((source) => source.columns));
      }
      if (isLast) break;
    }
    this.#outputs.set(from, columns);
    return columns;
  }
}
