import { rankTables } from '#main/agent/grounding/rank.ts';
import { selectInventory } from '#main/agent/grounding/select.ts';
import { defineCommand, listing, print, say, wholeNumber } from '#main/hosts/cli/command.ts';
import type { Connection } from '#shared/connection.ts';
import type { Inventory, TableInfo } from '#shared/inventory.ts';
import { Outline } from '#shared/sql/outline.ts';
import { tableUses } from '#shared/sql/table-names.ts';
import { foldCase, unquote } from '#shared/sql/tokens.ts';
import { Dataset } from './dataset.ts';
import { decoyTables } from './decoys.ts';
import { runScript, share, shuffled } from './script.ts';

const connection: Connection = { id: 'merged', name: 'merged', address: { engine: 'sqlite', path: 'merged' } };

const goldTables = (sql: string) =>
  tableUses(new Outline(sql, 'sqlite')).flatMap(({ parts }) => parts.slice(-1).map((part) => foldCase(unquote(part))));

const movedTo = (schema: string, table: TableInfo): TableInfo => ({
  ...table,
  schema,
  estimatedRows: undefined,
  foreignKeys: table.foreignKeys.map((key) => ({ ...key, table: { ...key.table, schema } })),
});

/** In this thread's CPU time, which a busy machine stretches far less than it does the clock's. */
function timed<T>(times: number[], work: () => T): T {
  const began = process.threadCpuUsage();
  const result = work();
  const { user, system } = process.threadCpuUsage(began);
  times.push((user + system) / 1000);
  return result;
}

function spread(times: number[]): string {
  const at = (quantile: number) =>
    times.toSorted((a, b) => a - b)[Math.floor((times.length - 1) * quantile)]?.toFixed(0);
  return `first ${times[0]?.toFixed(0)} ms, median ${at(0.5)} ms, 99th percentile ${at(0.99)} ms`;
}

const command = defineCommand({
  usage: '<folder>',
  options: {
    decoys: { value: 'N', help: 'The number of decoy tables (5000)' },
    tokens: { value: 'N', help: "The inventory's budget (8000)" },
    tune: { help: 'Ask only the tuning half, and list its misses' },
  },
  async run({ args: [folder = ''], options }) {
    const tokens = wholeNumber('tokens', options.tokens ?? '8000');
    await using dataset = new Dataset(folder);
    const questions = await dataset.questions();
    // Paraphrases share a database, so the halves are split by database.
    const databases = shuffled([...new Set(questions.map(({ db }) => db))], String);
    const tuning = new Set(databases.slice(0, databases.length / 2));

    // A schema called "concert_singer" would give its tables away, so every schema has a number for a name.
    const real = new Map(databases.map((db, i) => [db, `app${i}`]));
    let schemas = real.size;
    const tables = decoyTables(wholeNumber('decoys', options.decoys ?? '5000'), () => `app${schemas++}`);
    for (const [db, schema] of real)
      tables.push(...(await dataset.inventory(db)).tables.map((t) => movedTo(schema, t)));
    const merged = shuffled(tables, ({ schema, name }) => `${schema}.${name}`);
    const inventory: Inventory = {
      tables: merged,
      searchPath: [],
      sampled: false,
      truncated: false,
      serverVersion: '',
    };

    const [ranking, selecting]: [number[], number[]] = [[], []];
    const outcomes = questions
      .filter(({ db }) => !options.tune || tuning.has(db))
      .map(({ db, question, sql }) => {
        timed(ranking, () => rankTables(merged, question));
        const { described, sent } = timed(selecting, () =>
          selectInventory(inventory, { topic: question, tokens, connection }),
        );
        const held = described.filter(({ schema }) => schema === real.get(db)).map(({ name }) => foldCase(name));
        const missing = goldTables(sql).filter((name) => !held.includes(name));
        if (options.tune && missing.length > 0) say(`${db} lacks ${[...new Set(missing)].join(', ')}: ${question}`);
        return { tuned: tuning.has(db), whole: missing.length === 0, sent };
      });

    const recall = (among: typeof outcomes) => share(among.filter(({ whole }) => whole).length, among.length);
    const sent = outcomes.reduce((sum, outcome) => sum + outcome.sent, 0) / outcomes.length;
    print(`${merged.length} tables, of which ${sent.toFixed(0)} fit in ${tokens} tokens on average`);
    print(
      listing([
        ['Every gold table held', recall(outcomes)],
        ['  tuning half', recall(outcomes.filter(({ tuned }) => tuned))],
        ['  held-out half', recall(outcomes.filter(({ tuned }) => !tuned))],
        ['Ranking, CPU time', spread(ranking)],
        ['Ranking and writing', spread(selecting)],
      ]),
    );
  },
});

await runScript('eval:grounding', 'Measure how often a cut inventory holds the tables that a question needs', command);
