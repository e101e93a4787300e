import { appendFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ModelConfig } from '#main/agent/model/endpoint.ts';
import { startRun } from '#main/agent/run.ts';
import { AgentConfiguration } from '#main/agent/settings.ts';
import { collectRead } from '#main/calls/collect.ts';
import type { Target } from '#main/calls/operation.ts';
import { readOnlyQuery } from '#main/calls/operations/statements.ts';
import type { Core } from '#main/core.ts';
import { defineCommand, listing, print, say, usageError, wholeNumber } from '#main/hosts/cli/command.ts';
import { defaultRunBudget } from '#shared/agent-events.ts';
import { CandorError } from '#shared/errors.ts';
import { describeVerdict } from '#shared/verdict-words.ts';
import { isOrdered, sameResult, withSingleQuotes } from './compare.ts';
import { Dataset } from './dataset.ts';
import { runScript, share, shuffled } from './script.ts';

/** One plan run gives both drafts: its first is what the run would have offered without repair. */
async function draft(core: Core, target: Target, model: ModelConfig, question: string, signal: AbortSignal) {
  const run = startRun(core, { target, model, question, mode: 'plan', budget: defaultRunBudget, consented: false });
  const stop = () => void run.stop();
  signal.addEventListener('abort', stop);
  const events = await Array.fromAsync(run.events);
  signal.removeEventListener('abort', stop);
  const { error } = events.find((event) => event.type === 'run-finished') ?? {};
  if (error) throw CandorError.from(error);
  const repairs = events.filter((event) => event.type === 'plan-repair-requested');
  const offered = events.find((event) => event.type === 'plan-statement-drafted');
  const look = offered && describeVerdict(offered.verdict).look;
  return { first: (repairs[0] ?? offered)?.statement, last: offered?.statement, repairs: repairs.length, look };
}

interface Score extends Awaited<ReturnType<typeof draft>> {
  empty: boolean;
  off: { runs: boolean; right: boolean };
  on: { runs: boolean; right: boolean };
}

/** Undefined if the statement does not run. */
async function execute({ door, person }: Core, target: Target, statement: string | undefined) {
  if (statement === undefined) return undefined;
  const budget = { timeoutMs: 30_000, maxRows: 1_000_000 };
  return collectRead(door, readOnlyQuery, { caller: person, target, input: { statement }, budget }).catch(
    () => undefined,
  );
}

const command = defineCommand({
  usage: '<folder>',
  options: {
    sample: { value: 'N', help: 'Ask only N questions, the same ones each time' },
    out: { value: 'FILE', help: "Append each question's drafts and scores to a JSON Lines file" },
  },
  async run({ args: [folder = ''], options, signal }) {
    await using dataset = new Dataset(folder);
    const { core } = dataset;
    const model = new AgentConfiguration(core.store).model();
    const answerable = (await dataset.questions()).flatMap((entry) => {
      const target = dataset.target(entry.db);
      return target ? [{ ...entry, target }] : [];
    });
    if (answerable.length === 0) throw usageError(`${folder} holds no database with rows.`);
    // The order is fixed, so a run that is interrupted has scored a smaller sample.
    const size = options.sample === undefined ? undefined : wholeNumber('sample', options.sample);
    const sample = shuffled(answerable, ({ index }) => String(index)).slice(0, size);

    const scores: Score[] = [];
    for (const { target, ...entry } of sample) {
      const gold = await execute(core, target, withSingleQuotes(entry.sql, await dataset.inventory(entry.db)));
      if (!gold || gold.truncated) {
        say(`Question ${entry.index} is left out: its gold query gives no whole result.`);
        continue;
      }
      const drafts = await draft(core, target, model, entry.question, signal);
      if (signal.aborted) break;
      const judge = async (statement: string | undefined) => {
        const result = await execute(core, target, statement);
        return { runs: Boolean(result), right: Boolean(result && sameResult(gold, result, isOrdered(entry.sql))) };
      };
      const score = {
        ...entry,
        ...drafts,
        empty: gold.rows.length === 0,
        off: await judge(drafts.first),
        on: await judge(drafts.last),
      };
      scores.push(score);
      if (options.out) appendFileSync(resolve(process.env.INIT_CWD ?? '', options.out), `${JSON.stringify(score)}\n`);
      say(
        `${scores.length}/${sample.length} ${score.off.right ? '✓' : '✗'}${score.on.right ? '✓' : '✗'} ${entry.question}`,
      );
    }

    const of = (test: (score: Score) => boolean, among = scores) => share(among.filter(test).length, among.length);
    const broken = scores.filter((score) => score.last !== undefined && !score.on.runs);
    print(`${model.model}: ${scores.length} of ${answerable.length} questions${signal.aborted ? ', interrupted' : ''}`);
    print(
      listing([
        ['Right, repair off', of((score) => score.off.right)],
        ['Right, repair on', of((score) => score.on.right)],
        ['Runs, repair off', of((score) => score.off.runs)],
        ['Runs, repair on', of((score) => score.on.runs)],
        ['No draft', of((score) => score.last === undefined)],
        ['Marked, of the drafts that do not run', of((score) => score.look === 'objected', broken)],
        ['Gold result is empty', of((score) => score.empty)],
      ]),
    );
  },
});

await runScript('eval', "Score plan mode's execution accuracy on a Spider-format folder", command);
