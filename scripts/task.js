// Usage: node scripts/task.js TASK [ARGS]. Backs the npm scripts; ARGS go to each of the task's tools.
import { ensureNode } from '../bin/lib/node.js';

await ensureNode();
const { installDependencies } = await import('./prepare.js');
const { runTool } = await import('./tool.js');

const SOURCE = ['src-shared', 'src-main', 'src-renderer'];
const TASKS = {
  test: [
    ['vitest', 'run'],
    ['playwright', 'test'],
  ],
  'test:unit': [['vitest', 'run', '--project', 'unit']],
  'test:servers': [['vitest', 'run', '--project', 'servers']],
  'test:e2e': [['playwright', 'test']],
  soak: [['vitest', 'run', '--config', 'soak/vitest.config.ts']],
  bench: [['node', 'bench/main.ts']],
  eval: [['node', 'eval/accuracy.ts']],
  'eval:checks': [['node', 'eval/checks.ts']],
  'eval:grounding': [['node', 'eval/grounding.ts']],
  lint: [
    ['oxlint', '--type-aware', ...SOURCE],
    ['oxlint', '--ignore-pattern', 'src-*'],
    ['oxfmt', '--check'],
  ],
  format: [['oxfmt']],
  typecheck: [...SOURCE, 'eval'].map((folder) => ['tsc', '-p', folder]),
};

const [task, ...args] = process.argv.slice(2);
await installDependencies();
for (const command of TASKS[task]) {
  const code = await runTool([...command, ...args]);
  process.exitCode ||= code;
  // A failure lets the remaining tools report too; a signal does not.
  if (code > 128) break;
}
