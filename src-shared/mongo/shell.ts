import { type AnyNode, type CallExpression, parse } from 'acorn';
import { CandorError } from '../errors.ts';
import { limits } from '../limits.ts';
import { isOperationName, operations, parseEnvelope } from './envelope.ts';
import { formatJson, type Literal, raw, shellLiteral, unconvertible } from './shell-literal.ts';

interface Step {
  name: string;
  node: AnyNode;
  /** Absent for a property that is not called, such as the collection in `db.orders`. */
  args?: CallExpression['arguments'];
}

/** `db.orders.find(a).limit(b)` as the steps after `db`. */
function stepsOf(node: AnyNode, depth = 0): Step[] {
  if (depth > limits.nesting) throw unconvertible('This chain of calls is too long', node);
  if (node.type === 'Identifier' && node.name === 'db') return [];
  if (node.type === 'AwaitExpression') return stepsOf(node.argument, depth + 1);
  const access = node.type === 'CallExpression' ? node.callee : node;
  if (access.type !== 'MemberExpression') throw unconvertible('Only a call on db.COLLECTION can be converted', node);
  const { property } = access;
  const name = property.type === 'Identifier' && !access.computed ? property.name : shellLiteral(property);
  if (typeof name !== 'string') throw unconvertible('A name must be a string', property);
  const args = node.type === 'CallExpression' ? node.arguments : undefined;
  return [...stepsOf(access.object, depth + 1), { name, node: property, args }];
}

function parseChain(text: string): Step[] {
  let statements: AnyNode[];
  try {
    statements = parse(text, { ecmaVersion: 'latest', allowAwaitOutsideFunction: true }).body;
  } catch (error) {
    const { message, pos } = error as SyntaxError & { pos?: number };
    throw new CandorError('syntax_error', `This is not valid shell syntax: ${message}.`, { position: pos });
  }
  const [statement, extra] = statements;
  if (statement?.type !== 'ExpressionStatement' || extra) {
    throw unconvertible('Only one call on db.COLLECTION can be converted at a time', extra ?? { start: 0 });
  }
  return stepsOf(statement.expression);
}

function takeCollection(steps: Step[]): string {
  const [first] = steps;
  if (first?.name === 'getCollection' && first.args?.[0]) {
    const name = shellLiteral(first.args[0]);
    if (typeof name === 'string' && steps.shift()) return name;
  }
  const firstCall = steps.findIndex((step) => step.args);
  if (firstCall < 1) throw unconvertible('Only a call on db.COLLECTION can be converted', first?.node ?? { start: 0 });
  return steps
    .splice(0, firstCall)
    .map((step) => step.name)
    .join('.');
}

const aliases = new Map([
  ['countDocuments', 'count'],
  ['estimatedDocumentCount', 'count'],
]);
const cursorOptions = new Set(['sort', 'limit', 'skip', 'projection', 'hint', 'collation', 'maxTimeMS', 'min', 'max']);

function applyCursorStep({ name, node, args }: Step, parts: Map<string, Literal>, options: Map<string, Literal>): void {
  const [argument] = (args ?? []).map((value) => shellLiteral(value));
  if (args && (name === 'toArray' || name === 'pretty')) return;
  if (args && name === 'allowDiskUse') options.set(name, argument ?? raw('true'));
  else if (argument !== undefined && cursorOptions.has(name)) options.set(name, argument);
  // In the shell, count() after limit() or skip() depends on the version, so only the plain form converts.
  else if (args && name === 'count' && parts.get('operation') === 'find' && options.size === 0) {
    parts.set('operation', 'count');
  } else throw unconvertible(`.${name}() has no equivalent in the envelope`, node);
}

/** Converts `db.orders.find({…}).sort({…})` to the envelope. The text is parsed and never evaluated. */
export function shellToEnvelope(text: string): string {
  const steps = parseChain(text);
  const collection = takeCollection(steps);
  const [call, ...cursorSteps] = steps;
  const operation = aliases.get(call?.name ?? '') ?? call?.name ?? '';
  if (!call?.args || !isOperationName(operation)) {
    throw unconvertible(`${operation || 'This'} is not one of the envelope's operations`, call?.node ?? { start: 0 });
  }

  let values = call.args.map((value) => shellLiteral(value));
  if (operation === 'aggregate' && !Array.isArray(values[0])) values = [values];
  const parts = new Map<string, Literal>([
    ['collection', collection],
    ['operation', operation],
  ]);
  const options = new Map<string, Literal>();
  const { required, optional } = operations[operation];
  const names = [...required, ...optional, ...(operation.startsWith('find') ? ['projection'] : [])];
  for (const [index, value] of values.entries()) {
    const name = names[index];
    if (name) (name === 'projection' ? options : parts).set(name, value);
    else if (index === names.length && value instanceof Map) for (const entry of value) options.set(...entry);
    else throw unconvertible(`${operation} does not take this argument`, call.args[index] ?? call.node);
  }
  for (const step of cursorSteps) applyCursorStep(step, parts, options);
  if (options.size > 0) parts.set('options', options);

  const envelope = formatJson(parts);
  try {
    parseEnvelope(envelope);
  } catch (error) {
    // Its position is in the converted text, which the caller never sees.
    if (error instanceof CandorError) delete error.details.position;
    throw error;
  }
  return envelope;
}
