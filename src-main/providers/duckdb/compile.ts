import { StatementType } from '@duckdb/node-api';
import { type Cte, Outline } from '#shared/sql/outline.ts';
import { findPlaceholders } from '#shared/sql/parameters.ts';
import { foldCase, isName, type Token, unquote, wordSet } from '#shared/sql/tokens.ts';
import type { CompileCheck } from '#shared/verdict.ts';
import type { Catalogue } from './catalogue.ts';
import { interruptible } from './connection.ts';
import { characterOffset, type EngineError, readEngineError } from './errors.ts';
import { prepare } from './execute.ts';
import type { Host } from './host.ts';
import { withoutTerminator } from './session.ts';
import { mentionedEntries, openShadow, type Shadow } from './shadow.ts';

type Failure = Extract<CompileCheck, { kind: 'failed' }>;

const timeLimitMs = 5000;
const notChecked = (why: string): CompileCheck => ({ kind: 'not-checked', why });

/** Preparing resolves every name in these. */
const prepared = wordSet(`SELECT FROM VALUES TABLE WITH ( DESCRIBE DESC SUMMARIZE SHOW PIVOT PIVOT_WIDER UNPIVOT
  PIVOT_LONGER INSERT UPDATE DELETE MERGE TRUNCATE`);
/** These resolve some names only as they run, which is safe on the empty copy. */
const executed = wordSet('ALTER DROP COMMENT');
const created = wordSet('TABLE VIEW INDEX');
const macroWords = wordSet('MACRO FUNCTION');
const pivotWords = wordSet('PIVOT PIVOT_WIDER');
const afterPivotColumns = wordSet('USING GROUP ORDER LIMIT UNION EXCEPT INTERSECT ) ;');

const causes: [RegExp, Failure['cause']][] = [
  [/^(?:Table|View) with name "?(.+?)"? does not exist/, 'unknown-table'],
  [/^Referenced table "(.+?)" not found/, 'unknown-table'],
  [/Function with name "?(.+?)"? does not exist/, 'unknown-function'],
  [/does not have a column (?:named|with name) "(.+?)"/, 'unknown-column'],
  [/^Referenced (?:update )?column "?(.+?)"? (?:was )?not found/, 'unknown-column'],
  [/^[Cc]olumn "(.+?)" (?:does not exist|in \w+ list not found|named in key does not exist)/, 'unknown-column'],
  [/^Could not find key "(.+?)" in/, 'unknown-column'],
  [/^Failed to create foreign key: .*column.* "(.+?)"/, 'unknown-column'],
];

function toFailure({ type, message: full, position }: EngineError, text: string): Failure {
  // The copy holds only part of the schema, so the engine's own suggestions would mislead.
  const message = full.split(/\s*\n\s*(?:Did you mean|Candidate)/, 1)[0]!.trim();
  const start = position === undefined ? undefined : characterOffset(text, position);
  const tokens = new Outline(text, 'duckdb').tokens.filter(({ end }) => end > (start ?? 0));
  const spanOf = (token: Token | undefined) => token && { start: token.start, end: token.end };
  const span = start === undefined ? undefined : spanOf(tokens[0]);
  if (type === 'Parser') return { kind: 'failed', cause: 'syntax', message, span };
  for (const [pattern, cause] of causes) {
    const name = pattern.exec(message)?.[1];
    if (name === undefined) continue;
    const uses = tokens.filter((token) => isName(token) && foldCase(unquote(token)) === foldCase(name));
    return { kind: 'failed', cause, message, name, span: span || uses.length === 1 ? spanOf(uses[0]) : undefined };
  }
  return { kind: 'failed', cause: 'other', message, span };
}

/**
 * A PIVOT with no IN list takes its columns from the data. One stand-in value lets the rest be bound.
 * `inside` says whether an offset is in the clauses that read the source, where no name comes from the data.
 */
