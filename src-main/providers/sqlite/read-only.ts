import type { ColumnRef } from '#shared/connection.ts';
import { CandorError } from '#shared/errors.ts';
import type { Cell, Completion } from '#shared/result.ts';
import { splitSql } from '#shared/sql/split.ts';
import { foldCase, leadingWord, tokenize, unquote } from '#shared/sql/tokens.ts';
import type { Budget } from '../provider.ts';
import { CappedSink } from '../sinks.ts';
import type { WorkerContext } from '../worker-protocol.ts';
import { type Db, openReadOnly } from './database.ts';
import { translateError } from './errors.ts';
import { prepare, type Prepared, sendRows } from './rows.ts';

export interface ReadInput extends Pick<Budget, 'maxRows' | 'maxBytes'> {
  path: string;
  /** Already past the statement guard, which must come first: SQLite applies a PRAGMA as it prepares it. */
  statement: string;
  parameters?: Record<string, Cell>;
  withheld?: ColumnRef[];
}

const refusal = (message: string) =>
  new CandorError('forbidden_sql', message, { hint: 'Only one plain read can run here.' });

/** SQLite takes a string for a table's name too, which the guard leaves alone. */
function namesOptimize(statement: string): boolean {
  if (!/pragma_optimize/i.test(statement)) return false;
  const tokens = tokenize(statement, 'sqlite');
  return tokens.some(
    (token, at) =>
      foldCase(unquote(token)) === 'pragma_optimize' && /^(?:FROM|JOIN|IN|[.,(])$/.test(tokens[at - 1]?.key ?? ''),
  );
}

/** Gives `use` a statement that SQLite itself takes for a read, on a connection that cannot write. */
export async function underProfile<Result>(
  { path, statement: text, parameters, withheld = [] }: ReadInput,
  use: (prepared: Prepared, db: Db, statement: string) => Result | Promise<Result>,
): Promise<Result> {
  const statement = text.slice(0, splitSql(text, 'sqlite')[0]?.end);
  if (namesOptimize(statement)) throw refusal('pragma_optimize can write statistics.');
  try {
    if (withheld.length > 0) (await import('./withheld.ts')).refuseWithheld(path, statement, withheld);
    using db = openReadOnly(path);
    const prepared = prepare(db, statement, parameters);
    // SQLite flags even the query form of `journal_mode` as a write.
    const reads = prepared.readonly || leadingWord(statement, 'sqlite') === 'PRAGMA';
    if (!prepared.reader || !reads) throw refusal('SQLite does not take this statement for a read.');
    return await use(prepared, db, statement);
  } catch (error) {
    throw translateError(error, path, statement);
  }
}

export function read(input: ReadInput, { sink }: WorkerContext): Promise<Completion> {
  return underProfile(input, async (prepared) => {
    const capped = new CappedSink(sink, input);
    await sendRows(prepared, prepared.iterate(), capped, { maxRows: input.maxRows, enough: () => capped.truncated });
    return { command: 'SELECT', truncated: capped.truncated, notices: [] };
  });
}
