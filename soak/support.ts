import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { chromium } from '@playwright/test';
import { cachePath } from '../bin/lib/cache.js';
import { root } from '../scripts/prepare.js';
import { scratchDir } from '../test/support/run.ts';

/** The environment of a person's own shell: the system's Node, and nothing that npm or the launcher added. */
export function shellEnv(more = {}) {
  const isAdded = (folder) => folder.startsWith(cachePath('node')) || folder.includes('node_modules');
  const PATH = process.env.PATH.split(delimiter)
    .filter((folder) => !isAdded(folder))
    .join(delimiter);
  const own = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|cafile))|NODE_ENV$|VITEST)/.test(name),
  );
  return { ...Object.fromEntries(own), PATH, ...more };
}

export const inShell = async (cwd: string, program: string, args: string[], env = {}) =>
  (await promisify(execFile)(program, args, { cwd, env: shellEnv(env), maxBuffer: 2 ** 26 })).stdout;

/** A clone of the last commit. */
export async function freshClone(): Promise<string> {
  const folder = join(scratchDir(), 'candor');
  await inShell(root, 'git', ['clone', '--quiet', root, folder]);
  return folder;
}

/** Starts a window and drives it over Chromium's own port, since a hardened app has no Node inspector. */
export async function driveWindow(program: string, args: string[], env) {
  const child = spawn(program, [...args, '--remote-debugging-port=0'], { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  let said = '';
  const address = await new Promise<string>((resolve, reject) => {
    child.stderr.on('data', (text) => {
      const found = /ws:\/\/\S+/.exec((said += text));
      if (found) resolve(found[0]);
    });
    void exited.then(() => reject(new Error(`The window did not open:\n${said}`)));
  });
  const browser = await chromium.connectOverCDP(address);
  const [context] = browser.contexts();
  const page = context.pages()[0] ?? (await context.waitForEvent('page'));
  return { child, page, exited };
}
