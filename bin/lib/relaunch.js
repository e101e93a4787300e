import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { cachePath } from './cache.js';
import { exitCodeOf } from './child.js';
import { condaInstall } from './conda.js';

/**
 * Runs this process's command line on conda-forge's Node, and gives its exit code.
 * @param {number} major
 */
export async function relaunchOnNode(major) {
  const prefix = cachePath('node');
  try {
    await condaInstall(prefix, `nodejs=${major}`);
  } catch (error) {
    console.error(`Candor needs Node ${major} or newer, and this is Node ${process.versions.node}.`);
    console.error(`Install it from https://nodejs.org and run the command again. ${error.message}`);
    return 2;
  }
  const isWindows = process.platform === 'win32';
  const node = join(prefix, isWindows ? 'node.exe' : 'bin/node');
  const args = process.argv.slice(1);
  if (!isWindows) process.execve?.(node, [node, ...args], process.env);
  return exitCodeOf(spawn(node, args, { stdio: 'inherit' }));
}
