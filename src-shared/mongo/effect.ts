import type { Classification } from '../verdict.ts';
import { defaultFindLimit, isOperationName, isShellSyntax, shellSyntaxMessage } from './envelope.ts';
import { itemsOf, type Json, member, membersOf, parseJson, stringOf } from './json.ts';

function tryParse(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

const stagesOf = (root: Json | undefined) =>
  itemsOf(member(root, 'pipeline')).flatMap((stage) => membersOf(stage).map(({ key }) => key));

function describeMatch(root: Json | undefined, operation: string): string {
  const collection = stringOf(member(root, 'collection')) ?? 'the collection';
  if (operation.endsWith('One')) return `one document in ${collection}`;
  return `every ${membersOf(member(root, 'filter')).length > 0 ? 'matching ' : ''}document in ${collection}`;
}

/** Reads only `operation` and the top-level stages, so a statement that is otherwise malformed is still gated. */
export function classifyEnvelope(text: string): Classification {
  if (isShellSyntax(text)) return { effect: 'unknown', confirm: shellSyntaxMessage };
  const root = tryParse(text);
  const operation = stringOf(member(root, 'operation'));
  if (operation === undefined) {
    const confirm = 'This is not a JSON document with a string "operation", so Candor cannot tell what it does.';
    return { effect: 'unknown', confirm };
  }
  if (!isOperationName(operation)) return { effect: 'unknown' };
  if (operation.startsWith('insert')) return { effect: 'writes' };
  if (operation.startsWith('update') || operation.startsWith('delete')) {
    const verb = operation.startsWith('update') ? 'changes' : 'deletes';
    return { effect: 'destructive', confirm: `${operation} ${verb} ${describeMatch(root, operation)}.` };
  }
  const stages = stagesOf(root);
  if (stages.includes('$out')) return { effect: 'destructive', confirm: '$out replaces a whole collection.' };
  if (stages.includes('$merge')) return { effect: 'destructive', confirm: '$merge can overwrite documents.' };
  return { effect: 'reads' };
}

/** There is no DDL: any write can create a collection or change the sampled fields. */
export function changesCollections(text: string): boolean {
  const { effect } = classifyEnvelope(text);
  return effect === 'writes' || effect === 'destructive';
}

const boundingStages = new Set(['$limit', '$count', '$sample', '$out', '$merge']);

/** What a reader should know about the size of the result. */
export function envelopeNotes(text: string): string[] {
  const root = tryParse(text);
  const operation = stringOf(member(root, 'operation'));
  if (operation === 'aggregate' && !stagesOf(root).some((stage) => boundingStages.has(stage))) {
    return ['This aggregate has no $limit stage, so nothing caps its result.'];
  }
  if (operation === 'find' && !member(member(root, 'options'), 'limit')) {
    return [`This find has no options.limit, so it stops at ${defaultFindLimit} documents.`];
  }
  return [];
}
