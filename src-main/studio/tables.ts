import { CandorError } from '#shared/errors.ts';
import type { TableRef } from '#shared/inventory.ts';
import type { ResultArtifact } from '../calls/artifacts/result-artifact.ts';
import { readDefinition, readSchema } from '../calls/operations/structure.ts';
import { rpc, type Studio } from './context.ts';
import { firstRowsOf } from './script-run.ts';

/** The rows that each table tab has read. The reading before the last stays too, as the window may still show it. */
class TableReadings implements AsyncDisposable {
  readonly #studio: Studio;
  readonly #byTab = new Map<string, DisposableStack[]>();

  constructor(studio: Studio) {
    this.#studio = studio;
  }

  keep(tabId: string, artifact: ResultArtifact): void {
    const reading = new DisposableStack();
    reading.use(this.#studio.runs.lend(reading.use(artifact)));
    const readings = [reading, ...(this.#byTab.get(tabId) ?? [])];
    for (const older of readings.splice(2)) older.dispose();
    this.#byTab.set(tabId, readings);
  }

  release(tabId: string): void {
    for (const reading of this.#byTab.get(tabId) ?? []) reading.dispose();
    this.#byTab.delete(tabId);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const tabId of this.#byTab.keys()) this.release(tabId);
  }
}

/** Keys and types come from the main process's own inventory, never from the window. */
async function find(
  studio: Studio,
  { connectionId, table: ref }: { connectionId: string; table: TableRef },
  signal?: AbortSignal,
) {
  const call = studio.on(connectionId);
  const inventory =
    studio.inventories.get(connectionId) ?? (await studio.core.door(readSchema, { ...call, input: {}, signal }));
  const table = inventory.tables.find(({ schema, name }) => schema === ref.schema && name === ref.name);
  if (table) return { target: call.target, table };
  throw new CandorError('invalid_argument', `There is no table ${ref.name}.`, { hint: 'Refresh the schema.' });
}

const browse = () => import('../tables/browse.ts');
const edit = () => import('../tables/apply.ts');

export const tables = {
  rows: rpc.tables.rows.handler(async ({ input: { tabId, limit, ...input }, context: { studio }, signal }) => {
    const request = { ...input, ...(await find(studio, input, signal)) };
    const { artifact, hasStorage } = await (await browse()).readRows(studio.core, request, limit, signal);
    if (signal?.aborted) artifact[Symbol.dispose]();
    signal?.throwIfAborted();
    studio.service(TableReadings).keep(tabId, artifact);
    const { handle } = artifact;
    const result = { ...handle, rowCount: Math.min(handle.rowCount, limit) };
    return { result, firstRows: firstRowsOf(artifact).slice(0, limit), more: handle.rowCount > limit, hasStorage };
  }),
  release: rpc.tables.release.handler(({ input, context }) =>
    context.studio.service(TableReadings).release(input.tabId),
  ),
  count: rpc.tables.count.handler(async ({ input, context: { studio }, signal }) =>
    (await browse()).count(studio.core, { ...input, ...(await find(studio, input, signal)) }, signal),
  ),
  query: rpc.tables.query.handler(async ({ input, context: { studio }, signal }) =>
    (await browse()).queryText({ ...input, ...(await find(studio, input, signal)) }),
  ),
  definition: rpc.tables.definition.handler(({ input: { connectionId, table }, context: { studio }, signal }) =>
    studio.core.door(readDefinition, { ...studio.on(connectionId), input: { table }, signal }),
  ),
  statements: rpc.tables.statements.handler(async ({ input, context: { studio }, signal }) => {
    const { target, table } = await find(studio, input, signal);
    return (await edit()).statementsFor(target, table, input.changes);
  }),
  apply: rpc.tables.apply.handler(async ({ input, context: { studio }, signal }) => {
    const { applyStatements, statementsFor } = await edit();
    const { target, table } = await find(studio, input, signal);
    const statements = statementsFor(target, table, input.changes);
    if (JSON.stringify(statements) !== JSON.stringify(input.statements)) {
      throw new CandorError('confirmation_required', 'These are no longer the statements that were shown.', {
        hint: 'Review the changes again.',
      });
    }
    await studio.runs.releaseCursors(input.connectionId);
    return applyStatements(studio.core, target, statements, signal);
  }),
};
