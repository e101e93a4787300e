import type { Document } from 'mongodb';
import { CandorError } from '#shared/errors.ts';
import { member, stringOf } from '#shared/mongo/json.ts';
import type { ReadCommand } from '#shared/mongo/rejector.ts';
import type { Column, Completion } from '#shared/result.ts';
import type { ReadOptions, RowSink } from '../provider.ts';
import { toCommand } from './bson-input.ts';
import type { Channel } from './channel.ts';
import { documentColumn, Results } from './results.ts';

const columns: Record<ReadCommand['name'], Column> = {
  find: documentColumn,
  aggregate: documentColumn,
  count: { name: 'count', type: 'long', kind: 'number' },
  distinct: { name: 'value', type: '', kind: 'json' },
};

/** The driver's own options for this are ignored by a raw command, so the limit goes in the document. */
export const timeLimit = (timeoutMs: number): Document =>
  Number.isFinite(timeoutMs) ? { maxTimeMS: Math.max(1, Math.ceil(timeoutMs)) } : {};

/** A document can be reshaped in too many ways to follow one field, so its whole collection is closed, and so are views. */
export async function refuseWithheld(channel: Channel, collections: string[], { withheld = [] }: ReadOptions) {
  const closed = withheld.filter(({ schema }) => schema === channel.database).map(({ table }) => table);
  if (closed.length === 0) return;
  const views = await channel.all({ listCollections: 1, filter: { type: 'view' }, nameOnly: true });
  const names = new Set([...closed, ...views.map(({ root }) => stringOf(member(root, 'name')))]);
  const name = collections.find((collection) => names.has(collection));
  if (name) throw new CandorError('forbidden_sql', `${name} could reveal a withheld field, so it cannot be read.`);
}

export function commandOf({ name, root }: ReadCommand): Document {
  return name === 'aggregate' ? { ...toCommand(root), cursor: {} } : toCommand(root);
}

export async function runReadCommand(
  channel: Channel,
  read: ReadCommand,
  sink: RowSink,
  options: ReadOptions,
): Promise<Completion> {
  const { name } = read;
  const command = { ...commandOf(read), ...timeLimit(options.timeoutMs) };
  await refuseWithheld(channel, read.collections, options);

  const results = new Results(sink, 'relaxed', options, columns[name]);
  // The first batch holds one document more than the cap, so no second one is needed to learn that more existed.
  const batchSize = Math.min(options.maxRows + 1, 2 ** 31 - 1);
  if (name === 'find') await results.cursor(channel, { ...command, limit: command.limit ?? batchSize, batchSize });
  else if (name === 'aggregate') await results.cursor(channel, { ...command, cursor: { batchSize } });
  else {
    const reply = await channel.read(command);
    await results.values(name === 'count' ? [reply.n] : (reply.values as unknown[]));
  }
  return { command: name, truncated: results.truncated, notices: [] };
}
