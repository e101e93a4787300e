import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkReadCommand } from '#shared/mongo/rejector.ts';
import { failureOf } from './support.ts';

const aggregate = (...pipeline) => JSON.stringify({ aggregate: 'a', pipeline, cursor: {} });

test.each([
  ...[
    'insert',
    'update',
    'delete',
    'findAndModify',
    'bulkWrite',
    'createIndexes',
    'drop',
    'dropDatabase',
    'mapReduce',
    'explain',
    'constructor',
  ].map((name) => [`{"${name}":"a","find":"a"}`, name]),
  ...['$db', 'maxTimeMS', 'tailable', 'noCursorTimeout', 'lsid'].map((name) => [`{"find":"a","${name}":1}`, name]),
  ...['$changeStream', '$currentOp', '$listSessions', '$planCacheStats'].map((name) => [
    aggregate({ [name]: {} }),
    name,
  ]),
  ['{"find":"a","filter":{"$\\u0077here":"1"}}', '$where'],
  ['{"find":"a","filter":{"$where":"1"},"filter":{}}', 'appears twice'],
  ['{"find":"system.views"}', 'own collections'],
  ['{"aggregate":1,"pipeline":[]}', 'named by a string'],
  [aggregate({ $facet: { b: [{ $unionWith: { coll: 'b', pipeline: [{ $collStats: {} }] } }] } }), '$collStats'],
  [aggregate({ $unionWith: 'system.profile' }), 'own collections'],
  [aggregate({ $graphLookup: { from: { db: 'other', coll: 'b' } } }), 'this database'],
  [aggregate({ $unionWith: { db: 'other', coll: 'b' } }), 'another database'],
  ['SELECT 1', 'not valid JSON'],
])('refuses %s', (command, named) => {
  expect(failureOf(() => checkReadCommand(command))).toMatchObject({
    code: 'forbidden_sql',
    message: expect.stringContaining(named),
  });
});

const nestings = fc.array(
  fc.constantFrom(
    (inner) => [1, inner],
    (inner) => ({ a: inner }),
    (inner) => ({ $and: [inner] }),
  ),
  { maxLength: 30 },
);
const operators = fc.constantFrom('$out', '$merge', '$function', '$where', '$accumulator', '$code', '$_internalJsEmit');
const nested = (wrappers, value) =>
  JSON.stringify({ find: 'a', filter: wrappers.reduce((inner, wrap) => wrap(inner), value) });

test('a blocked operator is refused at any depth, by name and without its value', async () => {
  const property = fc.property(nestings, operators, (wrappers, operator) => {
    const { code, message, details } = failureOf(() => checkReadCommand(nested(wrappers, { [operator]: 'private' })));
    return code === 'forbidden_sql' && message.includes(operator) && !`${message} ${details.hint}`.includes('private');
  });
  await fc.assert(property, { seed: 3 });
});

test('the same word as a value passes', async () => {
  await fc.assert(
    fc.property(nestings, operators, (wrappers, word) => checkReadCommand(nested(wrappers, { word })).name === 'find'),
    { seed: 3 },
  );
});

test('names every collection that is read', () => {
  const command = aggregate({ $lookup: { from: 'b', as: 'x', pipeline: [{ $unionWith: 'c' }] } });
  expect(checkReadCommand(command).collections).toEqual(['a', 'b', 'c']);
});
