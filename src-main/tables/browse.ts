import type { TableInfo } from '#shared/inventory.ts';
import { formatJson } from '#shared/json-text.ts';
import type { TableArrangement } from '#shared/rpc/tables.ts';
import { editRefusal } from '#shared/table-edits.ts';
import { ResultArtifact } from '../calls/artifacts/result-artifact.ts';
import type { Target } from '../calls/operation.ts';
import { statementOperation } from '../calls/operations/statements.ts';
import type { Core } from '../core.ts';
import { countDocuments, findDocuments, replyCount } from './mongo-browse.ts';
import { countRows, selectRows } from './sql-browse.ts';

export interface Browse {
  target: Target;
  table: TableInfo;
  arrangement: TableArrangement;
}

/** The session ends with the statement, so an open table holds no lock. The caller owns the artifact. */
async function read(core: Core, target: Target, statement: string, signal?: AbortSignal): Promise<ResultArtifact> {
  const artifact = new ResultArtifact(core.home);
  try {
    await core.door(statementOperation(target), {
      caller: core.person,
      target,
      input: { statement },
      artifact,
      signal,
    });
    return artifact;
  } catch (error) {
    artifact[Symbol.dispose]();
    throw error;
  }
}

/** Reads one row past the limit, to learn whether there are more. */
export async function readRows(
  core: Core,
  { target, table, arrangement }: Browse,
  limit: number,
  signal?: AbortSignal,
) {
  const { engine } = target.address;
  const withStorage = engine === 'sqlite' && editRefusal(table, target) === undefined;
  const statement =
    engine === 'mongodb'
      ? findDocuments(table, arrangement, limit + 1)
      : selectRows(table, arrangement, engine, { limit: limit + 1, withStorage });
  return { artifact: await read(core, target, statement, signal), hasStorage: withStorage };
}

export async function count(core: Core, { target, table, arrangement }: Browse, signal?: AbortSignal): Promise<number> {
  const { engine } = target.address;
  const statement = engine === 'mongodb' ? countDocuments(table, arrangement) : countRows(table, arrangement, engine);
  using artifact = await read(core, target, statement, signal);
  return replyCount(artifact, 'count') ?? Number(artifact.cell(0, 0));
}

export function queryText({ target, table, arrangement }: Browse): string {
  const { engine } = target.address;
  return engine === 'mongodb' ? formatJson(findDocuments(table, arrangement)) : selectRows(table, arrangement, engine);
}
