import { closestName } from '#shared/closest.ts';
import type { SqlDialect } from '#shared/engine.ts';
import type { Inventory } from '#shared/inventory.ts';
import { matchingTables } from '#shared/sql/identifiers.ts';
import { dottedNames, findName, findQuotedText } from '#shared/sql/locate.ts';
import { Outline } from '#shared/sql/outline.ts';
import { quoteString } from '#shared/sql/quote.ts';
import { tableUses } from '#shared/sql/table-names.ts';
import { foldCase, isName, nameOf, type Token, unquote } from '#shared/sql/tokens.ts';
import type { CompileCheck, Span } from '#shared/verdict.ts';

type Failure = Extract<CompileCheck, { kind: 'failed' }>;

const spanOf = ({ start, end }: Span): Span => ({ start, end });
const same = (a: string, b: string) => foldCase(a) === foldCase(b);

/** What a statement's names can refer to. */
function readScope(outline: Outline, inventory: Inventory | undefined) {
  const { tokens, dialect } = outline;
  const tables = tableUses(outline).map(({ parts, alias }) => ({
    parts,
    label: unquote(alias ?? parts.at(-1)!),
    columns: (inventory ? matchingTables(parts, dialect, inventory) : []).flatMap(({ columns }) =>
      columns.map(({ name }) => name),
    ),
  }));
  const ctes = tokens.flatMap((_, at) => outline.withClause(at)?.ctes ?? []).map(({ name }) => unquote(name));
  const aliases = tokens.filter((token, at) => isName(token) && outline.key(at - 1) === 'AS').map(unquote);
  return { tables, ctes, aliases };
}

/** Narrows a failure's span to the one wrong name, and adds the closest real name to write there. */
export function withSuggestion(
  failure: Failure,
  statement: string,
  dialect: SqlDialect,
  inventory: Inventory | undefined,
): Failure {
  const { cause, name } = failure;
  if (name === undefined || failure.closest !== undefined) return failure;
  const span = failure.span ?? findName(statement, dialect, name);
  if (!span || (cause !== 'unknown-table' && cause !== 'unknown-column')) return { ...failure, span };

  const outline = new Outline(statement, dialect);
  const names = dottedNames(outline.tokens);
  const parts = names.find((candidate) => candidate.some(({ start, end }) => start < span.end && end > span.start));
  const [last, qualifier] = parts?.toReversed() ?? [];
  if (!last) return { ...failure, span };

  const { tables, ctes, aliases } = readScope(outline, inventory);
  const written = nameOf(last, dialect);
  const at = (token: Token, closest: string | undefined): Failure => ({ ...failure, span: spanOf(token), closest });

  const isTable = tables.some((table) => table.parts.includes(last));
  if (cause === 'unknown-table' && (isTable || !qualifier)) {
    return at(last, closestName(written, [...ctes, ...(inventory?.tables ?? []).map((table) => table.name)]));
  }

  const holders = tables.filter(({ columns }) => columns.some((column) => same(column, written)));
  if (qualifier) {
    const label = unquote(qualifier);
    const owner = tables.find((table) => same(table.label, label));
    if (owner && cause === 'unknown-column') {
      // A column of another table in the statement is on the wrong alias, and no spelling of it helps.
      const misplaced = holders.length > 0 && !holders.includes(owner);
      return at(last, closestName(written, owner.columns, misplaced ? 0.75 : undefined));
    }
    const renamed = tables.some((table) => same(unquote(table.parts.at(-1)!), label));
    const defined = !renamed && names.some(([only, more]) => only && !more && same(unquote(only), label));
    if (cause === 'unknown-table' || !defined) {
      const labels = (holders.length > 0 ? holders : tables).map((table) => table.label);
      return {
        ...at(qualifier, closestName(label, labels, holders.length > 0 ? 0 : undefined)),
        cause: 'unknown-table',
        name: label,
      };
    }
  }

  const candidates = [...tables.flatMap(({ columns }) => columns), ...aliases];
  const text = findQuotedText(statement, dialect, written);
  if (text && !closestName(written, candidates, 0.8))
    return { ...failure, cause: 'quoting', span: text, closest: quoteString(written, dialect) };
  return at(last, closestName(written, candidates));
}
