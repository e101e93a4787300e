import type { Node } from 'libpg-query';
import { DatabaseError } from 'pg-protocol';
import { CandorError } from '#shared/errors.ts';
import { Outline } from '#shared/sql/outline.ts';
import { findParameters } from '#shared/sql/parameters.ts';
import { tokenize } from '#shared/sql/tokens.ts';
import type { CompileCheck } from '#shared/verdict.ts';
import { command, describe, firstUserOid, select, selectObjects } from '../queries.ts';
import { inspect } from '../read-only/inspection.ts';
import type { Reference } from '../read-only/references.ts';
import { loadParser, parseStatements, walk } from '../syntax.ts';
import type { Wire } from '../wire.ts';
import { ddlNames } from './ddl-names.ts';
import { checkFromError } from './failure.ts';

const passed = { kind: 'passed' } as const;
const notChecked = (why: string) => ({ kind: 'not-checked', why }) as const;

/** Has the server resolve a statement's names: Parse and Describe, never Bind. */
export async function compile(wire: Wire, statement: string, signal: AbortSignal): Promise<CompileCheck> {
  const check = await resolveNames(wire, statement, signal);
  if (check.kind !== 'failed' || check.cause !== 'unknown-table' || !check.name) return check;
  await command(wire, 'ROLLBACK', signal);
  const temporary = await select(
    wire,
    "SELECT FROM pg_class WHERE relname = $1 AND relpersistence = 't'",
    [check.name],
    signal,
  );
  return temporary.length > 0
    ? notChecked(`${check.name} is a temporary table, which only its own session can see.`)
    : check;
}

async function resolveNames(wire: Wire, statement: string, signal: AbortSignal): Promise<CompileCheck> {
  await loadParser();
  await command(
    wire,
    "BEGIN READ ONLY; SET LOCAL lock_timeout = '5ms'; SET LOCAL standard_conforming_strings = on",
    signal,
  );
  const attempt = (text: string, asWritten: boolean) =>
    describe(wire, text, signal).then(
      (): CompileCheck => passed,
      (error: unknown) => {
        if (!(error instanceof DatabaseError)) throw error;
        if (error.code === '42725' && findParameters(text, 'postgres').length > 0) error.code = '42P18';
        return checkFromError(error, asWritten ? text : undefined);
      },
    );

  const node = parseOne(statement);
  if (!node) {
    const check = await attempt(statement, true);
    return check.kind === 'passed' ? notChecked('Candor’s parser could not read the statement.') : check;
  }
  const query = analysedByParse(node) ? statement : innerQuery(node, statement);
  if (query) return (await domainsInTheWay(wire, node, signal)) ?? attempt(query, true);

  const { queries, functions, undefinedColumns, complete } = ddlNames(node);
  const [column] = undefinedColumns;
  if (column) {
    return { kind: 'failed', cause: 'unknown-column', name: column, message: `column "${column}" does not exist` };
  }
  for (const text of new Set([statement, ...queries])) {
    const check = await attempt(text, text === statement);
    if (check.kind !== 'passed') return check;
  }
  for (const parts of functions) {
    const [name = '', schema = null] = parts.toReversed();
    const [found] = await select<[string]>(wire, functionExists, [name, schema], signal);
    if (found) continue;
    return { kind: 'failed', cause: 'unknown-function', name, message: `function ${parts.join('.')} does not exist` };
  }
  if (complete) return passed;
  return notChecked(
    queries.length > 0
      ? 'The names that could be looked up exist. PostgreSQL checks the rest of this statement only when it runs.'
      : 'PostgreSQL checks the names in this kind of statement only when it runs.',
  );
}

/** A call may also be a cast to the type of that name. */
const functionExists = `SELECT n.oid FROM pg_namespace n
  WHERE coalesce(nspname = $2, nspname = ANY (current_schemas(true)))
    AND (EXISTS (SELECT FROM pg_proc WHERE (proname, pronamespace) = ($1, n.oid))
      OR EXISTS (SELECT FROM pg_type WHERE (typname, typnamespace) = ($1, n.oid)))`;

function parseOne(statement: string): Node | undefined {
  try {
    return parseStatements(statement)[0];
  } catch {
    // The server words the error, as its grammar may be older or newer than the parser's.
    return undefined;
  }
}

/** Parse accepts every other statement without looking at its names. */
function analysedByParse(node: Node | undefined): boolean {
  if (!node) return false;
  if ('ExplainStmt' in node) return analysedByParse(node.ExplainStmt.query);
  if ('CreateTableAsStmt' in node) return analysedByParse(node.CreateTableAsStmt.query);
  return /^(Select|Insert|Update|Delete|Merge|DeclareCursor|Call)Stmt$/.test(Object.keys(node).join());
}

/** The query of a CREATE VIEW or a COPY, with spaces in place of what comes before it so that positions hold. */
function innerQuery(node: Node, statement: string): string | undefined {
  if ('CopyStmt' in node && analysedByParse(node.CopyStmt.query)) {
    const outline = new Outline(statement, 'postgres');
    const [start = 0, end] = [outline.tokens[1]?.end, outline.tokens[outline.after(1) - 1]?.start];
    return ' '.repeat(start) + statement.slice(start, end);
  }
  if (!('ViewStmt' in node)) return undefined;
  const tokens = tokenize(statement, 'postgres').filter(({ key }) => key !== ';');
  const as = tokens.findIndex(({ key }, index) => key === 'AS' && tokens[index - 1]?.key !== '.');
  if (tokens.slice(0, as).some(({ key }) => key === 'RECURSIVE')) return undefined;
  const checked = node.ViewStmt.withCheckOption !== 'NO_CHECK_OPTION';
  const [start = 0, end] = [tokens[as]?.end, checked ? tokens.findLast(({ key }) => key === 'WITH')?.start : undefined];
  return ' '.repeat(start) + statement.slice(start, end);
}

/** Reading an array, row or range literal runs the checks of the domains inside it, even while compiling. */
async function domainsInTheWay(wire: Wire, node: Node, signal: AbortSignal): Promise<CompileCheck | undefined> {
  let hasLiteral = false;
  walk(node, { A_Const: ({ sval }) => void (hasLiteral ||= /^\s*[{([]/.test(sval?.sval ?? '')) });
  if (!hasLiteral) return undefined;
  const query = `SELECT 'type' AS kind, nspname AS schema, typname AS name
    FROM pg_type t JOIN pg_namespace n ON n.oid = typnamespace WHERE typtype = 'd' AND t.oid >= ${firstUserOid}`;
  try {
    const domains = await selectObjects<Reference>(wire, query, [], signal);
    if (domains.length > 0) await inspect(wire, domains, { signal });
    return undefined;
  } catch (error) {
    if (error instanceof DatabaseError) return checkFromError(error);
    if (!(error instanceof CandorError) || error.code !== 'forbidden_sql') throw error;
    return notChecked(`Compiling its literals could run a domain’s check. ${error.message}`);
  }
}
