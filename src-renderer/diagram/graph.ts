import type { ForeignKey, Inventory, TableInfo, TableRef } from '#shared/inventory.ts';

/** A schema, or one of its tables with those that it refers to or that refer to it. */
export type Scope = { schema?: string; table?: string };

export interface Link {
  from: TableInfo;
  to: TableInfo;
  key: ForeignKey;
}

export interface Graph {
  schema: string;
  centre?: TableInfo;
  tables: TableInfo[];
  links: Link[];
  /** Tables and keys in scope that are not drawn. */
  leftOut: { tables: number; links: number };
}

/** More than this can be neither read nor laid out at once. */
export const MOST = { tables: 120, links: 300 };

export const keyOf = ({ schema, name }: TableRef) => JSON.stringify([schema, name]);
const isDrawn = ({ kind, partitionOf }: TableInfo) => !partitionOf && kind !== 'view' && kind !== 'materialized-view';

export const schemasOf = ({ tables }: Inventory) => [...new Set(tables.filter(isDrawn).map(({ schema }) => schema))];

export function graphOf(inventory: Inventory, scope: Scope): Graph {
  const schemas = schemasOf(inventory);
  const schema = scope.schema ?? inventory.searchPath.find((name) => schemas.includes(name)) ?? schemas[0] ?? '';
  const byKey = new Map(inventory.tables.map((table) => [keyOf(table), table]));
  const wholeOf = (table: TableInfo): TableInfo => {
    const parent = table.partitionOf && byKey.get(keyOf(table.partitionOf));
    return parent ? wholeOf(parent) : table;
  };

  // A key that is declared on partitions is drawn once, on the table that they belong to.
  const distinct = new Map<string, Link>();
  for (const table of inventory.tables) {
    for (const key of table.foreignKeys) {
      const target = byKey.get(keyOf(key.table));
      if (!target) continue;
      const [from, to] = [wholeOf(table), wholeOf(target)];
      distinct.set(JSON.stringify([keyOf(from), keyOf(to), key.columns]), { from, to, key });
    }
  }
  const all = [...distinct.values()];

  const named = scope.table === undefined ? undefined : byKey.get(keyOf({ schema, name: scope.table }));
  const centre = named && wholeOf(named);
  const own = new Set(
    inventory.tables.filter((table) =>
      scope.table === undefined ? table.schema === schema && isDrawn(table) : table === centre,
    ),
  );
  const degrees = new Map([...own].map((table) => [table, 0]));
  for (const { from, to } of all.filter((link) => own.has(link.from) || own.has(link.to))) {
    for (const end of [from, to]) degrees.set(end, (degrees.get(end) ?? 0) + 1);
  }

  const ranked = [...degrees].sort(([, a], [, b]) => b - a).map(([table]) => table);
  const kept = new Set(ranked.slice(0, MOST.tables));
  const links = all.filter(({ from, to }) => kept.has(from) && kept.has(to));
  return {
    schema,
    centre,
    tables: [...degrees.keys()].filter((table) => kept.has(table)),
    links: links.slice(0, MOST.links),
    leftOut: { tables: degrees.size - kept.size, links: Math.max(0, links.length - MOST.links) },
  };
}
