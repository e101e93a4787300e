import { closestName } from '../closest.ts';
import { CandorError } from '../errors.ts';
import type { Span } from '../verdict.ts';
import {
  type Json,
  type JsonArray,
  type JsonObject,
  type JsonString,
  member,
  type Member,
  membersOf,
  parseJson,
  skipBlank,
} from './json.ts';

const readOptions = ['collation', 'hint', 'maxTimeMS', 'readConcern'];
const findOptions = ['projection', 'sort', 'skip', 'let', 'allowDiskUse', 'min', 'max', ...readOptions];
const insertOptions = ['bypassDocumentValidation', 'maxTimeMS', 'writeConcern'];
const deleteOptions = ['collation', 'hint', 'let', 'maxTimeMS', 'writeConcern'];
const updateOptions = ['upsert', 'arrayFilters', 'bypassDocumentValidation', ...deleteOptions];
const aggregateOptions = ['allowDiskUse', 'let', 'bypassDocumentValidation', 'writeConcern', ...readOptions];

type Part = 'filter' | 'pipeline' | 'field' | 'update' | 'document' | 'documents';

interface Signature {
  required: Part[];
  optional: Part[];
  options: string[];
}

/** What each operation takes. A write names its filter, so that a forgotten one never means "everything". */
export const operations = {
  find: { required: [], optional: ['filter'], options: ['limit', ...findOptions] },
  findOne: { required: [], optional: ['filter'], options: findOptions },
  aggregate: { required: ['pipeline'], optional: [], options: aggregateOptions },
  count: { required: [], optional: ['filter'], options: ['limit', 'skip', ...readOptions] },
  distinct: { required: ['field'], optional: ['filter'], options: readOptions },
  insertOne: { required: ['document'], optional: [], options: insertOptions },
  insertMany: { required: ['documents'], optional: [], options: ['ordered', ...insertOptions] },
  updateOne: { required: ['filter', 'update'], optional: [], options: updateOptions },
  updateMany: { required: ['filter', 'update'], optional: [], options: updateOptions },
  deleteOne: { required: ['filter'], optional: [], options: deleteOptions },
  deleteMany: { required: ['filter'], optional: [], options: deleteOptions },
} satisfies Record<string, Signature>;

export type OperationName = keyof typeof operations;
export const operationNames = Object.keys(operations) as OperationName[];
export const isOperationName = (name: string): name is OperationName => Object.hasOwn(operations, name);

/** A `find` without `options.limit` stops here. */
export const defaultFindLimit = 100;

export interface Envelope {
  collection: JsonString;
  operation: OperationName;
  filter?: JsonObject;
  pipeline?: JsonArray;
  field?: JsonString;
  update?: JsonObject | JsonArray;
  document?: JsonObject;
  documents?: JsonArray;
  options?: JsonObject;
}

export const envelopeExample = `{
  "collection": "orders",
  "operation": "aggregate",
  "pipeline": [{ "$group": { "_id": "$status", "count": { "$sum": 1 } } }]
}`;

export const envelopeContract = `A MongoDB statement is one JSON object with a required "collection" and a required string "operation":

${envelopeExample}

"operation" is one of ${operationNames.join(', ')}.
- find, findOne: "filter", and "options" with "projection", "sort", "skip" and (find only) "limit". A find without a limit stops at ${defaultFindLimit} documents.
- aggregate: "pipeline". It has no cap, so use a $limit stage.
- count: "filter". distinct: "field" and "filter".
- insertOne: "document". insertMany: "documents".
- updateOne, updateMany: "filter" and "update". deleteOne, deleteMany: "filter".
Typed values are Extended JSON: {"$oid": "…"}, {"$date": "2025-01-31T00:00:00Z"}, {"$numberLong": "…"}, {"$numberDecimal": "…"}.
This is not mongosh shell syntax: a statement that starts with db. cannot be run here.`;

export const shellSyntaxMessage = `Shell syntax (db.…) cannot be run here. Write the statement as a JSON envelope:\n${envelopeExample}`;

