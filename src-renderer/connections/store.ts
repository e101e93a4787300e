import { create } from 'zustand';
import type { Connection } from '#shared/connection.ts';
import { CandorError, type ErrorInfo } from '#shared/errors.ts';
import type { Inventory } from '#shared/inventory.ts';
import { api, errorOf } from '../api.ts';
import { setPreference } from '../app/store.ts';

/** The last inventory stays while a newer one is read. */
export interface SchemaState {
  inventory?: Inventory;
  loading?: boolean;
  error?: ErrorInfo;
  /** The person closed the connection, so nothing opens it again unasked. */
  disconnected?: boolean;
}

interface ConnectionsState {
  connections: Connection[];
  /** The connection that the sidebar and the rail show. It follows the active tab. */
  activeId?: string;
  schemas: Record<string, SchemaState>;
}

export const useConnections = create<ConnectionsState>(() => ({ connections: [], schemas: {} }));

const find = ({ connections }: ConnectionsState, id?: string) => connections.find((connection) => connection.id === id);

export const connectionById = (id?: string) => find(useConnections.getState(), id);
export const activeConnection = () => connectionById(useConnections.getState().activeId);
export const inventoryOf = (id?: string) => useConnections.getState().schemas[id ?? '']?.inventory;

export const useConnection = (id?: string) => useConnections((state) => find(state, id));
export const useActiveConnection = () => useConnections((state) => find(state, state.activeId));
export const useInventory = (id?: string) => useConnections(({ schemas }) => schemas[id ?? '']?.inventory);

export function setActiveConnection(activeId: string): void {
  useConnections.setState({ activeId });
  setPreference('connection', activeId);
}

/** Takes in a connection that the main process has saved. */
export function putConnection(saved: Connection): void {
  useConnections.setState(({ connections }) => ({
    connections: connectionById(saved.id)
      ? connections.map((old) => (old.id === saved.id ? saved : old))
      : [...connections, saved],
  }));
}

const prompts = new Map<string, Promise<boolean>>();

/** Asks for the secret that `error` misses. Calls that need it together share one prompt. False if dismissed. */
export function askPassword(connectionId: string, error: ErrorInfo): Promise<boolean> {
  const prompt =
    prompts.get(connectionId) ??
    import('./password-dialog.tsx')
      .then(({ showPasswordDialog }) => showPasswordDialog(connectionById(connectionId), error))
      .finally(() => prompts.delete(connectionId));
  prompts.set(connectionId, prompt);
  return prompt;
}

/** Calls again each time the person answers `password_required`, which only ever precedes any work. */
export async function withPassword<Value>(connectionId: string, call: () => Promise<Value>): Promise<Value> {
  const before = useConnections.getState().schemas[connectionId];
  try {
    const value = await call();
    // The call has opened the connection, so the sidebar must not go on saying that it is closed.
    const isUnchanged = useConnections.getState().schemas[connectionId] === before;
    if (isUnchanged && (before?.disconnected || before?.error)) void refreshSchema(connectionId);
    return value;
  } catch (thrown) {
    const error = errorOf(thrown);
    if (error.code !== 'password_required' || !(await askPassword(connectionId, error))) throw CandorError.from(error);
    return withPassword(connectionId, call);
  }
}

export function setSchema(id: string, schema: SchemaState): void {
  useConnections.setState(({ schemas }) => ({ schemas: { ...schemas, [id]: schema } }));
}

/** Never rejects: a failure is kept for the sidebar. Of overlapping reads, the last one started wins. */
export async function refreshSchema(id: string): Promise<void> {
  const pending = { inventory: inventoryOf(id), loading: true };
  setSchema(id, pending);
  const outcome = await withPassword(id, () => api.connections.schema({ connectionId: id })).then(
    (inventory) => ({ inventory }),
    (error: unknown) => ({ error: errorOf(error) }),
  );
  if (useConnections.getState().schemas[id] === pending) setSchema(id, outcome);
}
