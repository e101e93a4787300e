import { validatePlanStatement } from '#main/checks/validate.ts';
import { defineCommand, listing, print, say } from '#main/hosts/cli/command.ts';
import { describeVerdict } from '#shared/verdict-words.ts';
import type { Verdict } from '#shared/verdict.ts';
import { withSingleQuotes } from './compare.ts';
import { Dataset } from './dataset.ts';
import { runScript, share } from './script.ts';

const passes = (verdict: Verdict) => describeVerdict(verdict).look === 'passed';
const isQuoting = ({ compile }: Verdict) => compile.kind === 'failed' && compile.cause === 'quoting';

const command = defineCommand({
  usage: '<folder>',
  options: {},
  async run({ args: [folder = ''], signal }) {
    await using dataset = new Dataset(folder);
    const { door, person, pool } = dataset.core;
    const questions = await dataset.questions();
    const counts = { passed: 0, quoting: 0, mended: 0, other: 0 };

    for (const [db, entries] of Map.groupBy(questions, (entry) => entry.db)) {
      const [target, inventory] = [dataset.structure(db), await dataset.inventory(db)];
      const check = (statement: string) =>
        validatePlanStatement(door, { caller: person, target, signal, statement, inventory });
      for (const { index, sql } of entries) {
        const verdict = await check(sql);
        if (passes(verdict)) counts.passed++;
        else if (isQuoting(verdict)) {
          counts.quoting++;
          if (passes(await check(withSingleQuotes(sql, inventory)))) counts.mended++;
        } else {
          counts.other++;
          say(`Question ${index} (${db}) did not pass: ${sql}`);
        }
      }
      await pool.disconnect(target.id);
    }

    print(
      listing([
        ['Every check passed', share(counts.passed, questions.length)],
        ['Quoting mistake', share(counts.quoting, questions.length)],
        ['  passes with single quotes', share(counts.mended, counts.quoting)],
        ['Any other verdict', share(counts.other, questions.length)],
      ]),
    );
  },
});

await runScript('eval:checks', "Run the checks on a Spider-format folder's gold queries", command);
