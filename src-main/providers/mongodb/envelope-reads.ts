import type { Document } from 'mongodb';
import { defaultFindLimit, type Envelope } from '#shared/mongo/envelope.ts';
import { itemsOf, member } from '#shared/mongo/json.ts';
import type { Completion } from '#shared/result.ts';
import type { RowSink } from '../provider.ts';
import { toBson, toCommand, toFields } from './bson-input.ts';
import type { Channel } from './channel.ts';
import { Results } from './results.ts';

const hasDefaultCap = ({ operation, options }: Envelope) => operation === 'find' && !member(options, 'limit');

/** The database command for an envelope that reads. */
export function readCommandOf(envelope: Envelope): Document {
  const collection = envelope.collection.value;
  const filter = toFields(envelope.filter);
  const options = toCommand(envelope.options);
  switch (envelope.operation) {
    case 'aggregate':
      return { aggregate: collection, pipeline: itemsOf(envelope.pipeline).map(toBson), cursor: {}, ...options };
    case 'distinct':
      return { distinct: collection, key: envelope.field?.value, query: filter, ...options };
    case 'count': {
      // The count command answers from metadata when there is no filter, which can be wrong.
      const { skip, limit, ...others } = options;
      const window = Object.entries({ $skip: skip, $limit: limit }).filter(
        ([, n]) => n !== undefined && Number(n) !== 0,
      );
      const pipeline = [{ $match: filter }, ...window.map(([stage, n]) => ({ [stage]: n })), { $count: 'count' }];
      return { aggregate: collection, pipeline, cursor: {}, ...others };
    }
    case 'findOne':
      return { find: collection, filter, ...options, limit: 1, singleBatch: true };
    default:
      return { find: collection, filter, ...options, ...(hasDefaultCap(envelope) && { limit: defaultFindLimit + 1 }) };
  }
}

export async function runRead(channel: Channel, envelope: Envelope, sink: RowSink): Promise<Completion> {
  const { operation } = envelope;
  const command = readCommandOf(envelope);
  const { readConcern } = channel.client;
  if (readConcern) command.readConcern ??= readConcern.toJSON();
  if (hasDefaultCap(envelope)) command.batchSize = defaultFindLimit + 1;

  const results = new Results(sink, 'canonical', { maxRows: hasDefaultCap(envelope) ? defaultFindLimit : Infinity });
  if (operation === 'distinct') {
    await results.values((await channel.read(command)).values as unknown[], (text) => `{"value":${text}}`);
  } else if ((await results.cursor(channel, command)) === 0 && operation === 'count') {
    await results.values([{ count: 0 }]);
  }
  const { truncated } = results;
  const notice = `A find without options.limit stops at ${defaultFindLimit} documents. Set a limit, or 0 for all.`;
  return { command: operation, truncated, notices: truncated ? [notice] : [] };
}
