import type { PlanNode, QueryPlan } from '#shared/query-plan.ts';

interface Node {
  'Node Type': string;
  'Join Type'?: string;
  'Relation Name'?: string;
  'Index Name'?: string;
  'CTE Name'?: string;
  'Function Name'?: string;
  'Plan Rows': number;
  'Total Cost': number;
  'Actual Rows'?: number;
  'Actual Loops'?: number;
  'Actual Total Time'?: number;
  Plans?: Node[];
}

const detail = / (Cond|Key)$|Filter$|^(Index Name|Subplan Name|Strategy|Sort Method|Heap Fetches|Workers Planned)$/;

/** Measures are given per loop. Under a Gather the loops of `processes` run side by side, so their times do not add. */
function convert(node: Node, processes: number): PlanNode {
  const { 'Node Type': type, 'Join Type': join, 'Actual Loops': loops, Plans: children = [] } = node;
  const details = Object.entries(node)
    .filter(([label, value]) => detail.test(label) && value !== 'Plain')
    .map(([label, value]): [string, string] => [label, [value].flat().join(', ')]);
  if (loops !== undefined && loops > 1) details.push(['Loops', String(loops)]);
  const below = (child: Node) => (type.startsWith('Gather') ? (child['Actual Loops'] ?? 1) / (loops || 1) : 1);
  return {
    title: join && join !== 'Inner' ? `${type} (${join.toLowerCase()})` : type,
    subject: node['Relation Name'] ?? node['Index Name'] ?? node['CTE Name'] ?? node['Function Name'],
    details,
    estimatedRows: node['Plan Rows'] * (loops || 1),
    cost: node['Total Cost'],
    ...(loops !== undefined && {
      actualRows: Math.round((node['Actual Rows'] ?? 0) * loops),
      actualMs: ((node['Actual Total Time'] ?? 0) * loops) / processes,
    }),
    children: children.map((child) => convert(child, processes * (below(child) || 1))),
  };
}

/** Reads the output of `EXPLAIN (FORMAT JSON)`. */
export function readPlan(raw: string, analyzed: boolean): QueryPlan {
  const roots = (JSON.parse(raw) as { Plan: Node }[]).map(({ Plan }) => convert(Plan, 1));
  return { analyzed, roots, raw };
}
