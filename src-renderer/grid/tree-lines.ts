import { jsonChildren } from '#shared/json-text.ts';
import { bsonType, hasChildren } from '#shared/mongo/bson-text.ts';

/** A field or an item of an open document. */
export interface TreeNode {
  key: string;
  /** Canonical Extended JSON. */
  json: string;
  /** The document itself is at level 1. */
  level: number;
  open: boolean;
}

const childrenOf = (json: string, level: number): TreeNode[] =>
  jsonChildren(json).map(([key, child]) => ({ key, json: child, level: level + 1, open: false }));

export const canOpen = (json: string): boolean => hasChildren(bsonType(json)) && !/^.\s*.$/.test(json);

/** The lines of a tree of documents: one for each closed document, and more for the few that are open. Immutable. */
export class TreeLines {
  /** By document, in order. */
  readonly #open: [document: number, nodes: TreeNode[]][];

  constructor(open: [number, TreeNode[]][] = []) {
    this.#open = open;
  }

  count(documents: number): number {
    return this.lineOf(documents);
  }

  lineOf(document: number): number {
    return this.#open.reduce((line, [index, nodes]) => (index < document ? line + nodes.length : line), document);
  }

  /** `node` is absent on a document's own line. */
  at(line: number): { document: number; open: boolean; node?: TreeNode } {
    let document = line;
    for (const [index, nodes] of this.#open) {
      if (document < index) break;
      if (document === index) return { document, open: true };
      const node = nodes[document - index - 1];
      if (node) return { document: index, open: node.open, node };
      document -= nodes.length;
    }
    return { document, open: false };
  }

  parentOf(line: number): number {
    const { document, node } = this.at(line);
    if (!node) return line;
    const first = this.lineOf(document);
    const parent = this.#nodes(document).findLastIndex(({ level }, i) => first + 1 + i < line && level < node.level);
    return first + 1 + parent;
  }

  withDocument(document: number, json: string | undefined): TreeLines {
    return this.#with(document, json === undefined ? undefined : childrenOf(json, 1));
  }

  /** Opens or closes the field or item on a line. */
  toggled(line: number): TreeLines {
    const { document, node } = this.at(line);
    if (!node || !canOpen(node.json)) return this;
    const nodes = this.#nodes(document);
    const index = nodes.indexOf(node);
    const next = nodes.findIndex(({ level }, i) => i > index && level <= node.level);
    return this.#with(document, [
      ...nodes.slice(0, index),
      { ...node, open: !node.open },
      ...(node.open ? [] : childrenOf(node.json, node.level)),
      ...(next < 0 ? [] : nodes.slice(next)),
    ]);
  }

  #nodes(document: number): TreeNode[] {
    return this.#open.find(([index]) => index === document)?.[1] ?? [];
  }

  #with(document: number, nodes: TreeNode[] | undefined): TreeLines {
    const open = this.#open.filter(([index]) => index !== document);
    if (nodes) open.push([document, nodes]);
    return new TreeLines(open.sort(([a], [b]) => a - b));
  }
}
