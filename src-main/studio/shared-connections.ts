import type { Address } from '#shared/connection.ts';
import type { SharingState } from '#shared/rpc/sharing.ts';
import type { Caller } from '../calls/operation.ts';
import type { Core } from '../core.ts';
import { embeddedHistory } from '../gateway/embedded-history.ts';
import { Gateway } from '../gateway/gateway.ts';
import { serveOverHttp } from '../gateway/http.ts';
import { digestOf, newToken } from '../gateway/identity.ts';
import type { Policy } from '../gateway/policy.ts';
import { sameAddress } from '../targets.ts';
import type { Studio } from './context.ts';

interface Share {
  connectionId: string;
  /** What was shared. A connection that is edited to point elsewhere is shared no longer. */
  address: Address;
  digest: string;
}

/** A gateway on loopback in which each shared connection is a group of its own, with one token. */
export class SharedConnections implements AsyncDisposable {
  readonly #store: Core['store'];
  readonly #gateway: Gateway;
  #server?: Awaited<ReturnType<typeof serveOverHttp>>;
  #queue: Promise<unknown> = Promise.resolve();

  constructor({ core: { store, door, audit } }: Studio) {
    this.#store = store;
    const limits = { calls_per_identity: 16, calls: 64 };
    this.#gateway = new Gateway({
      door,
      audit,
      history: embeddedHistory(store),
      policy: (caller) => this.#policy(caller),
      limits,
    });
  }

  #shares(): Share[] {
    return ((this.#store.settings.get('sharing') ?? []) as Share[]).filter(({ connectionId, address }) => {
      const connection = this.#store.connections.find(connectionId);
      return connection && sameAddress(connection.address, address);
    });
  }

  #authenticate(token: string): Caller | undefined {
    const digest = digestOf(token);
    const id = this.#shares().find((share) => share.digest === digest)?.connectionId;
    return id === undefined ? undefined : { mode: 'gateway', subject: `shared:${id}`, groups: [digest.slice(0, 12)] };
  }

  /** Asked at each call, so that a request which was still arriving when its token was revoked gets nothing. */
  #policy({ groups: [group = ''] = [] }: Caller): Policy {
    const share = this.#shares().find(({ digest }) => digest.startsWith(group));
    if (!share) return { servers: [], grants: [] };
    const target = this.#store.connections.target(share.connectionId);
    const { address } = target;
    const kind = address.engine === 'mongodb' ? 'mongo' : address.engine;
    return {
      servers: [
        { name: target.name, kind, databases: [{ name: 'path' in address ? 'main' : address.database, target }] },
      ],
      grants: (['query_read', 'history_read'] as const).map((action) => ({
        group,
        server: '*',
        database: '*',
        action,
      })),
    };
  }

  /** The port is kept between starts while it is free, so that clients need no new address. */
  async #listen() {
    const listen = (port: number) =>
      serveOverHttp({
        gateway: this.#gateway,
        authenticate: (token) => this.#authenticate(token),
        host: '127.0.0.1',
        port,
        graceMs: 0,
      });
    const server = await listen(Number(this.#store.settings.get('sharing.port') ?? 0)).catch(() => listen(0));
    this.#store.settings.set('sharing.port', server.port);
    return server;
  }

  async #close(): Promise<void> {
    await this.#server?.[Symbol.asyncDispose]();
    this.#server = undefined;
  }

  /** Changes the shares, one change at a time, and listens only while there are any. */
  #change(edit: (shares: Share[]) => Share[]): Promise<SharingState> {
    const result = this.#queue.then(async () => {
      const shares = edit(this.#shares());
      if (shares.length > 0) this.#server ??= await this.#listen();
      this.#store.settings.set('sharing', shares.length > 0 ? shares : undefined);
      await this.#gateway.stop(
        'token revoked before completion',
        (caller) => this.#policy(caller).servers.length === 0,
      );
      if (shares.length === 0) await this.#close();
      return { connectionIds: shares.map(({ connectionId }) => connectionId), url: this.#server?.url };
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  resume(): Promise<SharingState> {
    return this.#change((shares) => shares);
  }

  async share(connectionId: string): Promise<SharingState & { token: string }> {
    const token = newToken();
    const share = {
      connectionId,
      address: this.#store.connections.target(connectionId).address,
      digest: digestOf(token),
    };
    const state = await this.#change((shares) => [...shares.filter((old) => old.connectionId !== connectionId), share]);
    return { ...state, token };
  }

  stop(connectionId: string): Promise<SharingState> {
    return this.#change((shares) => shares.filter((share) => share.connectionId !== connectionId));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#queue;
    await this.#close();
  }
}
