import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { root } from '../../scripts/prepare.js';
import { scratchDir } from './run.ts';

const inherited = Object.entries(process.env).filter(([name]) => !/^(CANDOR_(MODEL|PASSWORD)|OPENAI_.*)$/.test(name));

/** Starts `bin/candor.js`, which first builds what is stale. */
export function startCandor(args: string[], { input = '' as string | Buffer, env = {}, home = scratchDir() } = {}) {
  const child = spawn(process.execPath, [join(root, 'bin/candor.js'), ...args], {
    env: { ...Object.fromEntries(inherited), CANDOR_HOME: home, ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
  child.stdin.on('error', () => {}).end(input);
  const ended = once(child, 'close').then(([code]) => ({ code, home, ...output }));
  return { child, output, ended };
}

/** Runs it to its end. */
export const candor = (...request: Parameters<typeof startCandor>) => startCandor(...request).ended;
