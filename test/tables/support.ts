import { randomUUID } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { createDatabase } from '../support/core.ts';
import { testStudio } from '../support/studio.ts';

/** A new database, and what the table view asks of the main process. */
export async function tableStudio(engine, script, settings = {}) {
  const studio = testStudio();
  onTestFinished(() => studio[Symbol.asyncDispose]());
  const { target } = await createDatabase(engine, script);
  const { api } = studio;
  const { secrets, ...connection } = target;
  const { id: connectionId } = await api.connections.save({ connection: { ...connection, ...settings }, secrets });
  const { tables } = await api.connections.schema({ connectionId });
  const on = (name) => ({ connectionId, table: { schema: tables.find((table) => table.name === name).schema, name } });

  /** Rows as the window stages them: each a list of whole fields. */
  async function open(name, { limit = 100, ...arrangement } = {}) {
    const request = { ...on(name), arrangement: { filters: [], ...arrangement } };
    const { result, hasStorage, more } = await api.tables.rows({ ...request, tabId: randomUUID(), limit });
    const range = { top: 0, bottom: result.rowCount - 1, left: 0, right: result.columns.length - 1 };
    const cells = result.rowCount > 0 ? await api.results.read({ resultId: result.id, ...range }) : [];
    const columns = hasStorage ? result.columns.slice(0, -1) : result.columns;
    const rows = cells.map((row) =>
      columns.map(({ name }, at) => ({ name, value: row[at], storage: hasStorage ? row.at(-1)[at] : undefined })),
    );
    return {
      rows,
      more,
      values: rows.map((row) => row.map(({ value }) => value)),
      count: () => api.tables.count(request),
    };
  }

  async function apply(name, ...changes) {
    const statements = await api.tables.statements({ ...on(name), changes });
    return { statements, ...(await api.tables.apply({ ...on(name), changes, statements })) };
  }

  const run = async (text) => (await studio.core.run(studio.on(connectionId).target, text)).rows;
  return { api, on, open, apply, run };
}

export const fields = (values) => Object.entries(values).map(([name, value]) => ({ name, value }));
export const update = (before, values) => ({ before, after: fields(values) });
