import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { type Address, type Connection, connectionSchema, type Secrets, secretsSchema } from '../connection.ts';
import type { Inventory } from '../inventory.ts';

const byId = z.strictObject({ connectionId: z.string() });
/** A secret that is left out keeps its stored value. */
const draft = z.strictObject({ connection: connectionSchema, secrets: secretsSchema });

export const connections = {
  list: oc.output(type<Connection[]>()),
  /** Reads a pasted URL, connection string or path into the form's fields. The secrets are the pasted ones. */
  parse: oc
    .input(z.strictObject({ text: z.string() }))
    .output(type<{ name: string; address: Address; secrets: Secrets }>()),
  test: oc.input(draft).output(type<{ serverVersion: string; elapsedMs: number }>()),
  save: oc.input(draft).output(type<Connection>()),
  /** The saved connection for a file, a URL or `sample`, added if it is new. */
  open: oc.input(z.strictObject({ target: z.string() })).output(type<Connection>()),
  /** Answers `password_required`. Without a keychain the secrets last until Candor quits. */
  unlock: oc.input(byId.extend({ secrets: secretsSchema })).output(type<void>()),
  /** Closes every session, which also releases a database file. */
  disconnect: oc.input(byId).output(type<void>()),
  remove: oc.input(byId).output(type<void>()),
  schema: oc.input(byId).output(type<Inventory>()),
  databases: oc.input(byId).output(type<string[]>()),
  /** The saved connection to another database of the same server, added with the same secrets if it is new. */
  switchDatabase: oc.input(byId.extend({ database: z.string().min(1) })).output(type<Connection>()),
};
