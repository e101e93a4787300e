import type { Connection } from '#shared/connection.ts';
import type { ColumnInfo, Inventory, TableInfo, TableRef } from '#shared/inventory.ts';
import { quoteIfNeeded } from '#shared/sql/quote.ts';
import { clip } from '../tokens.ts';

const remark = (text: string) => ` /* ${clip(text.replaceAll(/\s+/g, ' ').replaceAll('*/', '* /').trim(), 300)} */`;
const roughly = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 2 });

/** Writes tables for a model: one a line, with each name as a statement must spell it. Defaults may be secret, and stay out. */
export class Describer {
  readonly #connection: Connection;
  readonly #searchPath: string[];

  constructor(connection: Connection, { searchPath }: Inventory) {
    this.#connection = connection;
    this.#searchPath = searchPath;
  }

  quote(name: string): string {
    const { engine } = this.#connection.address;
    if (engine !== 'mongodb') return quoteIfNeeded(name, engine);
    return /^[\p{L}\d_.$-]+$/u.test(name) ? name : JSON.stringify(name);
  }

  name({ schema, name }: TableRef): string {
    const bare = schema === this.#searchPath[0] || this.#connection.address.engine === 'mongodb';
    return bare ? this.quote(name) : `${this.quote(schema)}.${this.quote(name)}`;
  }

  isWithheld(table: TableRef, { name }: ColumnInfo): boolean {
    const { withheld = [] } = this.#connection;
    return withheld.some((ref) => ref.column === name && ref.table === table.name && ref.schema === table.schema);
  }

  column(table: TableInfo, column: ColumnInfo): string {
    const only = (columns: string[]) => columns.length === 1 && columns[0] === column.name;
    const references = table.foreignKeys.filter((key) => only(key.columns));
    const words = [
      this.quote(column.name),
      clip(column.type, 200),
      only(table.primaryKey) && 'PRIMARY KEY',
      ...references.map((key) => `REFERENCES ${this.name(key.table)}${this.#list(key.references)}`),
      this.isWithheld(table, column) && 'WITHHELD',
    ];
    return words.filter(Boolean).join(' ') + (column.comment ? remark(column.comment) : '');
  }

  table(table: TableInfo, { columns = table.columns, notes = [] as string[] } = {}): string {
    const hidden = table.columns.length - columns.length;
    const parts = [
      ...columns.map((column) => this.column(table, column)),
      hidden > 0 && `… ${hidden} more columns`,
      table.primaryKey.length > 1 && `PRIMARY KEY ${this.#list(table.primaryKey)}`,
      ...table.foreignKeys
        .filter((key) => key.columns.length > 1)
        .map((key) => `${this.#list(key.columns)} REFERENCES ${this.name(key.table)}${this.#list(key.references)}`),
    ];
    const facts = [
      !['table', 'collection'].includes(table.kind) && table.kind,
      (table.estimatedRows ?? 0) >= 1000 && `about ${roughly.format(table.estimatedRows ?? 0)} rows`,
      table.problem && 'could not be inspected',
      table.sample?.fieldsTruncated && 'has more fields',
      ...notes,
    ].filter(Boolean);
    const remarks = [facts.join('; '), table.comment ?? ''].filter(Boolean).map(remark);
    return `${this.name(table)}(${parts.filter(Boolean).join(', ')})${remarks.join('')}`;
  }

  #list(names: string[]): string {
    return names.length > 0 ? `(${names.map((name) => this.quote(name)).join(', ')})` : '';
  }
}
