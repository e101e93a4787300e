import { z } from 'zod';
import { closestName } from '#shared/closest.ts';
import { CandorError } from '#shared/errors.ts';
import type { Inventory, TableInfo } from '#shared/inventory.ts';
import { fence } from '../fence.ts';
import { Describer } from '../grounding/describe.ts';
import { namedBy } from '../grounding/rank.ts';
import { narrowed, selectInventory } from '../grounding/select.ts';
import { defineTool, type ToolContext } from './tool.ts';

const searchTokens = 1500;
const dropped = 'This answer was dropped to fit the context.';

export function inventoryOf({ inventory }: ToolContext): Inventory {
  if (inventory) return inventory;
  throw new CandorError('unsupported', 'The schema could not be read.', { hint: "Query the engine's catalogue." });
}

/** An exact name wins over one in another case, and a schema on the search path over any other. */
export function findTable({ tables, searchPath }: Inventory, written: string): TableInfo {
  const named = tables.filter(namedBy(written));
  const exact = named.filter(({ name }) => written.replaceAll('"', '').endsWith(name));
  const matches = exact.length > 0 ? exact : named;
  const onPath = searchPath.flatMap((schema) => matches.filter((table) => table.schema === schema));
  const found = onPath[0] ?? (matches.length === 1 ? matches[0] : undefined);
  if (found) return found;
  if (matches.length > 1) {
    throw new CandorError('invalid_argument', `${matches.length} schemas have a table ${written}.`, {
      hint: `Name the schema, such as ${matches[0]?.schema}.`,
    });
  }
  const closest = closestName(
    written,
    tables.map((table) => table.name),
  );
  throw new CandorError('invalid_argument', `The inventory has no table ${written}.`, {
    hint: closest && `The closest is ${closest}.`,
  });
}

export const searchSchema = defineTool({
  name: 'search_schema',
  description: 'Finds tables by words in their names, columns or comments.',
  input: z.object({ words: z.string().min(1) }),
  prepare: ({ words }, context) => ({
    summary: `Search the schema for “${words}”`,
    run() {
      const selecting = { topic: words, tokens: searchTokens, connection: context.call.target, matchesOnly: true };
      const { text, sent } = selectInventory(inventoryOf(context), selecting);
      const answer = sent > 0 ? fence('inventory', text) : 'No table matches.';
      return { summary: `${sent} ${sent === 1 ? 'table' : 'tables'}`, tell: (tokens) => (tokens ? answer : dropped) };
    },
  }),
});

export const inspectTable = defineTool({
  name: 'inspect_table',
  description: "Lists a table's columns, keys and indexes.",
  input: z.object({ table: z.string().min(1) }),
  prepare: (input, context) => ({
    summary: `Inspect ${input.table}`,
    run() {
      const inventory = inventoryOf(context);
      const table = findTable(inventory, input.table);
      const describer = new Describer(context.call.target, inventory);
      const indexes = table.indexes.map(
        ({ name, columns, unique }) => `${unique ? 'UNIQUE ' : ''}INDEX ${name} (${columns.join(', ')})`,
      );
      const tell = (tokens: number) => {
        if (!tokens) return dropped;
        const columns = narrowed(describer, table, context.question, tokens);
        return fence('inventory', [describer.table(table, { columns }), ...indexes].join('\n'));
      };
      return { summary: `${table.columns.length} ${table.columns.length === 1 ? 'column' : 'columns'}`, tell };
    },
  }),
});
