// Usage: node scripts/package.js [electron-builder's options]. Builds the desktop app into release/.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ensureNode } from '../bin/lib/node.js';

await ensureNode();
const { cachePath } = await import('../bin/lib/cache.js');
const { electronRuntime } = await import('../bin/lib/electron.js');
const { prepare } = await import('./prepare.js');
const { runTool } = await import('./tool.js');

/** Where Electron's own download is out of reach, the app is built on the runtime that stands in for it. */
async function runtimeOptions() {
  const folder = dirname(await electronRuntime());
  if (folder !== (process.env.ELECTRON_OVERRIDE_DIST_PATH ?? cachePath('electron'))) return [];
  const version = readFileSync(join(folder, 'version'), 'utf8').trim();
  return [`-c.electronDist=${folder}`, `-c.electronVersion=${version}`];
}

await prepare();
process.exitCode = await runTool(['electron-builder', ...(await runtimeOptions()), ...process.argv.slice(2)]);
