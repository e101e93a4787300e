// Usage: npm run bench -- [PART…] [--rounds N]. Prints each part's figures as Markdown tables.
import { availableParallelism, cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { prepare } from '../scripts/prepare.js';

const PARTS = ['studio', 'smoothness', 'export', 'cancel', 'gateway', 'features', 'shapes', 'diagram', 'commands'];

const { values, positionals } = parseArgs({
  options: { rounds: { type: 'string', default: '3' } },
  allowPositionals: true,
});
const unknown = positionals.find((part) => !PARTS.includes(part));
if (unknown) throw new Error(`"${unknown}" is not one of ${PARTS.join(', ')}.`);

await prepare();
console.log(
  `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}, load ${loadavg()[0].toFixed(1)}`,
);
for (const part of positionals.length > 0 ? positionals : PARTS)
  await (await import(`./${part}.ts`)).run(Number(values.rounds));
