import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { limits } from '#shared/limits.ts';
import { createLedger } from '../test/faults/statements.ts';
import { candor } from '../test/support/cli.ts';
import { scratchDir } from '../test/support/run.ts';

const MiB = 2 ** 20;
const cap = { cpuSeconds: 10, megabytes: 1024 };
const overCell = limits.cellBytes + 1;
const fill = (unit: string, length: number) => unit.repeat(Math.floor(length / unit.length));

const reporter = join(scratchDir(), 'usage.cjs');
writeFileSync(
  reporter,
  `process.on('exit', () => process.send || console.error(JSON.stringify(process.resourceUsage())))`,
);

test.each([
  ['a script too long', 'sqlite', () => fill('SELECT 1;\n', 4 * limits.scriptCharacters), /script is longer/],
  ['too many statements', 'sqlite', () => fill('1;', limits.scriptCharacters), /more than 2,000,000 statements/],
  ['too many envelopes', 'mongodb', () => fill('{}', limits.scriptCharacters), /more than 2,000,000 statements/],
  ['a statement too long', 'postgres', () => `SELECT ${fill('a,', 60 * MiB)}1`, /statement is longer/],
  ['an envelope too long', 'mongodb', () => `{"a":[${fill('1,', 60 * MiB)}1]}`, /statement is longer/],
  ['SQL nested too deeply', 'duckdb', () => `SELECT ${fill('(', 15 * MiB)}`, /200 levels deep/],
  ['JSON nested too deeply', 'mongodb', () => fill('{"a":', 15 * MiB), /200 levels deep/],
  ['a cell too large', 'sqlite', () => `SELECT zeroblob(${overCell})`, /larger than 256 MiB/],
  ['a cell too large', 'duckdb', () => `SELECT repeat('x', ${overCell})`, /larger than 256 MiB/],
  ['a cell too large', 'postgres', () => `SELECT repeat('x', ${overCell})`, /larger than 256 MiB/],
])('%s is refused on %s within the cap', async (name, engine, script, message) => {
  const { location } = await createLedger(engine);
  const env = { NODE_OPTIONS: `--max-old-space-size=${cap.megabytes} --require ${reporter}` };
  const { code, stderr } = await candor(['query', location, '--yes'], { input: script(), env });
  expect([code, stderr]).toEqual([3, expect.stringMatching(message)]);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split('\n').at(-1));
  const used = { cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
  process.stdout.write(`${name}, ${engine}: ${used.cpuSeconds.toFixed(1)} s, ${Math.round(used.megabytes)} MiB\n`);
  expect(used.cpuSeconds).toBeLessThan(cap.cpuSeconds);
  expect(used.megabytes).toBeLessThan(cap.megabytes);
});
