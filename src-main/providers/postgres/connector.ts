import { addAbortListener } from 'node:events';
import { Socket } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import { Client } from 'pg';
import type { AddressOf, Secrets } from '#shared/connection.ts';
import { CandorError, describeError } from '#shared/errors.ts';
import type { Tunnel } from '../tunnel/tunnel.ts';
import { requestCancel } from './cancel.ts';
import { cancelled, sqlState } from './errors.ts';
import { command } from './queries.ts';
import { tlsOptions } from './tls.ts';
import { Wire } from './wire.ts';

/** Whether each attempt is encrypted, in libpq's order. */
const attempts = {
  disable: [false],
  allow: [false, true],
  prefer: [true, false],
  require: [true],
  'verify-ca': [true],
  'verify-full': [true],
};

/** Ignoring one of these would connect with less protection than was asked for. */
const unsupportedOptions = /^(sslcrl|sslcrldir|require_auth|requirepeer)=|^gssencmode=require$/;
const noTls = 'The server does not support SSL connections';
const defaultTimeoutSeconds = 15;

const socketPath = (folder: string, port: number) => `${folder}/.s.PGSQL.${port}`;

/** What `pg` keeps on a connected client and leaves out of its types. */
interface Handshake {
  processID: number;
  secretKey: number;
}

/** Opens connections to one database. `pg` negotiates TLS and authenticates, and a `Wire` takes the socket from there. */
export class Connector {
  readonly #address: AddressOf<'postgres'>;
  readonly #secrets: Secrets;
  readonly #wires = new Set<Wire>();
  readonly #closing = new AbortController();
  #tunnel: Tunnel | undefined;

  constructor(address: AddressOf<'postgres'>, secrets: Secrets) {
    this.#address = address;
    this.#secrets = secrets;
  }

  async open(outer: AbortSignal): Promise<Wire> {
    const signal = AbortSignal.any([outer, this.#closing.signal]);
    const wire = await this.#negotiate(signal);
    this.#wires.add(wire);
    void wire.ended.then(() => this.#wires.delete(wire));
    // With this, the server stops a statement whose client has gone. Servers before 14, and on Windows, refuse it.
    await command(wire, 'SET client_connection_check_interval = 1000', signal).catch(() => {});
    if (!signal.aborted) return wire;
    await wire.close();
    throw cancelled(signal);
  }

  async close(): Promise<void> {
    this.#closing.abort(new CandorError('unavailable', 'The connection was closed.'));
    await Promise.all([...this.#wires].map((wire) => wire.close()));
    this.#tunnel?.close();
  }

  async #endpoint(signal: AbortSignal): Promise<{ host: string; port: number }> {
    const { host, port, ssh } = this.#address;
    if (!ssh) return { host, port };
    const { Tunnel } = await import('../tunnel/tunnel.ts');
    if (signal.aborted) throw cancelled(signal);
    this.#tunnel ??= new Tunnel(
      ssh,
      this.#secrets.sshSecret,
      host.startsWith('/') ? { path: socketPath(host, port) } : { host, port },
    );
    return { host: '127.0.0.1', port: await this.#tunnel.open(signal) };
  }

  async #negotiate(signal: AbortSignal): Promise<Wire> {
    const { host, sslMode, options = {} } = this.#address;
    const refused = Object.entries(options).find((option) => unsupportedOptions.test(option.join('=')));
    if (refused) throw new CandorError('configuration', `Candor cannot honour the connection option ${refused[0]}.`);

    const endpoint = await this.#endpoint(signal);
    let failure: unknown;
    for (const encrypted of host.startsWith('/') ? [false] : attempts[sslMode]) {
      if (signal.aborted) break;
      try {
        return await this.#handshake(endpoint, encrypted && tlsOptions(this.#address, this.#secrets), signal);
      } catch (error) {
        if (!failure || describeError(error).message !== noTls) failure = error;
        if (!otherTransportMayWork(error)) break;
      }
    }
    throw signal.aborted ? cancelled(signal) : (this.#tunnel?.failure ?? this.#explain(failure));
  }

  async #handshake(to: { host: string; port: number }, tls: ConnectionOptions | false, signal: AbortSignal) {
    const { user, database, options = {} } = this.#address;
    const socket = new Socket();
    const searchPath = options.search_path && `-c search_path=${options.search_path.replaceAll(/[\\\s]/g, '\\$&')}`;
    const client = new Client({
      ...to,
      user,
      database,
      ssl: tls,
      stream: () => socket,
      password: () => this.#password(),
      application_name: options.application_name ?? 'Candor',
      options: [options.options, searchPath].filter(Boolean).join(' '),
      enableChannelBinding: Boolean(tls) && options.channel_binding !== 'disable',
      connectionTimeoutMillis: 1000 * (Number(options.connect_timeout) || defaultTimeoutSeconds),
      keepAlive: true,
      keepAliveInitialDelayMillis: 30_000,
    });
    const settings = new Map<string, string>();
    client.connection.on('parameterStatus', (status) => settings.set(status.parameterName, status.parameterValue));
    client.on('error', () => {});
    if (options.channel_binding === 'require') requireChannelBinding(client);

    using _ = addAbortListener(signal, () => socket.destroy());
    await client.connect().catch((error: unknown) => {
      socket.destroy();
      throw error;
    });
    if (client.connection.stream.errored) throw client.connection.stream.errored;
    const { processID, secretKey } = client as Client & Handshake;
    const { remoteAddress } = socket;
    const endpoint = remoteAddress ? { host: remoteAddress, port: to.port } : { path: socketPath(to.host, to.port) };
    const backend = { endpoint, tls: tls || undefined, processID, secretKey };
    return new Wire(client.connection.stream, settings, () => requestCancel(backend));
  }

  #password(): string {
    const password = this.#secrets.password || process.env.PGPASSWORD;
    if (password) return password;
    throw new CandorError('password_required', `The server asks for the password of ${this.#address.user}.`, {
      hint: 'Give it in the connection, or in PGPASSWORD.',
    });
  }

  #explain(error: unknown): CandorError {
    if (error instanceof CandorError) return error;
    const { host, port, sslMode } = this.#address;
    const { message } = describeError(error instanceof AggregateError ? error.errors[0] : error);
    const engineCode = sqlState(error);
    if (engineCode)
      return new CandorError(engineCode === '28P01' ? 'password_required' : 'unavailable', message, { engineCode });
    const hint = /certificate|SSL/i.test(message)
      ? `The TLS mode is ${sslMode}. Check that, the root certificate and the host name.`
      : 'Check the host and port, and that the server is running.';
    return new CandorError('unavailable', `Cannot connect to PostgreSQL at ${host}:${port}: ${message}`, { hint });
  }
}

/** True if the server declined TLS, or has no pg_hba.conf line for this transport. A bad certificate is final. */
function otherTransportMayWork(error: unknown): boolean {
  return sqlState(error) === '28000' || describeError(error).message === noTls;
}

/** `pg` only prefers channel binding. This hangs up before any password is sent without it. */
function requireChannelBinding({ connection, ssl }: Client): void {
  let bound = false;
  const refuse = () =>
    connection.stream.destroy(
      new CandorError('unavailable', 'channel_binding=require is set, but the server did not offer it.'),
    );
  connection.on('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) => {
    if (!ssl || !mechanisms.includes('SCRAM-SHA-256-PLUS')) refuse();
  });
  connection.on('authenticationSASLFinal', () => (bound = true));
  connection.on('authenticationCleartextPassword', refuse).on('authenticationMD5Password', refuse);
  connection.on('authenticationOk', () => bound || refuse());
}
