import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../scripts/prepare.js';
import { scratchDir } from '../test/support/run.ts';
import { events } from './data.ts';
import { figure, inTurn, peakMemory, printTable, ratio, timed } from './measure.ts';

/** Runs a program with its output going to a file. */
async function toFile(program: string, args: string[]) {
  const path = join(scratchDir(), 'events.csv');
  const file = openSync(path, 'w');
  const env = { ...process.env, CANDOR_HOME: scratchDir() };
  let time, code;
  const memory = await peakMemory(async () => {
    time = await timed(
      async () => ([code] = await once(spawn(program, args, { stdio: ['ignore', file, 2], env }), 'exit')),
    );
  });
  const { size } = statSync(path);
  closeSync(file);
  rmSync(path);
  if (code !== 0) throw new Error(`${program} failed.`);
  return { time, memory, size };
}

export async function run(rounds: number) {
  const table = [];
  for (const rows of [1e6, 1e7]) {
    const url = await events('postgres', rows);
    const { candor, psql } = await inTurn(rounds, {
      candor: () =>
        toFile(process.execPath, [
          join(root, 'bin/candor.js'),
          'query',
          url,
          'SELECT * FROM events',
          '--format',
          'csv-exact',
        ]),
      psql: () => toFile('psql', [url, '-qc', String.raw`\copy (SELECT * FROM events) TO STDOUT CSV HEADER`]),
    });
    if (candor.size !== psql.size) throw new Error('The two files differ in size.');
    table.push([
      rows.toLocaleString('en'),
      figure(candor.time),
      figure(psql.time),
      ratio(candor.time, psql.time),
      '1.3×',
      figure(candor.memory, 'MB'),
    ]);
  }
  printTable(
    'CSV from PostgreSQL',
    ['Rows', '`candor query`', '`psql \\copy`', 'Ratio', 'Target', 'Peak memory'],
    table,
  );
}
