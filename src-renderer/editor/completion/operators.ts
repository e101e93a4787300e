import { words } from './suggestion.ts';

const operators = (list: string) => words(list).map((name) => `$${name}`);

export const stages = operators(`
  match group project sort limit skip unwind lookup addFields set unset count facet bucket bucketAuto sample sortByCount
  replaceRoot replaceWith unionWith graphLookup setWindowFields densify fill geoNear redact out merge`);

export const queryOperators = operators(`
  eq ne gt gte lt lte in nin exists type regex options not and or nor expr elemMatch all size mod text geoWithin near`);

export const updateOperators = operators(`
  set unset inc mul min max rename currentDate setOnInsert push pull pullAll pop addToSet`);

export const expressionOperators = operators(`
  sum avg min max count first last push addToSet add subtract multiply divide mod round abs cond ifNull switch eq ne gt
  gte lt lte in and or not concat toLower toUpper substrCP split trim regexMatch size arrayElemAt filter map reduce slice
  mergeObjects year month dayOfMonth hour dateToString dateTrunc dateDiff dateAdd toString toInt toDouble toDecimal
  toDate toObjectId convert type literal`);

export const typedValues = operators('oid date numberLong numberDecimal numberInt numberDouble uuid');

/** The stages that take named settings, not field paths. */
export const stageKeys = new Map([
  ['$lookup', words('from localField foreignField as let pipeline')],
  ['$unwind', words('path preserveNullAndEmptyArrays includeArrayIndex')],
  ['$bucket', words('groupBy boundaries default output')],
  ['$replaceRoot', words('newRoot')],
  ['$sample', words('size')],
]);
