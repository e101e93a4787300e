import { CandorError, describeError } from '../errors.ts';
import { itemsOf, type Json, member, membersOf, parseJson, stringOf } from './json.ts';

const common = ['collation', 'hint', 'comment', 'readConcern'];

/** The read commands, and the fields that each may carry. Time limits and cursor flags are not the caller's to set. */
const commands = {
  find: [
    'filter',
    'projection',
    'sort',
    'skip',
    'limit',
    'batchSize',
    'singleBatch',
    'let',
    'min',
    'max',
    'allowDiskUse',
    ...common,
  ],
  aggregate: ['pipeline', 'cursor', 'let', 'allowDiskUse', ...common],
  count: ['query', 'skip', 'limit', ...common],
  distinct: ['key', 'query', ...common],
};

export interface ReadCommand {
  name: keyof typeof commands;
  root: Json;
  /** Every collection that it reads, first its own. */
  collections: string[];
}

const writes = 'it writes to a collection';
const runsJavaScript = 'it runs JavaScript on the server';
const blockedOperators = new Map([
  ['$out', writes],
  ['$merge', writes],
  ['$where', runsJavaScript],
  ['$function', runsJavaScript],
  ['$accumulator', runsJavaScript],
  ['$code', runsJavaScript],
]);

const readStages = new Set(
  `addFields bucket bucketAuto count densify documents facet fill geoNear graphLookup group limit lookup match project
   redact replaceRoot replaceWith sample search searchMeta set setWindowFields skip sort sortByCount unionWith unset
   unwind vectorSearch`
    .split(/\s+/)
    .map((name) => `$${name}`),
);

/** A refusal may name a key, and never a value. */
function refuse(message: string, hint?: string): never {
  throw new CandorError('forbidden_sql', message, { hint });
}

const named = (key: string) => (/^\$?\w{1,40}$/.test(key) ? key : 'with that name');

/** Keys are compared after their escapes are read, and before any becomes a typed value. */
export function refuseOperators(node: Json): void {
  if (node.type === 'array') for (const item of node.items) refuseOperators(item);
  if (node.type !== 'object') return;
  for (const { key, value } of node.members) {
    const why = key.startsWith('$_') ? 'it is internal to the server' : blockedOperators.get(key);
    if (why) refuse(`The operator ${named(key)} is not allowed: ${why}.`, key === '$where' ? 'Use $expr.' : undefined);
    refuseOperators(value);
  }
}

function collectionName(node: Json | undefined): string {
  const name = stringOf(node);
  if (!name) refuse('A collection must be named by a string, and be in this database.');
  if (/^(?:system|oplog)\.|[$\0]/.test(name)) refuse("The server's own collections cannot be read.");
  return name;
}

function checkStages(pipeline: Json | undefined, collections: string[]): void {
  if (pipeline && pipeline.type !== 'array') refuse('A pipeline must be an array of stages.');
  for (const { key, value } of itemsOf(pipeline).flatMap(membersOf)) {
    if (!readStages.has(key)) refuse(`The stage ${named(key)} is not allowed: it is not a plain read of documents.`);
    if (key === '$facet') for (const branch of membersOf(value)) checkStages(branch.value, collections);
    if (key !== '$lookup' && key !== '$graphLookup' && key !== '$unionWith') continue;
    if (member(value, 'db')) refuse(`${key} cannot name another database.`);
    const source = value.type === 'object' ? member(value, key === '$unionWith' ? 'coll' : 'from') : value;
    if (source) collections.push(collectionName(source));
    checkStages(member(value, 'pipeline'), collections);
  }
}

/** Allows only stages that read this database's documents, and gives the collections read. */
export function checkPipeline(collection: Json, pipeline: Json | undefined): string[] {
  const collections = [collectionName(collection)];
  checkStages(pipeline, collections);
  return collections;
}

function parseCommand(text: string): Json {
  try {
    return parseJson(text);
  } catch (error) {
    return refuse(
      describeError(error).message,
      'Send a JSON command, such as {"find":"users","filter":{"active":true}}.',
    );
  }
}

/** Whether a text is meant as the editor's envelope and not as a database command. */
export function isEnvelope(text: string): boolean {
  try {
    return member(parseJson(text), 'operation') !== undefined;
  } catch {
    return false;
  }
}

/** Accepts one plain read command, or refuses it as `forbidden_sql`. The tree that was checked is the one to send. */
export function checkReadCommand(text: string): ReadCommand {
  const root = parseCommand(text);
  const [first, ...fields] = membersOf(root);
  if (!first || !Object.hasOwn(commands, first.key)) {
    const hint = 'The first key names the command and its collection, as in {"find":"users","filter":{}}.';
    refuse(
      `The command ${named(first?.key ?? '')} is not allowed: only find, aggregate, count and distinct are.`,
      hint,
    );
  }
  const name = first.key as ReadCommand['name'];
  refuseOperators(root);
  const stray = fields.find(({ key }) => !commands[name].includes(key));
  if (stray)
    refuse(`The field ${named(stray.key)} is not allowed in ${name}.`, `It takes ${commands[name].join(', ')}.`);
  return { name, root, collections: checkPipeline(first.value, member(root, 'pipeline')) };
}
