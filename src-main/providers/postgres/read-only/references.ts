import type { Node, TypeName } from 'libpg-query';
import { nameParts, walk } from '../syntax.ts';
import { refusal } from './rules.ts';

/** A `field` is the `f` of `x.f`, which calls `f(x)` if `x` has no such column. */
export type ReferenceKind = 'relation' | 'function' | 'field' | 'operator' | 'type';

export interface Reference {
  kind: ReferenceKind;
  schema?: string;
  name: string;
}

export const referenceKey = ({ kind, schema = '', name }: Reference) => `${kind}\0${schema}\0${name}`;

const reads = new Set(['SelectStmt', 'ExplainStmt', 'VariableShowStmt', 'ReturnStmt']);

/** Grammar to this parser, but plain calls to an older server, where a user may have defined them. */
const newerKeywords = `json json_array json_arrayagg json_exists json_object json_objectagg json_query json_scalar
  json_serialize json_table json_value merge_action`.split(/\s+/);

/** Every name that a tree could make the server look up. A tree that is not a plain read is refused. */
export function referencesOf(tree: unknown, via?: string): Reference[] {
  const found = new Map<string, Reference>();
  function add(kind: ReferenceKind, parts: (string | undefined)[]): void {
    const reference = { kind, schema: parts.at(-2), name: parts.at(-1) ?? '' };
    if (reference.name) found.set(referenceKey(reference), reference);
  }
  const operator = (name: Node[] | undefined) => add('operator', nameParts(name));
  const operators = (...names: string[]) => names.forEach((name) => add('operator', [name]));
  const fields = (names: string[]) => names.forEach((name) => add('field', [name]));

  walk(tree, {
    RangeVar: ({ schemaname, relname }) => add('relation', [schemaname, relname]),
    FuncCall: ({ funcname }) => add('function', nameParts(funcname)),
    ColumnRef: (column) => fields(nameParts(column.fields).slice(1)),
    A_Indirection: ({ indirection }) => fields(nameParts(indirection)),
    A_Expr: ({ kind, name }) => (kind?.includes('BETWEEN') ? operators('<', '<=', '>', '>=') : operator(name)),
    SubLink: ({ operName }) => (operName ? operator(operName) : operators('=')),
    SortBy: ({ useOp }) => operator(useOp),
    CaseExpr: () => operators('='),
    JoinExpr: () => operators('='),
    CommonTableExpr: ({ cycle_clause }) => cycle_clause && operators('=', '<>'),
    other(field, value) {
      if ('typemod' in value) add('type', nameParts((value as TypeName).names));
      else if (field === 'intoClause') throw refusal('SELECT INTO creates a table.', via);
      else if (field === 'lockingClause') throw refusal('FOR UPDATE and FOR SHARE lock rows.', via);
      else if (/^(Json|MergeSupportFunc)/.test(field)) newerKeywords.forEach((name) => add('function', [name]));
      else if (field.endsWith('Stmt') && !reads.has(field)) {
        const words = field.slice(0, -4).replaceAll(/\B(?=[A-Z])/g, ' ');
        throw refusal(`${words.toUpperCase()} is not a plain read.`, via);
      }
    },
  });
  return [...found.values()];
}
