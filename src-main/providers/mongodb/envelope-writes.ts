import { type Document, ObjectId } from 'mongodb';
import { CandorError } from '#shared/errors.ts';
import type { Envelope } from '#shared/mongo/envelope.ts';
import { itemsOf, type Json } from '#shared/mongo/json.ts';
import type { Completion } from '#shared/result.ts';
import type { RowSink } from '../provider.ts';
import { toBson, toCommand, toFields } from './bson-input.ts';
import type { Channel } from './channel.ts';
import { Results } from './results.ts';

interface WriteReply {
  n?: number;
  nModified?: number;
  upserted?: unknown[];
  writeErrors?: { index: number; code: number; errmsg: string }[];
  writeConcernError?: { code: number; errmsg: string };
}

/** BSON is at most about seven times its JSON, so this much text stays under the 16 MiB of one command. */
const charactersPerInsert = 2_000_000;
const documentsPerInsert = 50_000;

function write(channel: Channel, command: Document): Promise<WriteReply> {
  const { w, wtimeoutMS: wtimeout, journal: j } = channel.client.writeConcern ?? {};
  const concern = Object.entries({ w, wtimeout, j }).filter(([, value]) => value !== undefined);
  if (concern.length > 0) command.writeConcern ??= new Map(concern);
  return channel.command(command);
}

/** The server reports a failed write inside a reply that says `ok`. */
function failureOf({ writeErrors, writeConcernError }: WriteReply, done: string): CandorError | undefined {
  const failure = writeErrors?.[0] ?? writeConcernError;
  if (!failure) return undefined;
  const aftermath = writeErrors ? done : 'The write was applied, but not confirmed as asked.';
  return new CandorError(failure.code === 50 ? 'timeout' : 'database_error', `${failure.errmsg}\n${aftermath}`.trim(), {
    engineCode: String(failure.code),
  });
}

function withId(node: Json): Map<string, unknown> {
  const fields = toFields(node);
  return fields.has('_id') ? fields : new Map([['_id', new ObjectId()], ...fields]);
}

function inChunks(nodes: Json[]): Map<string, unknown>[][] {
  const chunks: Map<string, unknown>[][] = [];
  let chunk: Map<string, unknown>[] | undefined;
  let start = 0;
  for (const node of nodes) {
    if (!chunk || chunk.length === documentsPerInsert || node.end - start > charactersPerInsert) {
      chunks.push((chunk = []));
      start = node.start;
    }
    chunk.push(withId(node));
  }
  return chunks;
}

type Outcome = { affected: number; summary: Document };

async function insert(channel: Channel, { collection, document, documents, options }: Envelope): Promise<Outcome> {
  const nodes = document ? [document] : itemsOf(documents);
  const chunks = inChunks(nodes);
  const settings = toCommand(options);
  let affected = 0;
  let failed: WriteReply = {};
  for (const chunk of chunks) {
    const reply = await write(channel, { insert: collection.value, documents: chunk, ...settings });
    affected += reply.n ?? 0;
    failed = { ...reply, ...failed };
    if (reply.writeErrors && settings.ordered !== false) break;
  }
  const failure = failureOf(failed, document ? '' : `${affected} of ${nodes.length} documents were inserted.`);
  if (failure) throw failure;
  return { affected, summary: document ? { insertedId: chunks[0]?.[0]?.get('_id') } : { insertedCount: affected } };
}

async function change(
  channel: Channel,
  { collection, operation, filter, update, options }: Envelope,
): Promise<Outcome> {
  const { upsert, arrayFilters, collation, hint, ...settings } = toCommand(options);
  const many = operation.endsWith('Many');
  const parts = update ? { u: toBson(update), multi: many, upsert, arrayFilters } : { limit: many ? 0 : 1 };
  const given = Object.entries({ q: toFields(filter), ...parts, collation, hint });
  const statements = [new Map(given.filter(([, value]) => value !== undefined))];
  const command = update
    ? { update: collection.value, updates: statements }
    : { delete: collection.value, deletes: statements };

  const reply = await write(channel, { ...command, ...settings });
  const failure = failureOf(reply, many ? 'Documents that were reached before this one stay changed.' : '');
  if (failure) throw failure;
  const { n = 0, nModified: modifiedCount = 0, upserted = [] } = reply;
  if (!update) return { affected: n, summary: { deletedCount: n } };
  const upsertedCount = upserted.length;
  return {
    affected: modifiedCount + upsertedCount,
    summary: { matchedCount: n - upsertedCount, modifiedCount, upsertedCount },
  };
}

/** A write is sent once, and never again after a lost connection. Its result is one document of counts. */
export async function runWrite(channel: Channel, envelope: Envelope, sink: RowSink): Promise<Completion> {
  const { affected, summary } = await (envelope.operation.startsWith('insert') ? insert : change)(channel, envelope);
  await new Results(sink, 'canonical').values([summary]);
  return { command: envelope.operation, affected, truncated: false, notices: [] };
}
