import type { RowFilter } from '#shared/arrangement.ts';
import type { ResultHandle, StatementRun } from '#shared/statement-run.ts';
import { plural } from '../ui/format.ts';

export const holdsDocuments = ({ columns }: ResultHandle): boolean => columns[0]?.kind === 'document';

export const countRows = (result: ResultHandle, count = result.rowCount): string =>
  plural(count, holdsDocuments(result) ? 'document' : 'row');

/** Whether the statement's result holds every row that it gives. */
export const isComplete = ({ state, completion }: StatementRun): boolean => state === 'done' && !completion?.truncated;

/** A few words on how far a statement has come. A count that is not the whole never stands bare. */
export function describeOutcome(statement: StatementRun): string {
  const { state, result, completion } = statement;
  if (state === 'failed') return 'Failed';
  if (state === 'cancelled') return 'Cancelled';
  if (result && state === 'running') return `${countRows(result)} so far`;
  if (result) return isComplete(statement) ? countRows(result) : `First ${countRows(result)}`;
  if (state === 'running') return 'Running';
  return completion?.affected === undefined ? 'Done' : `${plural(completion.affected, 'row')} affected`;
}

export const isCommit = (text: string): boolean => /^(?:commit|end)\b/i.test(text);

export const operatorNames: Record<RowFilter['operator'], string> = {
  contains: 'contains',
  '=': '=',
  '!=': '≠',
  '<': '<',
  '<=': '≤',
  '>': '>',
  '>=': '≥',
  null: 'is NULL',
  'not-null': 'is not NULL',
};

export const takesValue = (operator: RowFilter['operator']): boolean => operator !== 'null' && operator !== 'not-null';
