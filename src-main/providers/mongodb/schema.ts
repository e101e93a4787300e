import { CandorError, describeError } from '#shared/errors.ts';
import type { IndexInfo, Inventory, TableInfo } from '#shared/inventory.ts';
import { type Json, member, membersOf, stringOf } from '#shared/mongo/json.ts';
import { sampling } from '#shared/mongo/sampling.ts';
import type { Channel } from './channel.ts';
import { Sample } from './sample.ts';

export type WithChannel = <T>(work: (channel: Channel) => Promise<T>) => Promise<T>;

const kinds: Record<string, TableInfo['kind']> = { view: 'view', timeseries: 'time-series' };
const inspectionsAtOnce = 6;
/** A view can be arbitrarily slow, and must not hold up the rest. */
const maxTimeMS = 10_000;

function indexOf({ root }: { root: Json }): IndexInfo {
  const name = stringOf(member(root, 'name')) ?? '';
  const unique = member(root, 'unique');
  return {
    name,
    columns: membersOf(member(root, 'weights') ?? member(root, 'key')).map(({ key }) => key),
    unique: name === '_id_' || (unique?.type === 'boolean' && unique.value),
  };
}

async function inspect(channel: Channel, table: TableInfo): Promise<void> {
  const sample = new Sample();
  await channel.each({ find: table.name, limit: sampling.documents, maxTimeMS }, (documents) => {
    for (const document of documents) sample.add(document);
    return true;
  });
  const { columns, fieldsTruncated } = sample.describe();
  table.columns = columns;
  table.sample = { documents: sample.documents, fieldsTruncated };
  if (table.kind === 'view') return;
  if (sample.documents < sampling.documents) table.estimatedRows = sample.documents;
  else if (table.kind === 'collection')
    table.estimatedRows = Number((await channel.read({ count: table.name, maxTimeMS })).n);
  table.indexes = (await channel.all({ listIndexes: table.name })).map(indexOf);
}

async function listCollections(channel: Channel): Promise<TableInfo[]> {
  const listed = await channel.all({ listCollections: 1, nameOnly: true, authorizedCollections: true });
  return listed
    .map(({ root }): TableInfo => {
      const kind = kinds[stringOf(member(root, 'type')) ?? ''] ?? 'collection';
      const name = stringOf(member(root, 'name')) ?? '';
      const primaryKey = kind === 'collection' ? ['_id'] : [];
      return { schema: channel.database, name, kind, columns: [], primaryKey, foreignKeys: [], indexes: [] };
    })
    .filter(({ name }) => !name.startsWith('system.'))
    .toSorted((a, b) => (a.name < b.name ? -1 : 1));
}

/** MongoDB has no catalogue of fields, so they are inferred from the first documents of each collection. */
export async function sampleSchema(withChannel: WithChannel, database: string): Promise<Inventory> {
  const [all, build] = await withChannel(
    async (channel) => [await listCollections(channel), await channel.command({ buildInfo: 1 })] as const,
  );
  const tables = all.slice(0, sampling.collections);
  const queue = tables.values();
  async function inspectQueued(): Promise<void> {
    for (const table of queue) {
      await withChannel((channel) => inspect(channel, table)).catch((error: unknown) => {
        const isOwnFault = error instanceof CandorError && error.details.engineCode !== undefined;
        if (!isOwnFault) throw error;
        table.problem = describeError(error).message;
      });
    }
  }
  await Promise.all(Array.from({ length: inspectionsAtOnce }, inspectQueued));
  return {
    tables,
    searchPath: [database],
    sampled: true,
    truncated: all.length > tables.length || tables.some((table) => table.sample?.fieldsTruncated),
    serverVersion: String(build.version),
  };
}
