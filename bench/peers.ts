import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cachePath } from '../bin/lib/cache.js';
import { scratchDir } from '../test/support/run.ts';

const PEERS = {
  dbgate: {
    name: 'dbgate-serve',
    version: '7.2.2',
    entry: 'bin/dbgate-serve.js',
    overrides: { http: '0.0.1-security' },
  },
  dbhub: { name: '@bytebase/dbhub', version: '2.1.0', entry: 'dist/index.js' },
  mongodb: { name: 'mongodb-mcp-server', version: '2.1.1', entry: 'dist/esm/index.js' },
};

/** Installs a peer outside the project, and gives its entry file and an environment that keeps it on loopback. */
export function peer(id: keyof typeof PEERS) {
  const { name, version, entry, overrides } = PEERS[id];
  const folder = join(cachePath('peers'), id);
  const file = join(folder, 'node_modules', name, entry);
  if (!existsSync(file)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ dependencies: { [name]: version }, overrides }));
    execSync('npm install --ignore-scripts --no-audit --no-fund', { cwd: folder, stdio: ['ignore', 2, 2] });
  }
  const NODE_OPTIONS = `--require=${JSON.stringify(join(import.meta.dirname, 'loopback.cjs'))}`;
  return { file, env: { PATH: process.env.PATH, HOME: scratchDir(), NODE_OPTIONS } };
}
