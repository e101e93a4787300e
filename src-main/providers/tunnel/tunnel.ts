import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import ssh2, { type Client, type ServerHostKeyAlgorithm } from 'ssh2';
import type { SshAddress } from '#shared/connection.ts';
import { CandorError, describeError } from '#shared/errors.ts';
import { untilAborted } from '../../util/until-aborted.ts';
import { HostKeys } from './host-keys.ts';
import { type Hop, routeTo } from './route.ts';
import { signIn } from './sign-in.ts';

/** As the last SSH server sees it. */
export type Destination = { host: string; port: number } | { path: string };

const keyAlgorithms = [
  'ssh-ed25519',
  'ecdsa-sha2-nistp256',
  'ecdsa-sha2-nistp384',
  'ecdsa-sha2-nistp521',
  'rsa-sha2-512',
  'rsa-sha2-256',
] as const;

function preferring(types: string[]): ServerHostKeyAlgorithm[] {
  const known = (algorithm: string) => Number(types.includes(algorithm.replace(/^rsa-.*/, 'ssh-rsa')));
  return keyAlgorithms.toSorted((a, b) => known(b) - known(a));
}

function forward(client: Client, to: Destination): Promise<Duplex> {
  return new Promise((resolve, reject) => {
    const done = (error: Error | undefined, channel: Duplex) => {
      if (!error) return resolve(channel);
      const place = 'path' in to ? to.path : `${to.host}:${to.port}`;
      const hint = 'The host and port are those that the SSH server sees, and it must allow forwarding.';
      reject(new CandorError('unavailable', `The SSH server cannot reach ${place}: ${error.message}`, { hint }));
    };
    if ('path' in to) client.openssh_forwardOutStreamLocal(to.path, done);
    else client.forwardOut('127.0.0.1', 0, to.host, to.port, done);
  });
}

/** A loopback port whose connections come out at `destination`. A lost SSH connection is made again when next needed. */
export class Tunnel {
  /** Why the last connection did not get through. The driver itself sees only a closed socket. */
  failure: CandorError | undefined;
  readonly #ssh: SshAddress;
  readonly #secret: string | undefined;
  readonly #destination: Destination;
  readonly #server = createServer({ noDelay: true }, (socket) => void this.#carry(socket));
  readonly #listening = once(this.#server.listen(0, '127.0.0.1').unref(), 'listening');
  /** Everything to destroy on closing. */
  readonly #open = new Set<Client | Socket>();
  #client: Promise<Client> | undefined;

  constructor(ssh: SshAddress, secret: string | undefined, destination: Destination) {
    this.#ssh = ssh;
    this.#secret = secret;
    this.#destination = destination;
  }

  /** Signs in, and gives the local port. */
  async open(signal: AbortSignal): Promise<number> {
    await untilAborted(Promise.all([this.#listening, this.#connected()]), signal);
    return (this.#server.address() as AddressInfo).port;
  }

  close(): void {
    this.#server.close();
    for (const held of this.#open) held.destroy();
  }

  #hold(held: Client | Socket): void {
    this.#open.add(held);
    held.once('close', () => this.#open.delete(held));
  }

  #connected(): Promise<Client> {
    if (this.#client) return this.#client;
    const client = (this.#client = this.#connect());
    const forget = () => {
      if (this.#client === client) this.#client = undefined;
    };
    client.then((ready) => ready.once('close', forget), forget);
    return client;
  }

  async #connect(): Promise<Client> {
    const hops = routeTo(this.#ssh);
    let client: Client | undefined;
    for (const hop of hops) {
      const previous = client;
      try {
        client = await this.#enter(hop, hop === hops.at(-1), previous && (await forward(previous, hop)));
      } catch (error) {
        previous?.destroy();
        throw error;
      }
      client.once('close', () => previous?.destroy());
    }
    return client as Client;
  }

  #enter(hop: Hop, isLast: boolean, sock: Duplex | undefined): Promise<Client> {
    const { host, port, user } = hop;
    const keys = new HostKeys(hop, this.#ssh.hostKey);
    const { methods, refusal } = signIn(hop, isLast, this.#ssh, this.#secret);
    if (methods.length === 0) throw refusal;
    const client = new ssh2.Client();
    this.#hold(client);
    return new Promise((resolve, reject) => {
      const unreachable = (why: string) =>
        new CandorError('unavailable', `Cannot connect to the SSH host ${host}:${port}: ${why}`, {
          hint: 'Check the SSH host and port.',
        });
      client.once('ready', () => resolve(client.setNoDelay(true)));
      client.once('close', () => reject(unreachable('it closed the connection')));
      client.on('error', (error) => {
        // When the agent cannot be reached, the next method is tried.
        if (error.level === 'agent') return;
        reject(error.level === 'client-authentication' ? refusal : unreachable(error.message));
        client.destroy();
      });
      client.connect({
        host,
        port,
        sock,
        username: user,
        authHandler: methods,
        algorithms: { serverHostKey: preferring(keys.types) },
        hostVerifier(key: Buffer) {
          const objection = keys.objection(key);
          if (objection) reject(objection);
          return !objection;
        },
        readyTimeout: 15_000,
        keepaliveInterval: 15_000,
      });
    });
  }

  async #carry(socket: Socket): Promise<void> {
    this.#hold(socket.on('error', () => {}));
    try {
      const channel = await forward(await this.#connected(), this.#destination);
      this.failure = undefined;
      channel.on('error', () => socket.destroy()).on('close', () => socket.destroySoon());
      if (socket.destroyed) channel.end();
      else
        socket
          .on('close', () => channel.destroy())
          .pipe(channel)
          .pipe(socket);
    } catch (error) {
      this.failure = CandorError.from(describeError(error));
      socket.destroy();
    }
  }
}
