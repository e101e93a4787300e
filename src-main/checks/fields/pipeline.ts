import { itemsOf, type Json, member, membersOf } from '#shared/mongo/json.ts';
import { bind, checkKeys, evaluate, keyReference, type Scope } from './expression.ts';
import { checkFilter } from './filter.ts';
import { referenceTo } from './findings.ts';
import { addFields, project } from './projection.ts';
import { arrayOf, emptyShape, type Shape, ShapeEditor, union, unknown } from './shape.ts';

type Stage = (argument: Json, scope: Scope) => Shape;

/** One name, or an array of them. */
const namesIn = (node: Json | undefined) =>
  (node?.type === 'array' ? node.items : [node]).filter((item) => item?.type === 'string');

function checkNames(node: Json | undefined, { findings, root }: Scope, shape = root): void {
  for (const name of namesIn(node)) findings.path(shape, referenceTo(name));
}

/** Sets each field that is named. */
function extend(shape: Shape, { stage }: Scope, ...fields: [name: Json | undefined, value?: Shape][]): Shape {
  const editor = new ShapeEditor(shape, stage);
  for (const [name, value = emptyShape(stage)] of fields) if (name?.type === 'string') editor.set(name.value, value);
  return editor.shape;
}

const built = ({ stage }: Scope, fields: [string, Shape][]): Shape => ({
  ...emptyShape(stage),
  fields: new Map(fields),
});

function source(name: Json | undefined, { findings, stage }: Scope): Shape {
  if (name?.type === 'string') return findings.collection(referenceTo(name));
  return name ? findings.undecided(stage) : unknown;
}

function grouped(id: Shape, accumulators: Json | undefined, scope: Scope): Shape {
  const outputs = membersOf(accumulators).map(({ key, value }): [string, Shape] => [key, evaluate(value, scope)]);
  return built(scope, [
    ['_id', id],
    ...(accumulators ? outputs : [['count', emptyShape(scope.stage)] as [string, Shape]]),
  ]);
}

function replaceRoot(expression: Json | undefined, scope: Scope): Shape {
  return { ...evaluate(expression, scope), array: false };
}

const unchanged: Stage = (_, { root }) => root;
const checking =
  (check: (argument: Json, scope: Scope) => unknown): Stage =>
  (argument, scope) => {
    check(argument, scope);
    return scope.root;
  };

const stages: Record<string, Stage> = {
  $limit: unchanged,
  $skip: unchanged,
  $sample: unchanged,
  $out: unchanged,
  $match: checking(checkFilter),
  $sort: checking((keys, scope) => checkKeys(keys, scope.root, scope)),
  // The expression is applied again at every level of the document.
  $redact: checking((expression, scope) => evaluate(expression, { ...scope, root: { ...scope.root, open: true } })),
  $densify: checking((argument, scope) => {
    for (const key of ['field', 'partitionByFields']) checkNames(member(argument, key), scope);
  }),
  $merge: checking((argument, scope) => {
    checkNames(member(argument, 'on'), scope);
    if (member(argument, 'whenMatched')?.type === 'array') scope.findings.undecided('$merge.whenMatched');
  }),
  $project: project,
  $addFields: addFields,
  $set: addFields,
  $replaceWith: replaceRoot,
  $documents: replaceRoot,
  $replaceRoot: (argument, scope) => replaceRoot(member(argument, 'newRoot'), scope),
  $count: (name, scope) => extend(emptyShape(scope.stage), scope, [name]),
  $group: (argument, scope) => grouped(unknown, argument, scope),
  $sortByCount: (expression, scope) => grouped(evaluate(expression, scope), undefined, scope),
  $bucket: (argument, scope) =>
    grouped(evaluate(member(argument, 'groupBy'), scope), member(argument, 'output'), scope),
  $bucketAuto(argument, scope) {
    const bound = evaluate(member(argument, 'groupBy'), scope);
    return grouped(
      built(scope, [
        ['min', bound],
        ['max', bound],
      ]),
      member(argument, 'output'),
      scope,
    );
  },
  $facet: (branches, scope) =>
    built(
      scope,
      membersOf(branches).map(({ key, value }) => [key, arrayOf(followPipeline(value, scope))]),
    ),
  $unset(names, scope) {
    checkNames(names, scope);
    return namesIn(names).reduce((editor, name) => editor.set(name.value), new ShapeEditor(scope.root, scope.stage))
      .shape;
  },
  $unwind(argument, scope) {
    evaluate(member(argument, 'path') ?? argument, scope);
    return extend(scope.root, scope, [member(argument, 'includeArrayIndex')]);
  },
  $lookup(argument, scope) {
    const foreign = source(member(argument, 'from'), scope);
    checkNames(member(argument, 'localField'), scope);
    checkNames(member(argument, 'foreignField'), scope, foreign);
    const joined = followPipeline(member(argument, 'pipeline'), {
      ...bind(scope, member(argument, 'let')),
      root: foreign,
    });
    return extend(scope.root, scope, [member(argument, 'as'), arrayOf(joined)]);
  },
  $graphLookup(argument, scope) {
    const foreign = source(member(argument, 'from'), scope);
    evaluate(member(argument, 'startWith'), scope);
    for (const key of ['connectFromField', 'connectToField']) checkNames(member(argument, key), scope, foreign);
    checkFilter(member(argument, 'restrictSearchWithMatch'), { ...scope, root: foreign });
    const reached = extend(foreign, scope, [member(argument, 'depthField')]);
    return extend(scope.root, scope, [member(argument, 'as'), arrayOf(reached)]);
  },
  $unionWith(argument, scope) {
    const root = source(argument.type === 'object' ? member(argument, 'coll') : argument, scope);
    return union(scope.root, followPipeline(member(argument, 'pipeline'), { ...scope, root }));
  },
  $setWindowFields(argument, scope) {
    evaluate(member(argument, 'partitionBy'), scope);
    checkKeys(member(argument, 'sortBy'), scope.root, scope);
    const editor = new ShapeEditor(scope.root, scope.stage);
    for (const { key, value } of membersOf(member(argument, 'output'))) editor.set(key, evaluate(value, scope));
    return editor.shape;
  },
  $fill(argument, scope) {
    evaluate(member(argument, 'partitionBy'), scope);
    checkNames(member(argument, 'partitionByFields'), scope);
    checkKeys(member(argument, 'sortBy'), scope.root, scope);
    const editor = new ShapeEditor(scope.root, scope.stage);
    for (const output of membersOf(member(argument, 'output'))) {
      const filler = member(output.value, 'value');
      const field = scope.findings.path(scope.root, keyReference(output), filler ? 'optional' : 'required');
      editor.set(output.key, union(field, evaluate(filler, scope)));
    }
    return editor.shape;
  },
  $geoNear(argument, scope) {
    checkNames(member(argument, 'key'), scope);
    checkFilter(member(argument, 'query'), scope);
    return extend(scope.root, scope, [member(argument, 'distanceField')], [member(argument, 'includeLocs'), unknown]);
  },
};

/** Checks each stage against what the one before it gives. After a stage that is not known here, nothing is. */
export function followPipeline(pipeline: Json | undefined, scope: Scope): Shape {
  let { root } = scope;
  for (const { key: stage, value } of itemsOf(pipeline).flatMap(membersOf)) {
    const follow = Object.hasOwn(stages, stage) ? stages[stage] : undefined;
    root = follow ? follow(value, { ...scope, root, stage }) : scope.findings.undecided(stage);
  }
  return root;
}
