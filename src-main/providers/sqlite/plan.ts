import type { PlanNode, QueryPlan } from '#shared/query-plan.ts';
import { Outline } from '#shared/sql/outline.ts';
import { tableUses } from '#shared/sql/table-names.ts';
import { unquote } from '#shared/sql/tokens.ts';
import { type ReadInput, underProfile } from './read-only.ts';
import { prepare } from './rows.ts';

const access = /^(SCAN|SEARCH) (?!CONSTANT ROW)(.+?)(?: (USING|VIRTUAL TABLE) (.+?))?(?: \((.+)\))?( LEFT-JOIN)?$/s;

function nodeOf(detail: string): PlanNode {
  const [, title, subject, how, index, condition, leftJoin] = access.exec(detail) ?? [];
  if (!title) return { title: detail, details: [], children: [] };
  const details: PlanNode['details'] = [];
  if (index) details.push([how === 'USING' ? 'Using' : 'Virtual table', index]);
  if (condition) details.push(['Condition', condition]);
  if (leftJoin) details.push(['Join', 'Left']);
  return { title, subject, details, children: [] };
}

/** SQLite names a step by its alias alone. One that several steps share may come from a view, so it is left as it is. */
function nameTables(nodes: PlanNode[], outline: Outline): void {
  const bySubject = Map.groupBy(nodes, ({ subject }) => subject);
  for (const { parts, alias } of tableUses(outline)) {
    const [node, another] = (alias && bySubject.get(unquote(alias))) ?? [];
    if (node && !another) node.subject = `${parts.map(unquote).join('.')} AS ${unquote(alias!)}`;
  }
}

/** SQLite gives no estimates and cannot time a step, so `analyze` measures the statement as a whole. */
export function plan(input: ReadInput & { analyze: boolean }): Promise<QueryPlan> {
  const outline = new Outline(input.statement, 'sqlite');
  const statement = input.statement.slice(outline.tokens[outline.explained]?.start);
  return underProfile({ ...input, statement }, (prepared, db, checked) => {
    const top: PlanNode = { title: 'Statement', details: [], children: [] };
    const placed = new Map<unknown, { node: PlanNode; depth: number }>();
    const lines: string[] = [];
    for (const [id, parentId, , detail] of prepare(db, `EXPLAIN QUERY PLAN ${checked}`, input.parameters).all()) {
      const { node: parent, depth } = placed.get(parentId) ?? { node: top, depth: 0 };
      const node = nodeOf(String(detail));
      parent.children.push(node);
      placed.set(id, { node, depth: depth + 1 });
      lines.push('  '.repeat(depth) + String(detail));
    }
    nameTables(
      Array.from(placed.values(), ({ node }) => node),
      outline,
    );
    const raw = lines.join('\n');
    if (!input.analyze) return { analyzed: false, roots: top.children, raw };
    const started = performance.now();
    let actualRows = 0;
    for (const _ of prepared.iterate()) actualRows++;
    return { analyzed: true, roots: [{ ...top, actualRows, actualMs: performance.now() - started }], raw };
  });
}
