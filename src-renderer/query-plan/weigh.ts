import type { PlanNode } from '#shared/query-plan.ts';

/** What tells the steps apart, best first. Not every engine gives each. */
const measures = ['actualMs', 'cost', 'actualRows', 'estimatedRows'] as const;
export type Measure = (typeof measures)[number];

const MISESTIMATE = { factor: 10, rows: 100 };

export interface PlanLine {
  node: PlanNode;
  depth: number;
  /** The step's own part of the measure, without its inputs. */
  own?: number;
  /** `own` as a part of the whole, from 0 to 1. */
  share?: number;
  warnings: string[];
}

function flatten(nodes: PlanNode[], depth = 0): { node: PlanNode; depth: number }[] {
  return nodes.flatMap((node) => [{ node, depth }, ...flatten(node.children, depth + 1)]);
}

/** Under a limit a step costs less than its inputs would in full, so the difference stops at zero. */
function ownPart(node: PlanNode, measure: Measure): number | undefined {
  const amount = node[measure];
  if (amount === undefined || measure === 'actualRows' || measure === 'estimatedRows') return amount;
  return Math.max(0, amount - node.children.reduce((sum, child) => sum + (child[measure] ?? 0), 0));
}

function warningsOf({ title, details, estimatedRows = 0, actualRows, cost }: PlanNode): string[] {
  const warnings: string[] = [];
  if (/^(seq[ _]scan|table_scan|collscan|scan)$/i.test(title)) warnings.push('Full scan');
  if (title.startsWith('USE TEMP B-TREE')) warnings.push('Sorts without an index');
  if (details.some(([label, text]) => label === 'Using' && text.startsWith('AUTOMATIC')))
    warnings.push('Builds an index each time');
  // Fewer rows than estimated may only mean that a limit stopped the step, so only more rows are pointed out.
  const isEstimated = estimatedRows > 0 || cost !== undefined;
  const factor = (actualRows ?? 0) / Math.max(1, estimatedRows);
  if (isEstimated && factor >= MISESTIMATE.factor && (actualRows ?? 0) >= MISESTIMATE.rows) {
    warnings.push(`${Math.round(factor)}× the estimate`);
  }
  return warnings;
}

/** The steps of a plan, each with its share of the best measure. A figure for the statement alone compares nothing. */
export function weigh(roots: PlanNode[]): { measure?: Measure; lines: PlanLine[] } {
  const steps = flatten(roots);
  const totalOf = (measure: Measure) => steps.reduce((sum, { node }) => sum + (ownPart(node, measure) ?? 0), 0);
  const measure = measures.find((candidate) => {
    const measured = steps.filter(({ node }) => node[candidate] !== undefined);
    return measured.length >= Math.min(2, steps.length) && totalOf(candidate) > 0;
  });
  const total = measure ? totalOf(measure) : 0;
  const lines = steps.map(({ node, depth }) => {
    const own = measure && ownPart(node, measure);
    return { node, depth, own, share: own === undefined ? undefined : own / total, warnings: warningsOf(node) };
  });
  return { measure, lines };
}
