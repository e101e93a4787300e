import type { Connection } from '#shared/connection.ts';
import type { ColumnInfo, Inventory, TableInfo } from '#shared/inventory.ts';
import { estimateTokens } from '../tokens.ts';
import { Describer } from './describe.ts';
import { pinnedBy, rankTables, tableKey } from './rank.ts';
import { matcherFor } from './words.ts';

export interface Selection {
  text: string;
  /** How many tables are described. */
  sent: number;
  /** Those tables, and the look-alikes named beside them. */
  described: TableInfo[];
  leftOut?: string;
}

interface Selecting {
  /** The question, and whatever else tells what it is about. */
  topic: string;
  tokens: number;
  connection: Connection;
  /** Leaves out what nothing ties to the topic, even if there is room. */
  matchesOnly?: boolean;
}

/** Of a cut inventory, this share lists further tables by name alone. */
const namesShare = 0.08;
const namedLookAlikes = 3;
/** After this many tables that were too long for the room left, the inventory counts as full. */
const maxMisfits = 10;

const count = (n: number, noun: string) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;
const cost = (line: string) => estimateTokens(`${line}\n`);

/** The first of `items` whose texts fit in `tokens`. */
function leading<Item>(items: Item[], tokens: number, write: (item: Item) => string): string[] {
  const texts: string[] = [];
  let left = tokens;
  for (const item of items) {
    const text = write(item);
    if ((left -= cost(text)) < 0) break;
    texts.push(text);
  }
  return texts;
}

/** A table that is too wide keeps its keys, then the columns that the topic names, then its first. */
export function narrowed(describer: Describer, table: TableInfo, topic: string, tokens: number): ColumnInfo[] {
  const { match } = matcherFor(topic);
  const keys = new Set([...table.primaryKey, ...table.foreignKeys.flatMap((key) => key.columns)]);
  const worth = ({ name }: ColumnInfo) => (keys.has(name) ? 2 : match(name).coverage);
  const ranked = table.columns.toSorted((a, b) => worth(b) - worth(a));
  const fitting = leading(ranked, tokens, (column) => ` ${describer.column(table, column)}`);
  const kept = new Set(ranked.slice(0, fitting.length));
  return table.columns.filter((column) => kept.has(column));
}

/** Copies of one table, by date or by tenant, share a name but for its digits. */
const familyOf = ({ name }: TableInfo) => name.replaceAll(/\d+/g, '#');
const sameColumns = (a: TableInfo, b: TableInfo) =>
  a.columns.length === b.columns.length &&
  a.columns.every(({ name, type }, i) => name === b.columns[i]?.name && type === b.columns[i].type);

/** The whole inventory if it fits. Otherwise the tables that matter most to the topic, and a word on the rest. */
export function selectInventory(inventory: Inventory, selecting: Selecting): Selection {
  const { topic, tokens, connection, matchesOnly } = selecting;
  const describer = new Describer(connection, inventory);
  const partitions = Map.groupBy(inventory.tables, ({ partitionOf }) => partitionOf && tableKey(partitionOf));
  const notesOn = (table: TableInfo) => {
    const own = partitions.get(tableKey(table));
    return own ? [count(own.length, 'partition')] : [];
  };

  // A partition says nothing that its parent does not, however much room there is.
  const isPinned = pinnedBy(topic);
  const tables = inventory.tables.filter((table) => !table.partitionOf || isPinned(table));
  if (!matchesOnly) {
    const whole = leading(tables, tokens, (table) => describer.table(table, { notes: notesOn(table) }));
    const folded = inventory.tables.length - tables.length;
    const leftOut = folded > 0 ? `Left out: ${count(folded, 'partition')} of tables that are listed.` : undefined;
    if (whole.length === tables.length) {
      return { text: whole.join('\n') || '(empty)', sent: whole.length, described: tables, leftOut };
    }
  }

  const ranked = rankTables(tables, topic).filter(({ score }) => score > 0 || !matchesOnly);
  const families = Map.groupBy(ranked, ({ table }) => familyOf(table));
  const covered = new Set<TableInfo>();
  const described: TableInfo[] = [];
  const lines: string[] = [];
  let left = tokens * (1 - namesShare);
  let misfits = 0;
  let cut = 0;

  for (const { table } of ranked) {
    if (covered.has(table)) continue;
    const alike = (families.get(familyOf(table)) ?? [])
      .filter((other) => other.table !== table && other.score < Infinity && !covered.has(other.table))
      .map((other) => other.table)
      .filter((other) => sameColumns(table, other));
    const named = alike.slice(0, namedLookAlikes);
    const more = alike.length > named.length ? ` and ${alike.length - named.length} more` : '';
    const notes = notesOn(table);
    if (alike.length > 0) notes.push(`same columns: ${named.map((other) => describer.name(other)).join(', ')}${more}`);

    const full = describer.table(table, { notes });
    const evenShare = (0.8 * left) / (ranked.length - covered.size);
    const widest = Math.max(tokens * (lines.length < 3 ? 0.3 : 0.1), evenShare);
    const isWide = cost(full) > Math.max(widest, Math.min(left, 300));
    const line = isWide ? describer.table(table, { notes, columns: narrowed(describer, table, topic, widest) }) : full;
    if (cost(line) > left) {
      if (++misfits === maxMisfits) break;
      continue;
    }
    left -= cost(line);
    lines.push(line);
    if (line !== full) cut++;
    else described.push(table, ...named);
    for (const each of [table, ...alike]) covered.add(each);
  }

  const rest = ranked.filter(({ table }) => !covered.has(table));
  const heading = 'Not described:';
  const names = leading(rest, left + tokens * namesShare - cost(heading), ({ table }) => ` ${describer.name(table)}`);
  const folded = inventory.tables.length - lines.length - rest.length;
  const leftOut = [
    rest.length > 0 && `${count(rest.length, 'table')} that matched the question less well`,
    folded > 0 && !matchesOnly && `${count(folded, 'partition')} or look-alike${folded === 1 ? '' : 's'}`,
    cut > 0 && `some columns of ${count(cut, 'wide table')}`,
  ].filter(Boolean);
  return {
    text: [...lines, ...(names.length > 0 ? [heading + names.join(',')] : [])].join('\n'),
    sent: lines.length,
    described,
    leftOut: leftOut.length > 0 ? `Left out to fit the model's context: ${leftOut.join('; ')}.` : undefined,
  };
}
