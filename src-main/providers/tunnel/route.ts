import { existsSync, globSync, readFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { resolve } from 'node:path';
import SSHConfig from 'ssh-config';
import type { SshAddress } from '#shared/connection.ts';
import { CandorError, describeError } from '#shared/errors.ts';
import { expandHome } from '../../util/expand-home.ts';

/** One SSH server on the way to a database. */
export interface Hop {
  host: string;
  port: number;
  user: string;
  keyFiles: string[];
  agent: string | undefined;
  /** The name that known_hosts files list it under. */
  keyName: string;
  knownHostsFiles: string[];
}

type Given = Pick<SshAddress, 'host' | 'port' | 'user'>;

const defaultKeys = ['~/.ssh/id_ed25519', '~/.ssh/id_ecdsa', '~/.ssh/id_rsa'];
const maxDepth = 8;

/** `ssh-config` does not follow Include. */
function readConfig(path: string, depth = 0): string {
  if (depth > maxDepth || !existsSync(path)) return '';
  let section = 'Host *';
  return readFileSync(path, 'utf8').replaceAll(
    /^[ \t]*(host|match|include)[ \t=]+(.*)$/gim,
    (line, word: string, rest: string) => {
      if (word.toLowerCase() !== 'include') return (section = line);
      const patterns = (rest.match(/"[^"]*"|\S+/g) ?? []).map((pattern) => expandHome(pattern.replaceAll('"', '')));
      const files = patterns.flatMap((pattern) => globSync(resolve(expandHome('~/.ssh'), pattern)).sort());
      return files.map((file) => `${readConfig(file, depth + 1)}\n${section}`).join('\n');
    },
  );
}

/** `[user@]host[:port]`, as in ProxyJump. */
function parseDestination(text: string): Given {
  const [, user, host = text, port] = /^(?:ssh:\/\/)?(?:(.+)@)?(\[.+]|[^:]+)(?::(\d+))?$/.exec(text.trim()) ?? [];
  return { user, host: host.replace(/^\[(.+)]$/, '$1'), port: port ? Number(port) : undefined };
}

function hopsTo(given: Given, config: SSHConfig, depth: number, follow = true): Hop[] {
  if (depth > maxDepth)
    throw new CandorError('configuration', `The ProxyJump settings for ${given.host} go round in a circle.`);
  const settings = config.compute(given.host, { ignoreCase: true, matchExec: false });
  const all = (name: string) => (settings[name] === undefined ? undefined : [settings[name]].flat());
  const one = (name: string) => all(name)?.join('');

  const host = one('hostname')?.replaceAll('%h', given.host) ?? given.host;
  const port = given.port ?? Number(one('port') ?? 22);
  const user = given.user || (one('user') ?? userInfo().username);
  const tokens: Record<string, string> = { h: host, n: given.host, p: String(port), r: user, d: '~', '%': '%' };
  const path = (text: string) =>
    expandHome(text.replaceAll(/%(.)/g, (whole, letter: string) => tokens[letter] ?? whole));
  const agent = one('identityagent') ?? 'SSH_AUTH_SOCK';
  const systemAgent = process.platform === 'win32' ? String.raw`\\.\pipe\openssh-ssh-agent` : undefined;
  const hop: Hop = {
    host,
    port,
    user,
    keyFiles: (all('identityfile') ?? defaultKeys).map(path),
    agent:
      agent === 'none'
        ? undefined
        : agent.endsWith('SSH_AUTH_SOCK')
          ? process.env.SSH_AUTH_SOCK || systemAgent
          : path(agent),
    keyName: (one('hostkeyalias') ?? (port === 22 ? host : `[${host}]:${port}`)).toLowerCase(),
    knownHostsFiles: [...(all('userknownhostsfile') ?? ['~/.ssh/known_hosts']), '/etc/ssh/ssh_known_hosts'].map(path),
  };
  if (!follow) return [hop];

  const jumps = one('proxyjump') ?? 'none';
  if (jumps === 'none' && (one('proxycommand') ?? 'none') !== 'none') {
    throw new CandorError(
      'configuration',
      `The SSH configuration reaches ${given.host} with a ProxyCommand, which Candor does not run.`,
      {
        hint: 'Use ProxyJump, or forward a port with "ssh -L" and connect to that.',
      },
    );
  }
  // As in OpenSSH, only the first jump host is reached through jumps of its own.
  const before =
    jumps === 'none'
      ? []
      : jumps.split(',').flatMap((jump, index) => hopsTo(parseDestination(jump), config, depth + 1, index === 0));
  return [...before, hop];
}

/** The servers to pass through, in order, by ~/.ssh/config. What the connection itself says comes first. */
export function routeTo({ host, port, user }: SshAddress): Hop[] {
  const typed = parseDestination(host);
  try {
    const config = SSHConfig.parse(readConfig(expandHome('~/.ssh/config')));
    return hopsTo({ host: typed.host, port: port ?? typed.port, user: user || typed.user }, config, 0);
  } catch (error) {
    if (error instanceof CandorError) throw error;
    throw new CandorError('configuration', `~/.ssh/config cannot be read: ${describeError(error).message}`);
  }
}
