import { hasSqlDetails, loadModule, type Node, parseSync } from 'libpg-query';
import { CandorError, describeError } from '#shared/errors.ts';
import { utf16Offset } from './errors.ts';

export { loadModule as loadParser };

type KeysOf<T> = T extends unknown ? keyof T : never;
export type NodeKind = KeysOf<Node>;
export type NodeOf<K extends NodeKind> = Extract<Node, Record<K, unknown>>[K];

/** Returning false skips what is inside the node. `other` gets each remaining object or list, with its field's name. */
export type Visitor = { [K in NodeKind]?: (node: NodeOf<K>) => boolean | void } & {
  other?: (field: string, value: object) => boolean | void;
};

/** PostgreSQL's own grammar. `loadParser` comes first. */
export function parseStatements(text: string): Node[] {
  try {
    return text.trim() ? (parseSync(text).stmts ?? []).flatMap(({ stmt }) => stmt ?? []) : [];
  } catch (error) {
    const position = hasSqlDetails(error) ? utf16Offset(text, (error.sqlDetails?.cursorPosition ?? 0) + 1) : undefined;
    throw new CandorError('syntax_error', describeError(error).message, { position, engineCode: '42601' });
  }
}

/** Visits every node without recursion, since a chain of operators is as deep as it is long. */
export function walk(root: unknown, visitor: Visitor): void {
  const handlers = visitor as Record<string, ((node: object) => boolean | void) | undefined>;
  const pending = [root];
  while (pending.length > 0) {
    const parent = pending.pop() as Record<string, unknown> | undefined;
    for (const field in parent) {
      const value = parent[field];
      if (typeof value !== 'object' || value === null) continue;
      const handler = handlers[field];
      if ((handler ? handler(value) : visitor.other?.(field, value)) !== false) pending.push(value);
    }
  }
}

/** The parts of a dotted name. A star or a subscript is the empty string, which no name can be. */
export const nameParts = (nodes: Node[] = []) =>
  nodes.map((node) => ('String' in node ? (node.String.sval ?? '') : ''));