function listPivotValues(outline: Outline): { insertions: number[]; inside(offset: number): boolean } {
  const insertions: number[] = [];
  const ranges: [number, number][] = [];
  const { tokens } = outline;
  for (const [pivot, { key }] of tokens.entries()) {
    if (!pivotWords.has(key)) continue;
    let state: 'source' | 'columns' | 'listed' | 'rest' = 'source';
    for (let at = pivot + 1; at <= tokens.length; at = Math.max(outline.after(at), at + 1)) {
      const word = at === tokens.length ? ';' : outline.key(at);
      const ends = afterPivotColumns.has(word);
      if (state === 'columns' && (ends || word === ',')) insertions.push(tokens[at - 1]!.end);
      if (ends && word !== 'USING' && word !== 'GROUP') {
        ranges.push([tokens[pivot]!.start, tokens[at - 1]!.end]);
        break;
      }
      if (ends) state = 'rest';
      else if (state === 'source' ? word === 'ON' : state !== 'rest' && word === ',') state = 'columns';
      else if (state === 'columns' && word === 'IN') state = 'listed';
    }
  }
  const covers =
    (offset: number) =>
    ([start, end]: [number, number]) =>
      offset >= start && offset < end;
  return { insertions, inside: (offset) => ranges.length === 1 && ranges.some(covers(offset)) };
}

/** DuckDB does not bind a CTE that nothing reads. */
function unusedCtes(outline: Outline, clauses: number[]): Cte[] {
  const { tokens } = outline;
  const ctes = clauses.flatMap((at) => outline.withClause(at)?.ctes ?? []);
  const mayBeTable = (at: number) =>
    ['FROM', 'JOIN', 'USING', 'TABLE', 'DESCRIBE', 'SUMMARIZE', 'PIVOT', 'UNPIVOT', ',', ':', '('].includes(
      outline.key(at - 1),
    );
  const places = Map.groupBy(
    [...tokens.keys()].filter((at) => isName(tokens[at]) && mayBeTable(at)),
    (at) => foldCase(unquote(tokens[at]!)),
  );
  return ctes.filter(({ name, open }) => !places.get(foldCase(unquote(name)))?.some((at) => at >= outline.after(open)));
}

/** Queries for parts that preparing the statement would pass over. Each part keeps its place in the text. */
function probesOf(text: string): string[] {
  const outline = new Outline(text, 'duckdb');
  const startOf = (at: number) => outline.tokens[at]?.start ?? text.length;
  const inPlace = (from: number, to: number, before = '') =>
    before.padEnd(startOf(from)) + text.slice(startOf(from), startOf(to));
  if (outline.key(0) === 'COPY') {
    if (outline.key(1) === '(') return [inPlace(2, outline.after(1) - 1)];
    const { parts, next } = outline.dottedName(1);
    if (parts.length === 0 || outline.key(1) === 'FROM') return [];
    const table = inPlace(1, next, 'FROM');
    return [outline.key(next) === '(' ? `${table} SELECT ${inPlace(next + 1, outline.after(next) - 1).trim()}` : table];
  }
  const outermost = outline.find(0, 'WITH');
  const clause = outline.withClause(outermost);
  if (!clause) return [];
  return unusedCtes(outline, [outermost]).map(({ name }) => `${inPlace(outermost, clause.next)} FROM ${name.text}`);
}

/** `macro` and `probe` can find a wrong name, but cannot vouch for them all. */
function reachOf(outline: Outline): 'prepare' | 'execute' | 'macro' | 'probe' | undefined {
  const at = outline.explained;
  const command = outline.key(at);
  if (prepared.has(command)) return 'prepare';
  if (executed.has(command)) return at === 0 ? 'execute' : undefined;
  if (command === 'COPY') return 'probe';
  if (command !== 'CREATE') return undefined;
  const object = outline.key(outline.skip(at + 1, 'OR REPLACE TEMP TEMPORARY UNIQUE RECURSIVE'));
  return created.has(object) ? 'prepare' : macroWords.has(object) && at === 0 ? 'macro' : undefined;
}

