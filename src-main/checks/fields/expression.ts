import {
  itemsOf,
  type Json,
  type JsonObject,
  type JsonString,
  member,
  type Member,
  membersOf,
  stringOf,
} from '#shared/mongo/json.ts';
import { type Findings, referenceTo } from './findings.ts';
import { arrayOf, emptyShape, type Shape, union, unknown } from './shape.ts';

/** What the names in an expression refer to. */
export interface Scope {
  findings: Findings;
  root: Shape;
  variables: ReadonlyMap<string, Shape>;
  /** The stage or clause being read. */
  stage: string;
}

const operators = (names: string) => new Set(names.split(/\s+/).map((name) => `$${name}`));

const givesPlainValue = operators(`sum avg count size add subtract multiply divide round concat toString toInt toDouble
  toLower toUpper dateToString dateTrunc dateDiff year month week dayOfMonth dayOfWeek hour eq ne gt gte lt lte and or not in`);
const givesItsFirstArgument = operators('first last arrayElemAt slice reverseArray');
const givesAnyArgument = operators('ifNull concatArrays setUnion');
const holdsNoPath = operators('literal const regularExpression symbol binary code meta');

export const keyReference = ({ key, keySpan: { start, end } }: Member) => referenceTo({ start, end }, key);

/** The keys of a sort or an index bound. One that sorts by `$meta` may have any name. */
export function checkKeys(node: Json | undefined, shape: Shape, { findings }: Scope): void {
  for (const key of membersOf(node)) {
    if (key.key !== '$natural' && !member(key.value, '$meta')) findings.path(shape, keyReference(key));
  }
}

export function bind(scope: Scope, definitions: Json | undefined): Scope {
  const bound = membersOf(definitions).map(({ key, value }) => [key, evaluate(value, scope)] as const);
  return withVariables(scope, bound);
}

function withVariables(scope: Scope, bound: (readonly [string, Shape])[]): Scope {
  return bound.length === 0 ? scope : { ...scope, variables: new Map([...scope.variables, ...bound]) };
}

function variable(node: JsonString, { findings, root, variables }: Scope): Shape {
  const [name = ''] = node.value.slice(2).split('.', 1);
  const isSystem = /^[A-Z]/.test(name);
  const shape = variables.get(name) ?? (name === 'ROOT' || name === 'CURRENT' ? root : isSystem ? unknown : undefined);
  if (!shape) {
    return findings.unseen({
      path: `$$${name}`,
      message: `The variable $$${name} is not defined here.`,
      span: { start: node.start + 1, end: node.end - 1 },
    });
  }
  if (node.value.length === name.length + 2) return shape;
  return findings.path(shape, { ...referenceTo(node, node.value, name.length + 3), within: `$$${name}` });
}

/** `$map`, `$filter` and `$reduce`. */
function iterate(operator: string, argument: Json, scope: Scope): Shape {
  const input = evaluate(member(argument, 'input'), scope);
  const name = (key: string, usual: string) => stringOf(member(argument, key)) ?? usual;
  const bound: [string, Shape][] = [
    [name('as', 'this'), input],
    [name('arrayIndexAs', 'IDX'), unknown],
  ];
  if (operator === '$reduce') bound.push([name('valueAs', 'value'), unknown]);
  for (const key of ['initialValue', 'limit']) evaluate(member(argument, key), scope);
  const body = evaluate(member(argument, 'in') ?? member(argument, 'cond'), withVariables(scope, bound));
  return operator === '$filter' ? input : operator === '$map' ? arrayOf(body) : unknown;
}

function getField(argument: Json, scope: Scope): Shape {
  const field = member(argument, 'field') ?? argument;
  const input = member(argument, 'input');
  const shape = input ? evaluate(input, scope) : scope.root;
  if (field.type === 'string' && !/[.$]/.test(field.value)) return scope.findings.path(shape, referenceTo(field));
  evaluate(field, scope);
  return scope.findings.undecided(stringOf(field) ?? '$getField');
}

