import { expect, test } from 'vitest';
import { editableJson, fieldJson, typedJson, withField } from '#shared/mongo/edit.ts';
import { tableStudio } from './support.ts';

const script = `{"collection": "c", "operation": "insertMany", "documents": [
  {"_id": 1, "n": 9007199254740993, "d": 5.0, "m": {"$numberDecimal": "0.10"}, "at": {"$date": "2024-01-02T03:04:05.006Z"},
   "re": {"$regularExpression": {"pattern": "a", "options": "ix"}}, "ship": {"city": "Oslo", "zip": "007"}, "tags": ["a.b", 2], "a.b": 1},
  {"_id": "1", "n": 9007199254740992, "d": 0.1, "m": null},
  {"_id": {"$oid": "65a000000000000000000001"}, "n": 10}]}`;
const edit = (before, change) => ({ before, after: [{ name: 'document', value: change(before[0].value) }] });
const retype = (before, from, to) => edit(before, (text) => typedJson(editableJson(text).replace(from, to), text));
const change = (update) => `{"collection": "c", "operation": "updateOne", "filter": {"_id": 1}, "update": ${update}}`;

test('the server sorts and filters by type', async () => {
  const { open } = await tableStudio('mongodb', script);
  const ids = ({ values }) => values.map(([text]) => editableJson(text).slice(7, 10));
  const [number, text, objectId] = ['1,"', '"1"', '{"$'];
  const sorted = await open('c', { sort: { column: 'n', descending: false }, limit: 2 });
  expect([ids(sorted), sorted.more, await sorted.count()]).toEqual([[objectId, text], true, 3]);
  for (const [column, operator, value, found] of [
    ['_id', '=', '1', [number, text]],
    ['_id', '=', '65a000000000000000000001', [objectId]],
    ['n', '=', '9007199254740993', [number]],
    ['n', '!=', '10', [number, text]],
    ['d', '>', '0.1', [number]],
    ['m', '=', '0.1', [number]],
    ['m', 'null', '', [text, objectId]],
    ['at', '>=', '2024-01-02', [number]],
    ['ship', 'contains', 'OSL', [number]],
    ['n', 'contains', '0992', [text]],
    [undefined, 'contains', 'a.b', [number]],
    [undefined, 'contains', '.*', []],
  ]) {
    expect(
      ids(await open('c', { filters: [{ column, operator, value }] })),
      JSON.stringify([column, operator, value]),
    ).toEqual(found);
  }
});

test('only changed fields are set, and every value keeps its type', async () => {
  const { open, apply, run } = await tableStudio('mongodb', script);
  const [first] = (await open('c')).rows;
  await run(change('{"$set": {"ship.zip": "008"}}'));
  const outcome = await apply('c', retype(first, /5\.0(.*)Oslo/, '6$1Lima'));
  expect(JSON.parse(outcome.statements[0]).update).toEqual({
    $set: { d: { $numberDouble: '6' }, 'ship.city': 'Lima' },
  });
  expect((await open('c')).values[0]).toEqual([
    first[0].value.replace('5.0', '6.0').replace('Oslo', 'Lima').replace('"007"', '"008"'),
  ]);
});

test('documents are added and deleted, and fields added and removed', async () => {
  const { open, apply } = await tableStudio('mongodb', script);
  const [first, second, third] = (await open('c')).rows;
  const edited = edit(second, (text) =>
    withField(withField(text, 'm', undefined), 'n', fieldJson('3', '{"$numberLong":"1"}')),
  );
  const added = { after: [{ name: 'document', value: typedJson('{"_id": 0, "x": 1.0}') }] };
  expect(await apply('c', { before: first }, { before: third }, edited, added)).toMatchObject({ applied: 4 });
  expect((await open('c')).values.flat()).toEqual([
    '{"_id":{"$numberInt":"0"},"x":{"$numberDouble":"1.0"}}',
    '{"_id":"1","n":{"$numberLong":"3"},"d":{"$numberDouble":"0.1"}}',
  ]);
});

test('a concurrent change is reported, with what had been applied before it', async () => {
  const { open, apply, run } = await tableStudio('mongodb', script);
  const [first, , third] = (await open('c')).rows;
  await run(change('{"$set": {"ship.city": ["Oslo", "Lima"], "fresh": null}}'));
  const { values } = await open('c');
  expect(await apply('c', { before: third }, retype(first, 'Oslo', 'Bern'))).toMatchObject({
    applied: 1,
    error: { code: 'conflict', hint: expect.stringContaining('The change before it was applied') },
  });
  for (const stale of [{ before: first }, edit(first, (text) => withField(text, 'fresh', 'true'))]) {
    expect((await apply('c', stale)).error.code).toBe('conflict');
  }
  expect((await open('c')).values).toEqual(values.slice(0, 2));
  await expect(apply('c', retype(first, '"_id":1', '"_id":2'))).rejects.toThrow('_id cannot change');
  await expect(apply('c', retype(first, '"a.b":1', '"a.b":2'))).rejects.toThrow('holds a dot');
});
