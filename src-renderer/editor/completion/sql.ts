import type { SqlDialect } from '#shared/engine.ts';
import type { Inventory, TableInfo } from '#shared/inventory.ts';
import { Outline } from '#shared/sql/outline.ts';
import { quoteIfNeeded } from '#shared/sql/quote.ts';
import { isName, tokenize } from '#shared/sql/tokens.ts';
import type { Span } from '#shared/verdict.ts';
import { sqlKeywords } from '../../ui/keywords.ts';
import { endsSources, opensSource, Scope, type Source } from './scope.ts';
import { type Completion, type CompletionRequest, type Suggestion, words } from './suggestion.ts';

const commonFunctions = words(`
  count sum avg min max coalesce nullif round abs length lower upper trim replace substr row_number rank dense_rank lag lead`);
const functions: Record<SqlDialect, string[]> = {
  postgres: words(
    'now date_trunc extract to_char string_agg array_agg jsonb_agg jsonb_build_object generate_series unnest',
  ),
  sqlite: words('date datetime strftime julianday group_concat ifnull iif instr printf typeof json_extract json_each'),
  duckdb: words('now date_trunc strftime string_agg list median quantile_cont arg_max unnest read_csv read_parquet'),
};

/** The name being typed, and where its statement starts. Nothing inside a string, number or comment. */
function typedName(text: string, offset: number, dialect: SqlDialect): (Span & { from: number }) | undefined {
  const tokens = tokenize(text, dialect, { comments: true });
  const token = tokens.find(({ start, end }) => start < offset && offset <= end);
  const from = tokens.findLast(({ key, end }) => key === ';' && end <= offset)?.end ?? 0;
  if (!token || token.kind === 'symbol') return { from, start: offset, end: offset };
  if (!isName(token)) return undefined;
  const isClosed = token.kind === 'quoted' && /^(.)[^\n]*\1$/.test(token.text);
  return { from, start: token.start, end: isClosed ? token.end : offset };
}

class Suggester {
  readonly #outline: Outline;
  readonly #scope: Scope;
  readonly #inventory: Inventory | undefined;
  /** The index of the token at the cursor. */
  readonly #at: number;

  constructor(outline: Outline, at: number, inventory: Inventory | undefined) {
    this.#outline = outline;
    this.#scope = new Scope(outline, inventory);
    this.#inventory = inventory;
    this.#at = at;
  }