const either = (nodes: (Json | undefined)[], scope: Scope) =>
  nodes.reduce((shape, node) => union(shape, evaluate(node, scope)), emptyShape(scope.stage));

function applyOperator({ key: operator, value: argument }: Member, scope: Scope): Shape {
  if (holdsNoPath.has(operator)) return unknown;
  switch (operator) {
    case '$let':
      return evaluate(member(argument, 'in'), bind(scope, member(argument, 'vars')));
    case '$map':
    case '$filter':
    case '$reduce':
      return iterate(operator, argument, scope);
    case '$getField':
      return getField(argument, scope);
    case '$function':
    case '$accumulator':
      for (const key of ['args', 'initArgs', 'accumulateArgs']) evaluate(member(argument, key), scope);
      return scope.findings.undecided(operator);
    case '$sortArray': {
      const input = evaluate(member(argument, 'input'), scope);
      checkKeys(member(argument, 'sortBy'), input, scope);
      return input;
    }
    case '$top':
    case '$bottom':
    case '$topN':
    case '$bottomN':
      checkKeys(member(argument, 'sortBy'), scope.root, scope);
      evaluate(member(argument, 'n'), scope);
      return arrayOf(evaluate(member(argument, 'output'), scope));
    case '$cond': {
      const parts =
        argument.type === 'array' ? argument.items : ['if', 'then', 'else'].map((key) => member(argument, key));
      evaluate(parts[0], scope);
      return either(parts.slice(1), scope);
    }
    case '$switch': {
      const branches = itemsOf(member(argument, 'branches'));
      for (const branch of branches) evaluate(member(branch, 'case'), scope);
      return either([...branches.map((branch) => member(branch, 'then')), member(argument, 'default')], scope);
    }
    case '$firstN':
    case '$lastN':
    case '$minN':
    case '$maxN':
      evaluate(member(argument, 'n'), scope);
      return arrayOf(evaluate(member(argument, 'input'), scope));
    case '$shift':
      return either([member(argument, 'output'), member(argument, 'default')], scope);
    case '$objectToArray':
      evaluate(argument, scope);
      return arrayOf({
        ...emptyShape(operator),
        fields: new Map([
          ['k', emptyShape(operator)],
          ['v', unknown],
        ]),
      });
    case '$push':
    case '$addToSet':
      return arrayOf(evaluate(argument, scope));
  }
  const shapes = (argument.type === 'array' ? argument.items : [argument]).map((item) => evaluate(item, scope));
  const [first = unknown] = shapes;
  const isExtreme = operator === '$min' || operator === '$max';
  if (operator === '$mergeObjects' || givesAnyArgument.has(operator) || isExtreme)
    return shapes.reduce((a, b) => union(a, b), first);
  if (givesItsFirstArgument.has(operator)) return first;
  return givesPlainValue.has(operator) ? emptyShape(scope.stage) : unknown;
}

export const isOperator = (node: Json): boolean => membersOf(node)[0]?.key.startsWith('$') === true;

function object(node: JsonObject, scope: Scope): Shape {
  // A window function has `window` beside its operator.
  const operator = node.members.find(({ key }) => key.startsWith('$'));
  if (operator) return applyOperator(operator, scope);
  const fields = node.members.map(({ key, value }) => [key, evaluate(value, scope)] as const);
  return { ...emptyShape(scope.stage), fields: new Map(fields) };
}

/** Checks every path in an aggregation expression, and gives the shape of its value. */
export function evaluate(node: Json | undefined, scope: Scope): Shape {
  if (node?.type === 'object') return object(node, scope);
  if (node?.type === 'array') return arrayOf(either(node.items, scope));
  if (node?.type !== 'string' || !node.value.startsWith('$')) return emptyShape(scope.stage);
  if (node.value.startsWith('$$')) return variable(node, scope);
  return scope.findings.path(scope.root, referenceTo(node, node.value, 1));
}
