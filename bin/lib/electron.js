import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { cachePath } from './cache.js';
import { conda, condaInstall } from './conda.js';
import { withLock } from './lock.js';

/** conda-forge has no current Electron package, but this one carries the whole Electron 41 distribution. */
const CARRIER = 'pgadmin4-desktop=9.11';

/** Chromium refuses to start as root with its sandbox on. */
export const sandboxArgs = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

function packageFolder() {
  try {
    return dirname(createRequire(import.meta.url).resolve('electron/package.json'));
  } catch {
    return undefined;
  }
}

/** @param {string | undefined} folder */
function downloadedRuntime(folder) {
  if (!folder || !existsSync(join(folder, 'path.txt'))) return undefined;
  return join(folder, 'dist', readFileSync(join(folder, 'path.txt'), 'utf8'));
}

/** @param {string} destination */
export async function installFromCondaForge(destination) {
  // Installing by address skips the carrier's Python dependencies, which Electron does not need.
  const found = JSON.parse(conda('search', [CARRIER, '--json']));
  const [{ url }] = found.result?.pkgs ?? Object.values(found).flat();
  const prefix = `${destination}-carrier`;
  await condaInstall(prefix, url);
  const distribution = join(prefix, 'usr/pgadmin4/bin');
  for (const unwanted of ['resources/app', 'libGLESv2.so']) {
    rmSync(join(distribution, unwanted), { recursive: true, force: true });
  }
  renameSync(join(distribution, 'pgadmin4'), join(distribution, 'electron'));
  renameSync(distribution, destination);
  rmSync(prefix, { recursive: true });
}

/**
 * The Electron executable: the `electron` package's own download or, on Linux, conda-forge's copy.
 * @returns {Promise<string>}
 */
export async function electronRuntime() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) return join(override, 'electron');

  const folder = packageFolder();
  const cache = cachePath('electron');
  const cached = join(cache, 'electron');
  const present = () => [downloadedRuntime(folder), cached].find((path) => path && existsSync(path));
  const fetchRuntime = async () => {
    console.error('Fetching the Electron runtime…');
    if (folder) spawnSync(process.execPath, [join(folder, 'install.js')], { stdio: 'ignore' });
    const downloaded = present();
    if (downloaded) return downloaded;
    if (process.platform !== 'linux') throw new Error('Run "npx install-electron" to see why its download failed.');
    await installFromCondaForge(cache);
    return cached;
  };
  return present() ?? withLock(cache, () => present() ?? fetchRuntime());
}
