import type { ColumnInfo, IndexInfo, Inventory, TableInfo, TableRef } from '#shared/inventory.ts';

type Content =
  | { kind: 'schema' | 'group'; label: string; count: number }
  | { kind: 'table'; label: string; table: TableInfo }
  | { kind: 'column'; label: string; table: TableInfo; column: ColumnInfo }
  | { kind: 'index'; label: string; index: IndexInfo }
  | { kind: 'note'; label: string; isWarning?: boolean };

/** One line of the tree. `expanded` is absent on a leaf. */
export type OutlineRow = Content & { key: string; level: number; expanded?: boolean };

/** The rows that the person has opened or closed, by key. */
export type Toggled = ReadonlyMap<string, boolean>;

/** A search opens tables to show their matching columns until it has this many rows. */
const OPENED_ROWS = 2000;

const keyOf = ({ schema, name }: TableRef) => `${schema}\0${name}`;
const { compare } = new Intl.Collator('en', { numeric: true });
const isView = ({ kind }: TableInfo) => kind === 'view' || kind === 'materialized-view';

function sampleNote({ documents, fieldsTruncated }: NonNullable<TableInfo['sample']>): Content {
  if (documents === 0) return { kind: 'note', label: 'No documents to sample' };
  const sampled = `Sample of ${documents} ${documents === 1 ? 'document' : 'documents'}`;
  return { kind: 'note', label: fieldsTruncated ? `${sampled}; fields cut off` : sampled, isWarning: fieldsTruncated };
}

/** An inventory in the order of the sidebar. Only what is open becomes rows. */
export class Outline {
  readonly #searchPath: string[];
  readonly #schemas: [string, TableInfo[]][];
  readonly #partitions: Map<string | undefined, TableInfo[]>;
  readonly #columnNames = new Map<TableInfo, string>();

  constructor({ tables, searchPath }: Inventory) {
    const sorted = tables.toSorted((a, b) => Number(isView(a)) - Number(isView(b)) || compare(a.name, b.name));
    const listed = new Set(tables.map(keyOf));
    const isFirst = (schema: string) => Number(schema === searchPath[0]);
    this.#searchPath = searchPath;
    this.#schemas = [...Map.groupBy(sorted, ({ schema }) => schema)].toSorted(
      ([a], [b]) => isFirst(b) - isFirst(a) || compare(a, b),
    );
    this.#partitions = Map.groupBy(sorted, ({ partitionOf }) =>
      partitionOf && listed.has(keyOf(partitionOf)) ? keyOf(partitionOf) : undefined,
    );
  }

  /** With a search, the tables whose name holds it come first, and then those with a column that does. */
  rows(search: string, toggled: Toggled): OutlineRow[] {
    const wanted = search.trim().toLowerCase();
    const unnested = new Set(this.#partitions.get(undefined));
    const rows: OutlineRow[] = [];
    const level = this.#schemas.length > 1 ? 2 : 1;

    for (const [position, [schema, all]] of this.#schemas.entries()) {
      const isNamed = ({ name }: TableInfo) =>
        (wanted.includes('.') ? `${schema}.${name}` : name).toLowerCase().includes(wanted);
      const named = all.filter(wanted ? isNamed : (table) => unnested.has(table));
      const byColumn = wanted
        ? all.filter((table) => unnested.has(table) && !isNamed(table) && this.#hasColumn(table, wanted))
        : [];
      const count = named.length + byColumn.length;
      if (count === 0) continue;
      if (level === 2) {
        const expanded = toggled.get(schema) ?? (wanted !== '' || position === 0 || this.#searchPath.includes(schema));
        rows.push({ kind: 'schema', key: schema, level: 1, label: schema, count, expanded });
        if (!expanded) continue;
      }
      for (const table of named) this.#addTable(rows, table, level, toggled);
      for (const table of byColumn) this.#addTable(rows, table, level, toggled, wanted);
    }
    return rows;
  }

  #hasColumn(table: TableInfo, wanted: string): boolean {
    const names =
      this.#columnNames.get(table) ??
      table.columns
        .map(({ name }) => name)
        .join('\n')
        .toLowerCase();
    this.#columnNames.set(table, names);
    return names.includes(wanted);
  }

  #addTable(rows: OutlineRow[], table: TableInfo, level: number, toggled: Toggled, onlyColumns = '') {
    const key = keyOf(table);
    const expanded = toggled.get(key) ?? (onlyColumns !== '' && rows.length < OPENED_ROWS);
    rows.push({ kind: 'table', key, level, label: table.name, table, expanded });
    if (!expanded) return;

    const add = (content: Content, depth = 1) =>
      rows.push({ ...content, key: `${key}\0${content.kind}\0${content.label}`, level: level + depth });
    const addGroup = (label: string, count: number) => {
      const group = { key: `${key}\0${label}`, expanded: toggled.get(`${key}\0${label}`) ?? false };
      if (count > 0) rows.push({ kind: 'group', level: level + 1, label, count, ...group });
      return group.expanded;
    };

    for (const column of table.columns) {
      if (column.name.toLowerCase().includes(onlyColumns)) add({ kind: 'column', label: column.name, table, column });
    }
    if (onlyColumns) return;
    if (table.problem) add({ kind: 'note', label: table.problem, isWarning: true });
    if (table.sample) add(sampleNote(table.sample));
    if (addGroup('Indexes', table.indexes.length)) {
      for (const index of table.indexes) add({ kind: 'index', label: index.name, index }, 2);
    }
    const partitions = this.#partitions.get(key) ?? [];
    if (addGroup('Partitions', partitions.length)) {
      for (const partition of partitions) this.#addTable(rows, partition, level + 2, toggled);
    }
  }
}
