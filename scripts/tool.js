import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { exitCodeOf } from '../bin/lib/child.js';

const root = dirname(import.meta.dirname);
const PACKAGE_OF = { tsc: 'typescript', playwright: '@playwright/test' };

function scriptOf(tool) {
  const folder = join(root, 'node_modules', PACKAGE_OF[tool] ?? tool);
  return join(folder, JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).bin[tool]);
}

/** Runs npm, a script or one of the project's tools on this Node, whichever Node the system has, and gives its exit code. */
export function runTool([tool, ...args], { stdio = 'inherit', env } = {}) {
  const PATH = [dirname(process.execPath), join(root, 'node_modules/.bin'), process.env.PATH].join(delimiter);
  const options = { cwd: root, stdio, env: { ...process.env, PATH, ...env } };
  // On Windows npm is a batch file, which only a shell can start.
  if (tool === 'npm') return exitCodeOf(spawn(['npm', ...args].join(' '), { ...options, shell: true }));
  return exitCodeOf(spawn(process.execPath, tool === 'node' ? args : [scriptOf(tool), ...args], options));
}
