#!/usr/bin/env node
import { ensureNode } from './lib/node.js';

await ensureNode();

const { enableCompileCache } = process.getBuiltinModule('node:module');
const { existsSync } = process.getBuiltinModule('node:fs');
const { cachePath } = await import('./lib/cache.js');
enableCompileCache(cachePath('compiled'));

// An installed package ships its build and no sources.
if (existsSync(new URL('../src-main', import.meta.url))) {
  const { prepare } = await import('../scripts/prepare.js');
  await prepare(process.argv[2] === 'web' ? ['main', 'renderer'] : ['main']);
  // Only the command line can tell a target from a command, so it asks for the window's build itself.
  globalThis.candorBuildRenderer = () => prepare(['renderer']);
}

await import('../dist/main/cli.js');
