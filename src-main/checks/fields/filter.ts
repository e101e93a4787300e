import { itemsOf, type Json, member, membersOf } from '#shared/mongo/json.ts';
import { evaluate, keyReference, type Scope } from './expression.ts';
import type { Shape } from './shape.ts';

function asksForAbsence(condition: Json): boolean {
  const exists = member(condition, '$exists');
  return exists?.type === 'boolean' ? !exists.value : exists?.type === 'number' && Number(exists.text) === 0;
}

/** The operators applied to one field. Their operands are values, even those that start with a dollar. */
export function checkCondition(condition: Json, scope: Scope, shape: Shape, within: string): void {
  for (const part of membersOf(condition)) {
    const { key, value } = part;
    // A subdocument to compare with names fields too.
    if (!key.startsWith('$'))
      checkCondition(value, scope, scope.findings.path(shape, { ...keyReference(part), within }), `${within}.${key}`);
    else if (key === '$elemMatch') checkFilter(value, scope, shape, within);
    else if (key === '$not' || key === '$eq' || key === '$ne') checkCondition(value, scope, shape, within);
    else if (key === '$all' || key === '$in' || key === '$nin')
      for (const item of itemsOf(value)) checkCondition(item, scope, shape, within);
  }
}

export function checkFilter(filter: Json | undefined, scope: Scope, shape = scope.root, within?: string): void {
  const { findings } = scope;
  for (const clause of membersOf(filter)) {
    const { key, value } = clause;
    if (key === '$and' || key === '$or' || key === '$nor') {
      for (const branch of itemsOf(value)) checkFilter(branch, scope, shape, within);
    } else if (key === '$expr') evaluate(value, scope);
    else if (key === '$where' || key === '$jsonSchema') findings.undecided(key);
    else if (key === '$elemMatch' || key === '$not') checkFilter(value, scope, shape, within);
    else if (!key.startsWith('$')) {
      const field = findings.path(
        shape,
        { ...keyReference(clause), within },
        asksForAbsence(value) ? 'optional' : 'required',
      );
      checkCondition(value, scope, field, within ? `${within}.${key}` : key);
    }
  }
}
