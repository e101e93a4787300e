import type { ColumnInfo, TableInfo } from '#shared/inventory.ts';
import { readSchema } from '../../calls/operations/structure.ts';
import { printable } from '../../util/printable.ts';
import { defineCommand, listing, print, printJson } from './command.ts';
import { withTarget } from './connect.ts';

function describeColumn({ name, type, notNull }: ColumnInfo, { primaryKey, foreignKeys }: TableInfo): [string, string] {
  const references = foreignKeys.filter(({ columns }) => columns.includes(name)).map(({ table }) => `→ ${table.name}`);
  const facts = [type, primaryKey.includes(name) ? 'primary key' : notNull && 'not null', ...references];
  return [printable(name), printable(facts.filter(Boolean).join(', '))];
}

function describeTable(table: TableInfo): string {
  const { schema, name, kind, estimatedRows, sample, problem, columns } = table;
  const facts = [
    kind,
    estimatedRows !== undefined && `about ${estimatedRows.toLocaleString('en')} rows`,
    sample && `fields from ${sample.documents} sampled documents${sample.fieldsTruncated ? ', cut at the cap' : ''}`,
    problem,
  ];
  const heading = printable(`${schema}.${name} (${facts.filter(Boolean).join(', ')})`);
  return `${heading}\n${listing(columns.map((column) => describeColumn(column, table)))}`;
}

export const command = defineCommand({
  usage: '<target>',
  options: { json: { help: 'Print the inventory as JSON' } },
  run: ({ args: [text], options, signal }) =>
    withTarget(text, async ({ door, person }, target) => {
      const inventory = await door(readSchema, { caller: person, target, input: {}, signal });
      if (options.json) return printJson(inventory);
      print(inventory.tables.map(describeTable).join('\n\n') || 'There are no tables.');
      if (inventory.truncated) print('\nA cap was hit, so there is more than this.');
    }),
});
