// Usage: node scripts/build.js [main|renderer]. Builds what is stale.
import { ensureNode } from '../bin/lib/node.js';

await ensureNode();
const { prepare, TARGETS } = await import('./prepare.js');

const asked = process.argv.slice(2);
if (asked.every((target) => TARGETS.includes(target))) {
  await prepare(asked.length > 0 ? asked : TARGETS);
} else {
  console.error(`Usage: node scripts/build.js [${TARGETS.join('|')}]`);
  process.exitCode = 2;
}
