import { type Json, member, type Member, membersOf, stringOf } from '#shared/mongo/json.ts';
import { evaluate, isOperator, keyReference, type Scope } from './expression.ts';
import { checkCondition } from './filter.ts';
import type { Reference } from './findings.ts';
import { emptyShape, fieldOf, type Shape, ShapeEditor, unknown } from './shape.ts';

interface Entry extends Reference {
  value: Json;
}

/** `{a: {b: 1}}` means `{"a.b": 1}`. A nested path is not in one piece in the text, so it has no place there. */
function flatten(members: Member[], prefix = ''): Entry[] {
  return members.flatMap((entry) => {
    const { key, value } = entry;
    if (membersOf(value).length > 0 && !isOperator(value)) return flatten(membersOf(value), `${prefix}${key}.`);
    return [{ ...(prefix ? { path: prefix + key } : keyReference(entry)), value }];
  });
}

/** Whether a value includes or excludes its field. Any other value computes it. */
function flagOf(value: Json): boolean | undefined {
  if (value.type === 'boolean') return value.value;
  const [first] = membersOf(value);
  const text = value.type === 'number' ? value.text : first?.key.startsWith('$number') && stringOf(first.value);
  return text ? Number(text) !== 0 : undefined;
}

/** `$addFields` and its kin. Every expression reads the input, so none sees a field set beside it. */
export function addFields(specification: Json | undefined, scope: Scope): Shape {
  const editor = new ShapeEditor(scope.root, scope.stage);
  for (const { path, value } of flatten(membersOf(specification))) {
    editor.set(path, stringOf(value) === '$$REMOVE' ? undefined : evaluate(value, scope));
  }
  return editor.shape;
}

/** The operators that only a `find` projection has, which apply to the field that they are given for. */
function isArrayProjection(value: Json): boolean {
  const slice = member(value, '$slice');
  const bound = slice?.type === 'array' ? slice.items[0] : slice;
  return bound?.type === 'number' || member(value, '$elemMatch') !== undefined;
}

export function project(specification: Json | undefined, scope: Scope): Shape {
  const { findings, root, stage } = scope;
  const entries = flatten(membersOf(specification));
  const others = entries.filter(({ path }) => path !== '_id');
  const excludes = (others.length > 0 ? others : entries).every(({ value }) => flagOf(value) === false);
  const editor = new ShapeEditor(excludes ? root : emptyShape(stage), stage);
  const id = fieldOf(root, '_id') ?? (root.open ? unknown : undefined);
  if (!excludes && !entries.some(({ path }) => path.startsWith('_id.'))) editor.set('_id', id);

  for (const entry of entries) {
    const { path, value } = entry;
    const flag = flagOf(value);
    if (isArrayProjection(value)) checkCondition(value, scope, findings.path(root, entry), path);
    else if (flag === undefined) editor.set(path, evaluate(value, scope));
    else {
      const field = path === '_id' ? id : findings.path(root, entry);
      editor.set(path, flag ? field : undefined);
    }
  }
  return editor.shape;
}
