import * as fc from 'fast-check';
import { BSON } from 'mongodb';
import { expect, test } from 'vitest';
import { checkFields } from '#main/checks/fields/check-fields.ts';
import { Sample } from '#main/providers/mongodb/sample.ts';
import { envelope } from './support.ts';

function collection(name, document) {
  const sample = new Sample();
  if (document) sample.add(BSON.serialize(document));
  const { columns, fieldsTruncated } = sample.describe();
  return { name, columns, sample: { documents: document ? 100 : 0, fieldsTruncated } };
}

const shipping = { city: 'a', geo: { lat: 1, deep: { far: 1 } } };
const inventory = {
  truncated: true,
  tables: [
    collection('orders', {
      _id: 1,
      status: 'a',
      total: 1,
      buyerId: 1,
      coupon: null,
      shipping,
      items: [{ sku: 1 }],
      'x.y': 1,
    }),
    collection('buyers', { _id: 1, name: 'a', home: { country: 'a' }, referrer: 1 }),
    collection('wide', Object.fromEntries(Array.from({ length: 210 }, (_, i) => [`f${i}`, i]))),
    collection('empty', undefined),
  ],
};

const find = (filter, options = {}) => envelope('find', { filter, options });
const stages = (...pipeline) => envelope('aggregate', { pipeline });
const update = (change) => envelope('updateOne', { filter: {}, update: change });
const joined = { $lookup: { from: 'buyers', localField: 'buyerId', foreignField: '_id', as: 'buyer' } };
const byStatus = { $group: { _id: { status: '$status' }, n: { $sum: 1 }, first: { $first: '$$ROOT' } } };

test('a wrong path is reported with its reach, its place and the closest real one', () => {
  const text = stages({ $group: { _id: '$shipping.region' } });
  const [unseen] = checkFields(text, inventory).unseen;
  expect(unseen).toMatchObject({ path: 'shipping.region', collection: 'orders', closest: 'shipping.city' });
  expect(unseen.message).toContain('not seen in the 100 sampled documents; closest: shipping.city');
  expect(text.slice(unseen.span.start, unseen.span.end)).toBe('shipping.region');
});

test.each([
  find(
    { $or: [{ status: '$notAPath' }, { 'shipping.geo.lat': { $gt: 1 } }] },
    { sort: { total: -1, score: { $meta: 'textScore' } } },
  ),
  find({}, { projection: { items: { $slice: [1, 2] }, shipping: { city: 1 }, _id: 0 } }),
  find({ $expr: { $gt: ['$total', '$$least'] } }, { let: { least: 1 } }),
  stages(joined, { $unwind: '$buyer' }, { $sortByCount: '$buyer.home.country' }, { $match: { count: 1 } }),
  stages(byStatus, { $sort: { '_id.status': 1, n: 1, 'first.shipping.city': 1 } }),
  stages({ $set: { shipping: { zone: '$status' } } }, { $match: { 'shipping.zone': 1, 'shipping.city': 1 } }),
  stages({ $project: { total: 0 } }, { $match: { status: 1, _id: 1 } }),
  stages({ $project: { _id: 0 } }, { $match: { status: 1 } }),
  stages(
    { $replaceRoot: { newRoot: { $mergeObjects: ['$shipping', { n: '$total' }] } } },
    { $match: { city: 1, n: 1 } },
  ),
  stages({ $unionWith: 'buyers' }, { $match: { name: 1, total: 1 } }),
  stages(
    { $facet: { all: [{ $count: 'n' }] } },
    { $project: { n: { $first: '$all.n' }, note: { $literal: '$5' }, at: '$$NOW' } },
  ),
  stages(joined, { $project: { names: { $map: { input: '$buyer', as: 'b', in: '$$b.name' } } } }),
  stages({ $bucketAuto: { groupBy: '$total', buckets: 2 } }, { $sort: { '_id.min': 1, count: 1 } }),
  stages({ $setWindowFields: { sortBy: { total: 1 }, output: { rank: { $rank: {} } } } }, { $match: { rank: 1 } }),
  update({ $set: { status: '$notAPath' }, $unset: { 'shipping.city': '' } }),
])('passes %s', (text) => expect(checkFields(text, inventory)).toEqual({ kind: 'checked', unseen: [], undecided: [] }));

test('does not vouch for the names in what an update pushes', () => {
  const push = { $push: { items: { $each: [{ code: 1 }], $sort: { cost: -1 } } } };
  expect(checkFields(update(push), inventory)).toMatchObject({ unseen: [], undecided: ['cost', 'items.code'] });
});

