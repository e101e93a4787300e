import { globSync, readFileSync } from 'node:fs';

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function timed(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Runs the contestants in turn, round after round. Each gives figures by name, and the result holds their medians. */
export async function inTurn(rounds: number, contestants: Record<string, () => Promise<Record<string, number>>>) {
  const taken = Object.fromEntries(Object.keys(contestants).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, run] of Object.entries(contestants)) taken[name].push(await run());
  }
  const medians = (runs) =>
    Object.fromEntries(Object.keys(runs[0]).map((key) => [key, median(runs.map((run) => run[key]))]));
  return Object.fromEntries(Object.entries(taken).map(([name, runs]) => [name, medians(runs)]));
}

/** The resident memory, in MB, of this process's descendants, leaving out the database servers. Linux only. */
export function childMemory(parent = process.pid): number {
  const read = (path) => {
    try {
      return readFileSync(path, 'utf8');
    } catch {
      return '';
    }
  };
  const children = globSync(`/proc/${parent}/task/*/children`).flatMap((path) => read(path).match(/\d+/g) ?? []);
  return children.reduce((sum, child) => {
    const status = read(`/proc/${child}/status`);
    if (/^Name:\s+(postgres|mongod|Xvfb)/.test(status)) return sum;
    return sum + Number(/VmRSS:\s+(\d+)/.exec(status)?.[1] ?? 0) / 1024 + childMemory(Number(child));
  }, 0);
}

export async function peakMemory(work: () => Promise<unknown>): Promise<number> {
  let peak = 0;
  const timer = setInterval(() => (peak = Math.max(peak, childMemory())), 250);
  await work().finally(() => clearInterval(timer));
  return Math.max(peak, childMemory());
}

export const figure = (value: number | undefined, unit = 'ms') =>
  value === undefined ? '' : `${value.toLocaleString('en', { maximumSignificantDigits: 3 })} ${unit}`.trim();

export const ratio = (ours: number, theirs: number) => `${(ours / theirs).toFixed(2)}×`;

export function printTable(title: string, header: string[], rows: string[][]): void {
  const widths = header.map((_, i) => Math.max(3, ...[header, ...rows].map((row) => (row[i] ?? '').length)));
  const line = (cells) => `| ${widths.map((width, i) => (cells[i] ?? '').padEnd(width)).join(' | ')} |`;
  console.log(
    [`\n## ${title}\n`, line(header), line(widths.map((width) => '-'.repeat(width))), ...rows.map(line)].join('\n'),
  );
}
