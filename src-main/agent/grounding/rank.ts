import type { TableInfo, TableRef } from '#shared/inventory.ts';
import { matcherFor } from './words.ts';

export interface RankedTable {
  table: TableInfo;
  /** Zero when nothing ties the table to the question; infinite when the question pins it. */
  score: number;
}

interface Node extends RankedTable {
  /** How strongly each of the question's terms names this table or something in it. */
  evidence: Map<number, number>;
  neighbours: Set<Node>;
}

const weights = { table: 3, column: 1, schema: 0.7, comment: 0.6 };
/** The share of a table's score that a foreign key passes on. */
const reach = 0.7;

export const tableKey = ({ schema, name }: TableRef): string => `${schema}\0${name}`;

/** Whether a person or a model means this table by `written`: bare or qualified, quoted or not, in any case. */
export function namedBy(written: string): (table: TableRef) => boolean {
  const wanted = written.replaceAll('"', '').toLowerCase();
  return ({ schema, name }) => name.toLowerCase() === wanted || `${schema}.${name}`.toLowerCase() === wanted;
}

/** Whether the question pins a table with `@name`. */
export function pinnedBy(question: string): (table: TableRef) => boolean {
  const pins = question.matchAll(/(?<![\p{L}\d])@((?:"[^"\n]+"|[\p{L}\d_$-]+)(?:\.(?:"[^"\n]+"|[\p{L}\d_$-]+))?)/gu);
  const tests = [...new Set(Array.from(pins, ([, name = '']) => name))].slice(0, 50).map(namedBy);
  return (table) => tests.some((test) => test(table));
}

function gatherEvidence(table: TableInfo, { match }: ReturnType<typeof matcherFor>): Map<number, number> {
  const evidence = new Map<number, number>();
  const note = (text: string | undefined, weight: number) => {
    if (!text) return;
    const { hits, coverage } = match(text);
    for (const [term, strength] of hits) {
      evidence.set(term, Math.max(evidence.get(term) ?? 0, weight * strength * (0.4 + 0.6 * coverage)));
    }
  };
  note(table.name, weights.table);
  note(table.schema, weights.schema);
  note(table.comment, weights.table * weights.comment);
  for (const column of table.columns) {
    note(column.name, weights.column);
    note(column.comment, weights.comment);
  }
  return evidence;
}

function link(nodes: Node[]): void {
  const byKey = new Map(nodes.map((node) => [tableKey(node.table), node]));
  for (const node of nodes) {
    for (const key of node.table.foreignKeys) {
      const parent = byKey.get(tableKey(key.table));
      if (!parent || parent === node) continue;
      node.neighbours.add(parent);
      parent.neighbours.add(node);
    }
  }
}

/** A term that few tables hold says more. */
function rarities(nodes: Node[], terms: number): number[] {
  const holders = Array.from({ length: terms }, () => 0);
  for (const node of nodes) for (const term of node.evidence.keys()) holders[term] = (holders[term] ?? 0) + 1;
  return holders.map((count) => Math.log(1 + nodes.length / (count + 1)));
}

/** A table that answers part of the question gains when a join would answer the rest. */
function relevance(node: Node, rarity: number[]): number {
  let score = 0;
  if (node.evidence.size === 0) return score;
  for (const [term, weight] of rarity.entries()) {
    let strength = node.evidence.get(term) ?? 0;
    for (const other of node.neighbours) {
      strength = Math.max(strength, (other.evidence.get(term) ?? 0) * share(node));
    }
    score += strength * weight;
  }
  return score;
}

/** A hub that everything points to says little about any one of its neighbours. */
const share = (node: Node) => reach / Math.max(1, Math.log(node.neighbours.size) / 2);

/** Lifts the tables that a relevant one joins to, even those that the question never names. */
function spread(nodes: Node[]): void {
  const before = nodes.map((node) => node.score);
  for (const [index, node] of nodes.entries()) {
    const passed = (before[index] ?? 0) * share(node);
    for (const other of node.neighbours) other.score = Math.max(other.score, passed);
  }
}

/** Every table, the most relevant first. `@name` pins one. */
export function rankTables(tables: TableInfo[], question: string): RankedTable[] {
  const matcher = matcherFor(question);
  const nodes = tables.map((table): Node => ({
    table,
    score: 0,
    evidence: gatherEvidence(table, matcher),
    neighbours: new Set(),
  }));
  link(nodes);
  const rarity = rarities(nodes, matcher.terms.length);
  for (const node of nodes) node.score = relevance(node, rarity);
  spread(nodes);
  spread(nodes);
  const isPinned = pinnedBy(question);
  for (const node of nodes) if (isPinned(node.table)) node.score = Infinity;
  return nodes.toSorted((a, b) => b.score - a.score || b.neighbours.size - a.neighbours.size);
}
