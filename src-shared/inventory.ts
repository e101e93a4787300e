/** Name parts stay separate and unquoted. On MongoDB `schema` is the database and `name` the collection. */
export interface TableRef {
  schema: string;
  name: string;
}

export interface ColumnInfo {
  /** On MongoDB, a dotted path. */
  name: string;
  /** On MongoDB, every sampled BSON type, commonest first, joined by ` | `. Containers are `object` and `array`. */
  type: string;
  notNull?: boolean;
  default?: string;
  generated?: boolean;
  comment?: string;
}

export interface ForeignKey {
  columns: string[];
  table: TableRef;
  references: string[];
}

export interface IndexInfo {
  name: string;
  /** Column names, or expressions. */
  columns: string[];
  unique: boolean;
}

export interface TableInfo extends TableRef {
  kind: 'table' | 'view' | 'materialized-view' | 'foreign-table' | 'virtual-table' | 'collection' | 'time-series';
  columns: ColumnInfo[];
  primaryKey: string[];
  foreignKeys: ForeignKey[];
  indexes: IndexInfo[];
  /** The engine's estimate, where it has one. */
  estimatedRows?: number;
  comment?: string;
  partitionOf?: TableRef;
  /** Why this object could not be inspected. */
  problem?: string;
  /** MongoDB: how many documents the columns were inferred from, and whether the field cap was hit. */
  sample?: { documents: number; fieldsTruncated: boolean };
}

/** What one inspection found. It is not proof that nothing else exists. */
export interface Inventory {
  tables: TableInfo[];
  /** The schemas in which an unqualified name is looked up, in order. */
  searchPath: string[];
  /** The columns were inferred from a sample. */
  sampled: boolean;
  /** A cap on tables or fields was hit. */
  truncated: boolean;
  serverVersion: string;
}
