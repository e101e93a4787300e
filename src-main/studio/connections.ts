import { randomUUID } from 'node:crypto';
import type { Connection } from '#shared/connection.ts';
import { CandorError } from '#shared/errors.ts';
import { listDatabases, readSchema } from '../calls/operations/structure.ts';
import type { Core } from '../core.ts';
import { parseTarget, resolveTarget, sameAddress } from '../targets.ts';
import { rpc } from './context.ts';

export async function openConnection(core: Core, text: string): Promise<Connection> {
  return core.store.connections.save(await resolveTarget(core, text));
}

export const connections = {
  list: rpc.connections.list.handler(({ context }) => context.studio.core.store.connections.list()),
  parse: rpc.connections.parse.handler(({ input }) => parseTarget(input.text.trim())),
  test: rpc.connections.test.handler(async ({ input, context, signal }) => {
    const { door, person, pool, store } = context.studio.core;
    const target = { ...store.connections.withSecrets(input.connection, input.secrets), id: randomUUID() };
    const began = performance.now();
    try {
      const { serverVersion } = await door(readSchema, { caller: person, target, input: {}, signal });
      return { serverVersion, elapsedMs: performance.now() - began };
    } finally {
      await pool.disconnect(target.id);
    }
  }),
  save: rpc.connections.save.handler(({ input, context }) => {
    const saved = context.studio.core.store.connections;
    return saved.save(saved.withSecrets(input.connection, input.secrets));
  }),
  open: rpc.connections.open.handler(({ input, context }) => openConnection(context.studio.core, input.target)),
  unlock: rpc.connections.unlock.handler(({ input, context: { studio } }) => {
    const saved = studio.core.store.connections;
    saved.save(saved.withSecrets(studio.on(input.connectionId).target, input.secrets));
  }),
  disconnect: rpc.connections.disconnect.handler(({ input, context }) =>
    context.studio.core.pool.disconnect(input.connectionId),
  ),
  remove: rpc.connections.remove.handler(({ input: { connectionId }, context: { studio } }) => {
    studio.core.store.connections.remove(connectionId);
    studio.core.store.runs.removeAllOf(connectionId);
    studio.inventories.delete(connectionId);
    return studio.core.pool.disconnect(connectionId);
  }),
  schema: rpc.connections.schema.handler(async ({ input: { connectionId }, context: { studio }, signal }) => {
    studio.inventories.delete(connectionId);
    const inventory = await studio.core.door(readSchema, { ...studio.on(connectionId), input: {}, signal });
    studio.inventories.set(connectionId, inventory);
    return inventory;
  }),
  databases: rpc.connections.databases.handler(({ input, context: { studio }, signal }) =>
    studio.core.door(listDatabases, { ...studio.on(input.connectionId), input: {}, signal }),
  ),
  switchDatabase: rpc.connections.switchDatabase.handler(
    ({ input: { connectionId, database }, context: { studio } }) => {
      const saved = studio.core.store.connections;
      const { target } = studio.on(connectionId);
      if ('path' in target.address) throw new CandorError('unsupported', 'A file holds one database.');
      const address = { ...target.address, database };
      // MongoDB looks for the user in the default database unless told where, and that must not move.
      if (address.engine === 'mongodb' && address.user && !address.srv) {
        address.options = { authSource: target.address.database, ...address.options };
      }
      if (database === target.address.database) return saved.save(target);
      const name = `${target.name.replace(/ · [^·]*$/, '')} · ${database}`;
      const known = saved.list().find((connection) => sameAddress(connection.address, address));
      return known ?? saved.save({ ...target, id: randomUUID(), name, address });
    },
  ),
};
