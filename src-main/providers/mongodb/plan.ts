import { BSON, type Document } from 'mongodb';
import { CandorError } from '#shared/errors.ts';
import { classifyEnvelope } from '#shared/mongo/effect.ts';
import { parseEnvelope } from '#shared/mongo/envelope.ts';
import { checkPipeline, checkReadCommand, isEnvelope, refuseOperators } from '#shared/mongo/rejector.ts';
import type { PlanNode, QueryPlan } from '#shared/query-plan.ts';
import type { ReadOptions } from '../provider.ts';
import type { Channel } from './channel.ts';
import { readCommandOf } from './envelope-reads.ts';
import { commandOf, refuseWithheld, timeLimit } from './read-command.ts';

export interface Explainable {
  command: Document;
  collections: string[];
}

/** An envelope or a read command, under the rejector either way: planning already evaluates constant expressions. */
export function explainable(statement: string): Explainable {
  if (!isEnvelope(statement)) {
    const read = checkReadCommand(statement);
    return { command: commandOf(read), collections: read.collections };
  }
  const envelope = parseEnvelope(statement);
  if (classifyEnvelope(statement).effect !== 'reads')
    throw new CandorError('forbidden_sql', 'Only a read has a plan here.');
  for (const part of [envelope.filter, envelope.pipeline, envelope.options]) if (part) refuseOperators(part);
  const collections = checkPipeline(envelope.collection, envelope.pipeline);
  return { command: readCommandOf(envelope), collections };
}

const json = (value: unknown) => BSON.EJSON.stringify(value);
const numberOf = (value: unknown) => (typeof value === 'number' ? value : undefined);
const documentsIn = (...values: unknown[]) =>
  values.flat().filter((value): value is Document => value instanceof Object);

const labels = {
  filter: 'Filter',
  keyPattern: 'Index keys',
  indexBounds: 'Index bounds',
  sortPattern: 'Sort',
  transformBy: 'Projection',
  limitAmount: 'Limit',
  skipAmount: 'Skip',
  keysExamined: 'Keys examined',
  docsExamined: 'Documents examined',
  usedDisk: 'Used disk',
};

function planStage(stage: Document, collection: string): PlanNode {
  const title = String(stage.stage ?? stage.shardName);
  const inputs = [stage.inputStage, stage.inputStages, stage.outerStage, stage.innerStage, stage.thenStage];
  const shards = [stage.shards, stage.executionStages, stage.winningPlan];
  return {
    title,
    subject: /^collscan$|^scan$/i.test(title) ? collection : (stage.indexName as string | undefined),
    details: Object.entries(labels).flatMap(([key, label]) => (key in stage ? [[label, json(stage[key])]] : [])),
    actualRows: numberOf(stage.nReturned),
    actualMs: numberOf(stage.executionTimeMillisEstimate),
    children: documentsIn(...inputs, ...shards).map((input) => planStage(input, collection)),
  };
}

/** The slot-based engine measures stages of its own, so there only the root of the readable plan has figures. */
function queryRoot({ queryPlanner, executionStats }: Document, collection: string): PlanNode {
  const { winningPlan } = queryPlanner as Document;
  const slotBased = winningPlan.queryPlan as Document | undefined;
  const root = planStage(slotBased ?? executionStats?.executionStages ?? winningPlan, collection);
  if (!executionStats) return root;
  root.details.push(['Documents examined in all', json(executionStats.totalDocsExamined)]);
  return {
    ...root,
    actualRows: numberOf(executionStats.nReturned),
    actualMs: numberOf(executionStats.executionTimeMillis),
  };
}

function rootsOf(reply: Document, collection: string): PlanNode[] {
  if (reply.queryPlanner) return [queryRoot(reply, collection)];
  if (reply.shards) return documentsIn(Object.values(reply.shards)).flatMap((shard) => rootsOf(shard, collection));
  return documentsIn(reply.stages).reduce<PlanNode[]>((children, stage) => {
    const [title = ''] = Object.keys(stage);
    if (title === '$cursor') return rootsOf(stage.$cursor, collection);
    const [actualRows, actualMs] = [numberOf(stage.nReturned), numberOf(stage.executionTimeMillisEstimate)];
    return [{ title, details: [['Stage', json(stage[title])]], actualRows, actualMs, children }];
  }, []);
}

export async function explain(
  channel: Channel,
  { command, collections }: Explainable,
  options: ReadOptions & { analyze: boolean },
): Promise<QueryPlan> {
  await refuseWithheld(channel, collections, options);
  const verbosity = options.analyze ? 'executionStats' : 'queryPlanner';
  const reply = await channel.command({ explain: command, verbosity, ...timeLimit(options.timeoutMs) });
  const { queryPlanner, executionStats, stages, shards } = reply;
  const raw = BSON.EJSON.stringify({ queryPlanner, executionStats, stages, shards }, { ignoreUndefined: true });
  return { analyzed: options.analyze, roots: rootsOf(reply, collections[0] ?? ''), raw };
}
