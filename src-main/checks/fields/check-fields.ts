import { describeError } from '#shared/errors.ts';
import type { Inventory } from '#shared/inventory.ts';
import { type Envelope, parseEnvelope } from '#shared/mongo/envelope.ts';
import { itemsOf, type Json, member, membersOf, stringOf } from '#shared/mongo/json.ts';
import type { FieldsCheck } from '#shared/verdict.ts';
import { bind, checkKeys, isOperator, keyReference, type Scope } from './expression.ts';
import { checkFilter } from './filter.ts';
import { Findings, referenceTo } from './findings.ts';
import { followPipeline } from './pipeline.ts';
import { project } from './projection.ts';
import type { Shape } from './shape.ts';

const changesWhatExists = new Set(['$unset', '$rename', '$pull', '$pullAll', '$pop', '$mul']);

/** Other changes may be meant to create their field. */
const needsItsField = (operator: string, operand: Json) =>
  changesWhatExists.has(operator) || (operator === '$inc' && operand.type === 'number' && Number(operand.text) < 0);

function checkUpdate(update: Json | undefined, scope: Scope): void {
  if (update?.type === 'array') return void followPipeline(update, scope);
  for (const { key: operator, value: changes } of membersOf(update)) {
    for (const change of membersOf(changes)) {
      const need = needsItsField(operator, change.value) ? 'required' : 'optional';
      const field = scope.findings.path(scope.root, keyReference(change), need);
      if (operator === '$pull') checkFilter(change.value, scope, field, change.key);
      else {
        checkKeys(member(change.value, '$sort'), field, scope);
        checkInserted(member(change.value, '$each') ?? change.value, field, scope.findings, change.key);
      }
    }
  }
}

function checkInserted(document: Json | undefined, shape: Shape, findings: Findings, within?: string): void {
  for (const item of itemsOf(document)) checkInserted(item, shape, findings, within);
  if (!document || isOperator(document)) return;
  for (const entry of membersOf(document)) {
    const field = findings.path(shape, { ...keyReference(entry), within }, 'optional');
    checkInserted(entry.value, field, findings, within ? `${within}.${entry.key}` : entry.key);
  }
}

function follow(envelope: Envelope, findings: Findings): void {
  const { options, field } = envelope;
  const upsert = member(options, 'upsert');
  const creates = envelope.operation.startsWith('insert') || (upsert?.type === 'boolean' && upsert.value);
  const root = findings.collection(referenceTo(envelope.collection), creates ? 'optional' : 'required');
  const scope = bind({ findings, root, variables: new Map(), stage: 'the projection' }, member(options, 'let'));

  checkFilter(envelope.filter, scope);
  followPipeline(envelope.pipeline, scope);
  checkUpdate(envelope.update, scope);
  if (field) findings.path(root, referenceTo(field));
  checkInserted(envelope.document ?? envelope.documents, root, findings);
  project(member(options, 'projection'), scope);
  for (const keys of ['sort', 'hint', 'min', 'max']) checkKeys(member(options, keys), root, scope);
  const index = stringOf(member(options, 'hint'));
  if (index) findings.undecided(index);
  for (const { key } of itemsOf(member(options, 'arrayFilters')).flatMap(membersOf)) findings.undecided(key);
}

/**
 * Follows a statement's collection and field paths through the sample. MongoDB treats a missing path as null and
 * raises no error, so a wrong one gives a wrong answer. What the sample cannot settle is undecided.
 */
export function checkFields(text: string, inventory: Inventory): FieldsCheck {
  let envelope: Envelope;
  try {
    envelope = parseEnvelope(text);
  } catch (error) {
    return { kind: 'not-checked', why: describeError(error).message };
  }
  const findings = new Findings(inventory, envelope.collection.value);
  follow(envelope, findings);
  return findings.check;
}
