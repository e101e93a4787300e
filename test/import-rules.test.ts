import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../scripts/prepare.js';
import { scratchDir } from './support/servers.ts';

const importOf = (source) => `export { thing } from '${source}';`;

const REFUSED = [
  ['src-renderer/rail', importOf('#main/calls/door.ts')],
  ['src-renderer/rail', importOf('../../src-main/calls/door.ts')],
  ['src-renderer/rail', "export type { Thing } from '#main/calls/door.ts';"],
  ['src-renderer/rail', importOf('node:fs')],
  ['src-renderer/rail', importOf('electron')],
  ['src-shared', importOf('fs')],
  ['src-shared', importOf('#renderer/api.ts')],
  ['src-shared', 'export const title = document.title;'],
  ['src-main/providers/sqlite', importOf('../../store/store.ts')],
  ['src-main/store', importOf('#main/providers/index.ts')],
  ['src-main/calls', importOf('../agent/plan.ts')],
  ['src-main/checks', importOf('../providers/index.ts')],
  ['src-main/agent', importOf('../providers/index.ts')],
  ['src-main/agent', "export const thing = await import('../providers/index.ts');"],
  ['src-main/gateway', importOf('../store/store.ts')],
  ['src-main/transfer', importOf('../providers/index.ts')],
  ['src-main/util', importOf('../calls/door.ts')],
  ['src-main/studio', importOf('electron')],
  ['src-main/hosts/web', importOf('electron/main')],
];
const ALLOWED = [
  ['src-renderer/rail', importOf('#shared/verdict.ts')],
  ['src-main/providers/sqlite', importOf('../../util/files.ts')],
  ['src-main/calls', importOf('../providers/index.ts')],
  ['src-main/transfer', importOf('../providers/row-batch.ts')],
  ['src-main/agent', importOf('../checks/index.ts')],
  ['src-main/gateway', "export type { Thing } from '../providers/index.ts';"],
  ['src-main/studio', importOf('../agent/plan.ts')],
  ['src-main/hosts/electron', importOf('electron')],
];

/** Lints each case as a file of a project that has Candor's configuration, and gives those with a finding. */
function flagged(cases) {
  const project = scratchDir();
  copyFileSync(join(root, 'oxlint.config.ts'), join(project, 'oxlint.config.ts'));
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  symlinkSync(join(root, 'node_modules'), join(project, 'node_modules'), 'junction');
  for (const [index, [folder, code]] of cases.entries()) {
    const file = join(project, folder, `case-${index}.ts`);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, code);
  }
  const args = [
    join(root, 'node_modules/oxlint/bin/oxlint'),
    '--format=json',
    'src-main',
    'src-renderer',
    'src-shared',
  ];
  const { diagnostics } = JSON.parse(spawnSync(process.execPath, args, { cwd: project, encoding: 'utf8' }).stdout);
  return cases.filter((_, index) => diagnostics.some(({ filename }) => filename.endsWith(`case-${index}.ts`)));
}

test('the linter refuses imports against the layers, and only those', () => {
  expect(flagged([...REFUSED, ...ALLOWED])).toEqual(REFUSED);
});
