import { randomUUID } from 'node:crypto';
import type { SqlDialect } from '#shared/engine.ts';
import { CandorError, describeError } from '#shared/errors.ts';
import type { TableInfo } from '#shared/inventory.ts';
import type { Applied } from '#shared/rpc/tables.ts';
import { type Change, editRefusal } from '#shared/table-edits.ts';
import { ResultArtifact } from '../calls/artifacts/result-artifact.ts';
import type { Target } from '../calls/operation.ts';
import { runStatement } from '../calls/operations/statements.ts';
import type { Core } from '../core.ts';
import { replyCount } from './mongo-browse.ts';
import { changeEnvelope } from './mongo-changes.ts';
import { changeStatement } from './sql-changes.ts';

const opening: Record<SqlDialect, string[]> = {
  // The lock is as likely as not held by another of the person's own tabs, so waiting for ever would not help.
  postgres: ['BEGIN', "SET LOCAL lock_timeout = '5s'"],
  sqlite: ['BEGIN IMMEDIATE'],
  duckdb: ['BEGIN'],
};

export function statementsFor(target: Target, table: TableInfo, changes: Change[]): string[] {
  const refusal = editRefusal(table, target);
  if (refusal) throw new CandorError('forbidden', refusal);
  const { engine } = target.address;
  return changes.map((change) =>
    engine === 'mongodb' ? changeEnvelope(table, change) : changeStatement(table, change, engine),
  );
}

function mismatch(matched: number, noun: string): CandorError {
  return matched === 0
    ? new CandorError('conflict', `The ${noun} was changed or deleted after you read it.`, {
        hint: `Revert this change to see the ${noun} as it is now.`,
      })
    : new CandorError('conflict', `The statement matched ${matched} rows, not one.`, {
        hint: 'The key does not tell these rows apart.',
      });
}

/** Runs the statements on a session of their own. Each must touch exactly one row. */
export async function applyStatements(
  core: Core,
  target: Target,
  statements: string[],
  signal?: AbortSignal,
): Promise<Applied> {
  const { engine } = target.address;
  const transactional = engine !== 'mongodb';
  const sessionId = randomUUID();
  const run = (statement: string, stop?: AbortSignal, artifact?: ResultArtifact) =>
    core.door(runStatement, {
      caller: core.person,
      target,
      input: { statement },
      sessionId,
      confirmed: true,
      signal: stop,
      artifact,
    });
  let done = 0;
  let stage: 'opening' | 'changing' | 'committing' = 'opening';
  try {
    for (const statement of transactional ? opening[engine] : []) await run(statement, signal);
    stage = 'changing';
    for (const statement of statements) {
      signal?.throwIfAborted();
      // With no transaction to undo it, a write that has been sent is left to finish.
      using reply = new ResultArtifact(core.home);
      const { affected = 0 } = await run(statement, transactional ? signal : undefined, reply);
      const matched = transactional ? affected : (replyCount(reply, 'matchedCount') ?? affected);
      if (matched !== 1) throw mismatch(matched, transactional ? 'row' : 'document');
      done++;
    }
    stage = 'committing';
    if (transactional) await run('COMMIT');
    return { applied: done };
  } catch (thrown) {
    const error = describeError(thrown);
    if (error.code === 'password_required') throw thrown;
    // Closing the session rolls back too, but this puts it in the audit trail.
    if (core.pool.transaction(sessionId) !== 'idle') await run('ROLLBACK').catch(() => {});
    const applied = transactional ? 0 : done;
    const uncertain =
      (error.sessionLost || error.code === 'audit_unavailable') &&
      stage === (transactional ? 'committing' : 'changing');
    const outcome = uncertain
      ? 'Candor could not learn whether it was saved. Refresh to see.'
      : applied === 0
        ? 'Nothing was changed.'
        : `The ${applied === 1 ? 'change before it was' : `${applied} changes before it were`} applied.`;
    const place = stage === 'changing' && statements.length > 1 ? `Change ${done + 1} of ${statements.length}: ` : '';
    const failed = stage === 'changing' ? done : undefined;
    return {
      applied,
      failed,
      error: { code: error.code, message: place + error.message, hint: `${outcome} ${error.hint ?? ''}`.trim() },
    };
  } finally {
    await core.pool.closeSession(sessionId);
  }
}
