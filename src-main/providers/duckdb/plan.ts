import type { PlanNode, QueryPlan } from '#shared/query-plan.ts';

/** An estimated plan has `name`; a measured one has `type`, `timing` and `intermediate_rows`. */
export interface Operator {
  name?: string;
  type?: string;
  timing?: number;
  intermediate_rows?: number;
  extra_info?: Record<string, string | string[]>;
  children?: Operator[];
}

/** These belong to the measuring, not to the statement. */
const scaffolding = new Set(['RESULT_COLLECTOR', 'EXPLAIN_ANALYZE']);

function toNodes(operator: Operator): PlanNode[] {
  const title = (operator.name ?? operator.type ?? '').trim();
  const children = (operator.children ?? []).flatMap(toNodes);
  if (scaffolding.has(title)) return children;
  const { Table: table, 'Estimated Cardinality': estimate, ...details } = operator.extra_info ?? {};
  const childrenMs = children.reduce((sum, child) => sum + (child.actualMs ?? 0), 0);
  return [
    {
      title,
      subject: typeof table === 'string' ? table.replace(/^("[^"]*"|[^.]*)\.(main\.)?(?=.)/, '') : undefined,
      details: Object.entries(details)
        .map(([label, text]): [string, string] => [label, [text].flat().join(', ')])
        .filter(([, text]) => text !== ''),
      estimatedRows: estimate === undefined ? undefined : Number(estimate),
      actualRows: operator.intermediate_rows,
      actualMs: operator.timing === undefined ? undefined : operator.timing * 1000 + childrenMs,
      children,
    },
  ];
}

/** Reads the output of `EXPLAIN (FORMAT json)`, with or without ANALYZE. */
export function readPlan(raw: string, analyzed: boolean): QueryPlan {
  const parsed: Operator[] | { operator: Operator[] } = JSON.parse(raw);
  return { analyzed, roots: (Array.isArray(parsed) ? parsed : parsed.operator).flatMap(toNodes), raw };
}