  suggest(): Suggestion[] {
    const outline = this.#outline;
    const at = this.#at;
    const groups = this.#scope.groupsAround(at);
    const sources = groups.flatMap((from) => this.#scope.sources(from, at));
    const previous = outline.key(at - 1);
    if (previous === '.') return this.#members(sources);
    if (opensSource.has(previous) || (previous === ',' && this.#isInSources(groups[0] ?? 0))) return this.#tables();

    const keywords = sqlKeywords.map((label): Suggestion => ({ kind: 'keyword', label }));
    const before = outline.tokens[at - 1];
    const followsValue = before?.kind === 'symbol' ? previous === ')' : !sqlKeywords.includes(previous);
    if (followsValue || previous === 'AS') return keywords;
    return [
      ...(previous === 'ON' ? this.#joins(sources) : []),
      ...sources.flatMap((source) => this.#columns(source, sources.length > 1)),
      ...sources.map(({ name, table }) => this.#named('alias', name, table?.name)),
      ...keywords,
      ...[...commonFunctions, ...functions[outline.dialect]].map((label): Suggestion => ({ kind: 'function', label })),
    ];
  }

  #quote(...parts: string[]): string {
    return parts.map((part) => quoteIfNeeded(part, this.#outline.dialect)).join('.');
  }

  #named(kind: Suggestion['kind'], label: string, detail?: string): Suggestion {
    return { kind, label, insert: this.#quote(label), detail };
  }

  #isInSources(from: number): boolean {
    let isIn = false;
    for (let at = from; at < this.#at; at = this.#outline.after(at)) {
      const keyword = this.#outline.keyword(at);
      isIn = keyword === 'FROM' || (isIn && !endsSources.has(keyword));
    }
    return isIn;
  }

  #columns({ name, columns }: Pick<Source, 'name' | 'columns'>, saysWhose = false): Suggestion[] {
    const detailOf = (type = '') => [saysWhose && name, type].filter(Boolean).join(' · ');
    return columns.map((column) => this.#named('column', column.name, detailOf(column.type)));
  }

  /** What follows `alias.`, `table.`, `schema.table.` or `schema.`. */
  #members(sources: Source[]): Suggestion[] {
    const scope = this.#scope;
    const parts: string[] = [];
    for (let at = this.#at - 1; this.#outline.key(at) === '.'; at -= 2) {
      const token = this.#outline.tokens[at - 1];
      if (isName(token)) parts.unshift(scope.name(token));
    }
    const qualifier = parts.at(-1) ?? '';
    const namesTable = opensSource.has(this.#outline.key(this.#at - 2 * parts.length - 1));
    const owner = sources.find(({ name }) => scope.same(name, qualifier)) ?? scope.table(parts);
    if (owner && !namesTable) return this.#columns(owner);
    const tables = this.#inventory?.tables.filter(({ schema }) => scope.same(schema, qualifier)) ?? [];
    return tables.map(({ name, kind }) => this.#named('table', name, kind));
  }

  #tables(): Suggestion[] {
    const { tables = [], searchPath = [] } = this.#inventory ?? {};
    const taken = new Set<string>();
    const inPath = searchPath.flatMap((schema) => tables.filter((table) => table.schema === schema));
    const bare = new Set(inPath.filter(({ name }) => !taken.has(name) && taken.add(name)));
    const qualified = ({ schema, name }: TableInfo): Suggestion => ({
      kind: 'table',
      label: name,
      insert: this.#quote(schema, name),
      detail: schema,
    });
    return [
      ...this.#scope.ctes.map(({ name }) => this.#named('table', this.#scope.name(name), 'WITH')),
      ...[...bare].map(({ name, kind }) => this.#named('table', name, kind)),
      ...[...new Set(tables.map(({ schema }) => schema))].map((schema) => this.#named('schema', schema, 'schema')),
      ...tables.filter((table) => !bare.has(table)).map(qualified),
    ];
  }

  /** The conditions that foreign keys give between the table just joined and those before it. */
  #joins(sources: Source[]): Suggestion[] {
    const earlier = sources.filter(({ at }) => at < this.#at).toSorted((a, b) => a.at - b.at);
    const joined = earlier.pop();
    const conditions = (from: Source, to: Source) =>
      (from.table?.foreignKeys ?? [])
        .filter(({ table }) => table.name === to.table?.name && table.schema === to.table.schema)
        .map(({ columns, references }) =>
          columns
            .map(
              (column, index) => `${this.#quote(from.name, column)} = ${this.#quote(to.name, references[index] ?? '')}`,
            )
            .join(' AND '),
        );
    const labels = joined
      ? earlier.flatMap((other) => [...conditions(joined, other), ...conditions(other, joined)])
      : [];
    return labels.map((label) => ({ kind: 'join', label, detail: 'foreign key' }));
  }
}

export function completeSql(
  { text, offset, inventory }: CompletionRequest,
  dialect: SqlDialect,
): Completion | undefined {
  const typed = typedName(text, offset, dialect);
  if (!typed) return undefined;
  const { from, start, end } = typed;
  // A stand-in name at the cursor keeps `o.` from swallowing the keyword after it.
  const outline = new Outline(`${text.slice(from, start)} _ ${text.slice(end)}`, dialect);
  const at = outline.tokens.findIndex((token) => token.start >= start - from);
  const suggestions = new Suggester(outline, at, inventory).suggest();

  const isLowerCase = /^[a-z]+$/.test(text.slice(start, offset));
  const asTyped = (suggestion: Suggestion) =>
    suggestion.kind === 'keyword' && isLowerCase
      ? { ...suggestion, label: suggestion.label.toLowerCase() }
      : suggestion;
  const isClosed = ['.', 'FROM', 'JOIN'].includes(outline.key(at - 1));
  return { start, end, isClosed, suggestions: suggestions.map(asTyped) };
}