export function isShellSyntax(text: string): boolean {
  return /^(?:await\s+)?db\s*[.[]/.test(text.slice(skipBlank(text, 0)));
}

const shapes: Record<string, { types: Json['type'][]; description: string }> = {
  collection: { types: ['string'], description: 'a string' },
  operation: { types: ['string'], description: 'a string' },
  filter: { types: ['object'], description: 'an object' },
  pipeline: { types: ['array'], description: 'an array of stages' },
  field: { types: ['string'], description: 'a string' },
  update: { types: ['object', 'array'], description: 'an object of update operators, or a pipeline' },
  document: { types: ['object'], description: 'an object' },
  documents: { types: ['array'], description: 'an array of objects' },
  options: { types: ['object'], description: 'an object' },
};

function refuse(message: string, at: Span, hint?: string): never {
  throw new CandorError('syntax_error', message, { position: at.start, hint });
}

function suggest(name: string, known: string[], lead: string): string {
  const closest = closestName(name, known, 0.6);
  return `${closest ? `Did you mean "${closest}"? ` : ''}${lead} ${known.join(', ')}.`;
}

function readOperation(root: Json): OperationName {
  const operation = member(root, 'operation');
  if (operation?.type !== 'string') {
    refuse(`A statement is a JSON object with a string "operation":\n${envelopeExample}`, operation ?? root);
  }
  if (isOperationName(operation.value)) return operation.value;
  const hint = suggest(operation.value, operationNames, 'The operations are');
  return refuse(`There is no operation "${operation.value}".`, operation, hint);
}

function checkPart({ key, keySpan, value }: Member, operation: OperationName): void {
  const { required, optional, options }: Signature = operations[operation];
  const known = ['collection', 'operation', ...required, ...optional, 'options'];
  const shape = known.includes(key) ? shapes[key] : undefined;
  if (!shape) {
    const hint = options.includes(key) ? `Put it inside "options".` : suggest(key, known, 'It takes');
    refuse(`${operation} does not take "${key}".`, keySpan, hint);
  }
  const stray = value.type === 'array' ? value.items.find((item) => item.type !== 'object') : undefined;
  if (stray || !shape.types.includes(value.type)) refuse(`"${key}" must be ${shape.description}.`, stray ?? value);
}

function checkOption({ key, keySpan }: Member, operation: OperationName): void {
  const { options }: Signature = operations[operation];
  if (options.includes(key)) return;
  const stage = operation === 'aggregate' && ['limit', 'skip', 'sort', 'projection'].includes(key);
  const hint = stage
    ? `Add a $${key === 'projection' ? 'project' : key} stage to the pipeline.`
    : suggest(key, options, 'Its options are');
  refuse(`${operation} does not take the option "${key}".`, keySpan, hint);
}

/** Every key is either applied or refused by name. */
export function parseEnvelope(text: string): Envelope {
  if (isShellSyntax(text)) throw new CandorError('syntax_error', shellSyntaxMessage, { position: skipBlank(text, 0) });
  const root = parseJson(text);
  const operation = readOperation(root);
  for (const part of membersOf(root)) checkPart(part, operation);
  for (const option of membersOf(member(root, 'options'))) checkOption(option, operation);
  for (const key of ['collection', ...operations[operation].required]) {
    const hint = key === 'filter' ? 'Write "filter": {} to match every document.' : undefined;
    if (!member(root, key)) refuse(`${operation} needs "${key}", ${shapes[key]?.description}.`, root, hint);
  }
  const parts = Object.fromEntries(membersOf(root).map(({ key, value }) => [key, value]));
  const envelope = { ...parts, operation } as Envelope;
  if (envelope.collection.value === '') refuse('"collection" is empty.', envelope.collection);
  if (envelope.documents?.items.length === 0) refuse('"documents" is empty.', envelope.documents);
  if (envelope.update?.type === 'object' && !envelope.update.members[0]?.key.startsWith('$')) {
    refuse('"update" must use update operators.', envelope.update, 'Write {"$set": {…}} to change fields.');
  }
  return envelope;
}
