import { execFileSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/**
 * @param {string} name
 * @returns {string | undefined} the program's full path
 */
export function findOnPath(name) {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, file)).find((path) => existsSync(path));
}

/**
 * Runs a micromamba or conda command against conda-forge, and gives what it printed.
 * @param {string} command
 * @param {string[]} args
 */
export function conda(command, args) {
  const program = findOnPath('micromamba') ?? findOnPath('conda') ?? process.env.MAMBA_EXE ?? process.env.CONDA_EXE;
  if (!program) throw new Error('With micromamba or conda on the PATH, Candor fetches it from conda-forge by itself.');
  return execFileSync(program, [command, '--override-channels', '--channel', 'conda-forge', ...args], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
}

/**
 * Installs one conda-forge package into `prefix`, unless an earlier call did. An interrupted install starts again.
 * @param {string} prefix
 * @param {string} spec
 */
export async function condaInstall(prefix, spec) {
  const marker = join(prefix, '.installed');
  if (existsSync(marker)) return;
  const { withLock } = await import('./lock.js');
  await withLock(prefix, () => {
    if (existsSync(marker)) return;
    rmSync(prefix, { recursive: true, force: true });
    conda('create', ['--yes', '--quiet', '--prefix', prefix, spec]);
    writeFileSync(marker, spec);
    console.error(`Installed ${spec} from conda-forge in ${prefix}`);
  });
}
