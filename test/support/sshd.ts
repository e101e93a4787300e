import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { cachePath } from '../../bin/lib/cache.js';
import { freePort, locate, scratchDir, startDaemon } from './servers.ts';

export const sshUser = userInfo().username;

export async function openSsh(program: string) {
  const installed = `/usr/sbin/${program}`;
  if (existsSync(installed)) return installed;
  return locate(program, 'openssh', cachePath('openssh'));
}

export async function createKey(path = join(scratchDir(), 'key'), { type = 'ed25519', passphrase = '' } = {}) {
  const keygen = await openSsh('ssh-keygen');
  execFileSync(keygen, ['-q', '-t', type, '-a', '1', '-N', passphrase, '-C', '', '-f', path]);
  const fingerprint = execFileSync(keygen, ['-lf', `${path}.pub`], { encoding: 'utf8' }).split(' ')[1];
  return { path, fingerprint, publicKey: readFileSync(`${path}.pub`, 'utf8').trim() };
}

/** A home folder whose .ssh holds these files. */
export function sshHome(files: Record<string, string> = {}) {
  const home = scratchDir();
  mkdirSync(join(home, '.ssh'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(home, '.ssh', name), text);
  return home;
}

/** sshd takes passwords only from the system's accounts, so it gets a view of them that is its own. This needs root. */
function withPassword(password: string, folder: string): string[] {
  const hash = execFileSync('openssl', ['passwd', '-6', password], { encoding: 'utf8' }).trim();
  const shadow = join(folder, 'shadow');
  writeFileSync(shadow, `${sshUser}:${hash}:::::::\n`);
  return ['unshare', '--mount', 'sh', '-c', 'mount --bind "$0" /etc/shadow && exec "$@"', shadow];
}

/** A real OpenSSH server on loopback, with two host keys, that forwards ports for the holders of `keys` and gives no shell. */
export async function startSshd(keys: { publicKey: string }[], { password = '' } = {}) {
  const folder = scratchDir();
  const hostKeys = [await createKey(join(folder, 'a')), await createKey(join(folder, 'b'), { type: 'ecdsa' })];
  writeFileSync(join(folder, 'authorized'), keys.map(({ publicKey }) => `${publicKey}\n`).join(''));
  // Under root, Debian's sshd needs the empty folder that its service would make.
  if (process.platform === 'linux' && process.getuid?.() === 0) mkdirSync('/run/sshd', { recursive: true });

  const port = await freePort();
  const settings = [
    `ListenAddress=127.0.0.1:${port}`,
    `AuthorizedKeysFile=${join(folder, 'authorized')}`,
    ...hostKeys.map(({ path }) => `HostKey=${path}`),
    ...['PidFile=none', 'StrictModes=no', 'PermitRootLogin=yes', 'KbdInteractiveAuthentication=no'],
    `PasswordAuthentication=${password ? 'yes' : 'no'}`,
    'PermitOpen=127.0.0.1:* localhost:*',
    'MaxSessions=0',
  ];
  const args = ['-D', '-e', '-f', '/dev/null', ...settings.flatMap((setting) => ['-o', setting])];
  const options = { cwd: folder, isReady: (output: string) => output.includes('Server listening') };
  const [program, ...rest] = [...(password ? withPassword(password, folder) : []), await openSsh('sshd'), ...args];
  const daemon = await startDaemon(program, rest, options);
  return { ...daemon, port, hostKeys, name: `[127.0.0.1]:${port}` };
}