/** Whether a failure could come from what the copy lacks, and not from the statement. */
function doubt(error: EngineError, failure: Failure, shadow: Shadow, catalogue: Catalogue, text: string) {
  if (error.type === 'Permission' || /\bINSTALL \w+|extension/.test(error.message)) {
    return 'It reads a file or needs an extension, and the check touches neither.';
  }
  if (!/^(Binder|Catalog|Parser|Conversion|Mismatch Type|Dependency)$/.test(error.type)) {
    return `DuckDB could not finish the check: ${failure.message}`;
  }
  const name = failure.name?.toLowerCase() ?? '';
  if (failure.cause === 'unknown-function' && catalogue.extensionFunctions.has(name)) {
    return `${failure.name} comes from an extension that the check cannot load.`;
  }
  const copied = mentionedEntries(text, catalogue).filter((entry) => !shadow.missing.includes(entry));
  const uncopied = catalogue.entries.get(name)?.some((entry) => !entry.internal && !copied.includes(entry));
  if (uncopied && failure.cause !== 'unknown-column') return `${failure.name} could not be copied for the check.`;
  if (failure.cause === 'other' && shadow.missing.length + shadow.standIns.length > 0) {
    return `${(shadow.missing[0] ?? shadow.standIns[0])!.name} could not be copied exactly for the check.`;
  }
  return undefined;
}

async function check(host: Host, statement: string, signal: AbortSignal): Promise<CompileCheck> {
  const outline = new Outline(statement, 'duckdb');
  const reach = reachOf(outline);
  const pivot = listPivotValues(outline);
  const placeholders = findPlaceholders(statement, 'duckdb');
  // Binding stops at the first parameter whose type is unknown, so each becomes a NULL.
  const edits = [
    ...pivot.insertions.map((at) => ({ start: at, end: at, text: ' IN (NULL)' })),
    ...placeholders.map(({ start, end }) => ({ start, end, text: 'NULL' })),
  ].toSorted((a, b) => a.start - b.start);
  const text =
    edits.map((edit, index) => statement.slice(edits[index - 1]?.end ?? 0, edit.start) + edit.text).join('') +
    statement.slice(edits.at(-1)?.end ?? 0);
  const original = (offset: number) =>
    edits.reduce((at, edit) => (edit.start < at ? at - edit.text.length + edit.end - edit.start : at), offset);

  using source = await host.connect();
  const catalogue = await host.catalogue();
  using shadow = await openShadow(reach ? statement : '', { connection: source, catalogue, signal });
  const { connection } = shadow;
  try {
    const { count } = await connection.extractStatements(text);
    if (count !== 1) return notChecked('The text is not one statement.');
    const unvouched = notChecked(
      `DuckDB resolves some names in this ${outline.key(outline.explained)} only as it runs.`,
    );
    if (!reach) return unvouched;
    const bind = (query: string) => interruptible(connection, signal, () => prepare(connection, query));
    for (const probe of probesOf(text)) (await bind(probe))[Symbol.dispose]();
    if (reach === 'probe') return unvouched;
    using compiled = await bind(text);
    if (reach !== 'prepare') await interruptible(connection, signal, () => compiled.run());
    else if (compiled.statementType === StatementType.MULTI) return notChecked('Its columns depend on the data.');
    if (reach === 'macro') return unvouched;
  } catch (thrown) {
    signal.throwIfAborted();
    const error = readEngineError(thrown);
    const found = toFailure(error, text);
    const span = found.span && { start: original(found.span.start), end: original(found.span.end) };
    const why = doubt(error, found, shadow, catalogue, statement);
    if (why) return notChecked(why);
    if (placeholders.length > 0 && (found.cause === 'other' || found.cause === 'syntax')) {
      return notChecked('It cannot be compiled without the values of its parameters.');
    }
    const mayBePivoted =
      found.cause !== 'unknown-table' && found.cause !== 'syntax' && !(span && pivot.inside(span.start));
    if (pivot.insertions.length > 0 && mayBePivoted) return notChecked('The columns of its PIVOT depend on the data.');
    return { ...found, span };
  }
  const outermost = outline.find(0, 'WITH');
  const [unused] = unusedCtes(
    outline,
    [...outline.tokens.keys()].filter((at) => at !== outermost),
  );
  return unused
    ? notChecked(`Nothing reads ${unquote(unused.name)}, so DuckDB does not look inside it.`)
    : { kind: 'passed' };
}

/** Binding can read files and advance sequences, so a draft is bound only on an empty copy of the schema. */
export async function compile(host: Host, statement: string, signal: AbortSignal): Promise<CompileCheck> {
  const deadline = AbortSignal.timeout(timeLimitMs);
  try {
    return await check(host, withoutTerminator(statement), AbortSignal.any([signal, deadline]));
  } catch (error) {
    if (deadline.aborted && !signal.aborted) return notChecked(`Compiling took over ${timeLimitMs / 1000} s.`);
    throw error;
  }
}
