import { closestName } from '#shared/closest.ts';
import { CandorError } from '#shared/errors.ts';
import type { Inventory, TableInfo } from '#shared/inventory.ts';
import { type Action, constraintsFor, type Server } from './policy.ts';
import type { ToolContext } from './tool.ts';

/** Past this many columns, a schema is too long for the caller's context. */
const mostColumns = 5000;

/** The same for a target that does not exist, so that names cannot be probed. */
export const notGranted = () =>
  new CandorError('forbidden', 'You have no grant for this on that server and database.', {
    hint: 'list_servers shows what you may use.',
  });

function granted({ policy, caller: { groups = [] } }: ToolContext, server: Server, action?: Action) {
  return server.databases.flatMap(({ name, description }) => {
    const place = { server: server.name, database: name };
    if (!constraintsFor(policy, groups, { ...place, action })) return [];
    const reads = constraintsFor(policy, groups, { ...place, action: 'query_read' });
    return [{ name, description, reason_required: reads?.requireReason || undefined }];
  });
}

export function listServers(context: ToolContext) {
  return context.policy.servers
    .map((server) => ({ ...server, databases: granted(context, server) }))
    .filter(({ databases }) => databases.length > 0);
}

export function listDatabases(context: ToolContext, name: string) {
  const server = context.policy.servers.find((candidate) => candidate.name === name);
  const databases = server ? granted(context, server, 'schema_read') : [];
  if (databases.length === 0) throw notGranted();
  return databases;
}

function describeTable({ schema, name, columns, primaryKey, foreignKeys, problem }: TableInfo) {
  const references = foreignKeys.map(
    (key) => `(${key.columns.join()}) ${key.table.schema}.${key.table.name}(${key.references.join()})`,
  );
  return {
    schema,
    name,
    columns: columns.map((column) => ({ name: column.name, data_type: column.type, nullable: !column.notNull })),
    primary_key: primaryKey.length > 0 ? primaryKey : undefined,
    foreign_keys: references.length > 0 ? references : undefined,
    problem,
  };
}

/** With no schema named, a table is looked for in all of them, and a whole listing covers the search path. */
export function describeTables(inventory: Inventory, { schema, table }: { schema?: string; table?: string }) {
  const schemas = schema ? [schema] : inventory.searchPath;
  const found = inventory.tables.filter((candidate) =>
    table ? candidate.name === table && (!schema || candidate.schema === schema) : schemas.includes(candidate.schema),
  );
  const namesOnly = found.length > 1 && found.reduce((sum, { columns }) => sum + columns.length, 0) > mostColumns;
  const others = new Set(inventory.tables.map((other) => other.schema)).difference(new Set(schemas));
  return {
    tables: found.map(namesOnly ? (each) => ({ schema: each.schema, name: each.name }) : describeTable),
    note: namesOnly ? 'There are too many columns to list. Name a table to get its own.' : undefined,
    closest:
      table && found.length === 0
        ? closestName(
            table,
            inventory.tables.map(({ name }) => name),
          )
        : undefined,
    other_schemas: !table && others.size > 0 ? [...others] : undefined,
    sampled: inventory.sampled || undefined,
    truncated: inventory.truncated || undefined,
  };
}
