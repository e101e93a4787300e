import { MongoClient, MongoError, type MongoClientOptions } from 'mongodb';
import type { AddressOf, Secrets } from '#shared/connection.ts';
import { CandorError, describeError } from '#shared/errors.ts';
import { untilAborted } from '../../util/until-aborted.ts';
import { toCandorError, unreachable } from './errors.ts';

type MongoAddress = AddressOf<'mongodb'>;

const defaults = {
  appName: 'Candor',
  connectTimeoutMS: '10000',
  // Long enough for a replica set to elect a primary.
  serverSelectionTimeoutMS: '15000',
  maxIdleTimeMS: '60000',
  // With no ceiling, a kill never waits behind the operations that it is meant to stop.
  maxPoolSize: '0',
};

const optionOf = ({ options = {} }: MongoAddress, name: string) =>
  Object.entries(options).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];

function urlOf(address: MongoAddress): string {
  // The driver reports an unknown option by its position, so the person's own come first.
  const options = [
    ...Object.entries(address.options ?? {}),
    ...Object.entries(defaults).filter(([name]) => optionOf(address, name) === undefined),
  ];
  const query = options.map((option) => option.map(encodeURIComponent).join('=')).join('&');
  return `mongodb${address.srv ? '+srv' : ''}://${address.hosts.join()}/${encodeURIComponent(address.database)}?${query}`;
}

function credentials(address: MongoAddress, { password, keyPassphrase }: Secrets): MongoClientOptions {
  const { user } = address;
  if (user && !password && /^(?:SCRAM|PLAIN|DEFAULT)/i.test(optionOf(address, 'authMechanism') ?? 'DEFAULT')) {
    throw new CandorError('password_required', `MongoDB needs the password of ${user}.`);
  }
  return {
    ...(user && { auth: { username: user, password } }),
    ...(keyPassphrase && { tlsCertificateKeyFilePassword: keyPassphrase }),
  };
}

/** The driver would go on trying for its whole selection timeout after every host has said no. */
function everyHostRefuses(client: MongoClient): Promise<never> {
  const failed = new Set<string>();
  let known = Infinity;
  return new Promise((_, reject) => {
    client.on('topologyDescriptionChanged', ({ newDescription }) => (known = newDescription.servers.size));
    client.on('serverHeartbeatFailed', ({ connectionId, failure }) => {
      if (failed.add(connectionId).size >= known) reject(unreachable(failure));
    });
  });
}

export async function connect(address: MongoAddress, secrets: Secrets, signal: AbortSignal): Promise<MongoClient> {
  let client: MongoClient | undefined;
  const ssh = address.ssh && (await import('./through-ssh.ts')).tunnelTo(address, address.ssh, secrets.sshSecret);
  try {
    const hosts = ssh ? [`127.0.0.1:${await ssh.tunnel.open(signal)}`] : address.hosts;
    client = new MongoClient(urlOf({ ...address, hosts }), { ...credentials(address, secrets), ...ssh?.clientOptions });
    client.on('topologyClosed', () => ssh?.tunnel.close());
    return await untilAborted(Promise.race([everyHostRefuses(client), client.connect()]), signal);
  } catch (error) {
    await client?.close();
    ssh?.tunnel.close();
    if (ssh?.tunnel.failure) throw ssh.tunnel.failure;
    if (error instanceof CandorError || (client && error instanceof MongoError)) throw toCandorError(error);
    const code = address.srv && client ? 'unavailable' : 'configuration';
    throw new CandorError(code, `This MongoDB connection cannot be opened: ${describeError(error).message}`);
  }
}