test.each([
  [envelope('find', { collection: 'Orders' }), 'Orders', 'orders'],
  [envelope('insertOne', { collection: 'order', document: {} }), 'order', 'orders'],
  [envelope('distinct', { field: 'city' }), 'city', 'shipping.city'],
  [find({ 'shiping.geo.lat': 1 }), 'shiping.geo.lat', 'shipping.geo.lat'],
  [find({ shipping_city: 1 }), 'shipping_city', 'shipping.city'],
  [find({ 'status.code': 1 }), 'status.code', undefined],
  [find({ shipping: { citty: 'a' } }), 'citty', 'city'],
  [update({ $inc: { stock: -1 } }), 'stock', undefined],
  [find({ 'x.y': 1 }), 'x.y', undefined],
  [find({}, { sort: { totl: 1 } }), 'totl', 'total'],
  [find({}, { projection: { buyer_id: 1 } }), 'buyer_id', 'buyerId'],
  [update({ $set: { Status: 1 } }), 'Status', 'status'],
  [update({ $rename: { colour: 'color' } }), 'colour', undefined],
  [update([{ $set: { n: '$totals' } }]), 'totals', 'total'],
  [stages(byStatus, { $match: { status: 1 } }), 'status', '_id.status'],
  [stages({ $set: { net: 1, gross: '$net' } }), 'net', undefined],
  [stages({ $unset: 'total' }, { $sort: { total: 1 } }), 'total', undefined],
  [stages({ $project: { 'shipping.city': 1 } }, { $match: { total: 1 } }), 'total', undefined],
  [stages(joined, { $match: { 'buyer.nam': 1 } }), 'buyer.nam', 'buyer.name'],
  [stages(joined, { $match: { buyer: { $elemMatch: { nam: 1 } } } }), 'nam', 'name'],
  [stages({ $lookup: { from: 'buyers', as: 'b', pipeline: [{ $match: { total: 1 } }] } }), 'total', undefined],
  [stages({ $lookup: { ...joined.$lookup, from: 'buyer' } }, { $match: { 'buyer.name': 1 } }), 'buyer', 'buyers'],
  [
    stages({
      $graphLookup: { from: 'buyers', startWith: 1, connectFromField: 'referer', connectToField: '_id', as: 'b' },
    }),
    'referer',
    'referrer',
  ],
  [stages({ $unwind: '$item' }), 'item', 'items'],
  [update({ $set: { shipping: { City: 'a' } } }), 'City', 'city'],
  [
    stages({ $replaceWith: { $cond: ['$total', '$shipping', { n: 1 }] } }, { $sort: { n: 1, citty: 1 } }),
    'citty',
    'city',
  ],
  [
    stages({ $group: { _id: 1, s: { $lastN: { n: 1, input: '$shipping' } } } }, { $sort: { 's.citty': 1 } }),
    's.citty',
    's.city',
  ],
  [stages({ $project: { p: { $objectToArray: '$shipping' } } }, { $sort: { 'p.v': 1, 'p.K': 1 } }), 'p.K', 'p.k'],
  [stages({ $project: { n: '$$missing' } }), '$$missing', undefined],
])('objects to %s', (text, path, closest) => {
  const { unseen } = checkFields(text, inventory);
  expect(unseen.map((found) => [found.path, found.closest, text.slice(found.span.start, found.span.end)])).toEqual([
    [path, closest, path],
  ]);
});

test.each([
  [find({ 'items.anything': 1 }), 'items.anything'],
  [find({ items: { $elemMatch: { anything: 1 } } }), 'items.anything'],
  [find({ 'shipping.geo.deep.anything': 1 }), 'shipping.geo.deep.anything'],
  [stages({ $project: { 'items.sku': 1 } }, { $match: { 'items.0.sku': 1 } }), 'items.0.sku'],
  [find({ 'coupon.code': 1 }), 'coupon.code'],
  [find({ deletedAt: { $exists: false } }), 'deletedAt'],
  [find({ $where: 'this.anything' }), '$where'],
  [envelope('find', { collection: 'wide', filter: { f205: 1 } }), 'f205'],
  [envelope('find', { collection: 'empty', filter: { anything: 1 } }), 'anything'],
  [envelope('insertOne', { collection: 'invoices', document: {} }), 'invoices'],
  [update({ $set: { archived: true } }), 'archived'],
  [stages({ $indexStats: {} }, { $match: { accesses: 1 } }), 'accesses'],
  [stages({ $replaceWith: { $arrayToObject: '$items' } }, { $match: { anything: 1 } }), 'anything'],
])('neither passes nor faults %s', (text, path) => {
  expect(checkFields(text, inventory)).toMatchObject({ unseen: [], undecided: expect.arrayContaining([path]) });
});

test('a collection past the cap on collections is undecided', () => {
  const tables = Array.from({ length: 200 }, (_, i) => collection(`c${i}`, undefined));
  expect(checkFields(find({}), { tables, truncated: true })).toMatchObject({ unseen: [], undecided: ['orders'] });
});

test('only a path written as the collection stores it is offered for a search', () => {
  expect(checkFields(stages(joined, { $match: { 'buyer.nam': 1 } }), inventory).unseen[0].collection).toBeUndefined();
});

test('what is not an envelope is not checked', () => {
  expect(checkFields('db.orders.find()', inventory)).toMatchObject({
    kind: 'not-checked',
    why: expect.stringContaining('Shell syntax'),
  });
});

test('any pipeline, however wrong, gets a verdict whose places are in the text', async () => {
  const words = `$match $project $set $group $lookup $facet $unwind $unset $unionWith $fill $map $let $getField $expr
    from as pipeline in input vars output _id status $status $$ROOT $$x a.b $ buyers constructor`.split(/\s+/);
  const word = fc.constantFrom(...words);
  const { stage } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      word,
      fc.constantFrom(0, 1, null),
      fc.array(tie('value'), { maxLength: 2 }),
      tie('stage'),
    ),
    stage: fc.dictionary(word, tie('value'), { maxKeys: 3 }),
  }));
  const property = fc.property(fc.array(stage), (pipeline) => {
    const text = stages(...pipeline);
    return checkFields(text, inventory).unseen.every(
      ({ path, span }) => !span || text.slice(span.start, span.end) === path,
    );
  });
  await fc.assert(property, { seed: 5, numRuns: 500 });
});
