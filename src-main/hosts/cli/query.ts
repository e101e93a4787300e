import { CandorError } from '#shared/errors.ts';
import { gatedStatements, readScript } from '#shared/statements.ts';
import type { StatementSpan } from '#shared/verdict.ts';
import { statementOperation } from '../../calls/operations/statements.ts';
import type { RowSink } from '../../providers/provider.ts';
import { csv, csvExact } from '../../transfer/formats/csv.ts';
import type { Format } from '../../transfer/formats/format.ts';
import { json, jsonLines } from '../../transfer/formats/json.ts';
import { table } from '../../transfer/formats/table.ts';
import { printable } from '../../util/printable.ts';
import { defineCommand, say, usageError } from './command.ts';
import { fileOption, statementFrom, withTarget } from './connect.ts';
import { everyResult, lastResult } from './script-output.ts';
import { confirm, showProgress } from './terminal.ts';

const formats = new Map<string, Format>(Object.entries({ table, json, jsonl: jsonLines, csv, 'csv-exact': csvExact }));
const formatNames = [...formats.keys()].join(', ');
const sessionId = 'script';

function describeGated(gated: { text: string; reason: string }[]): string {
  const shown = gated.slice(0, 5).map(({ text, reason }) => `${printable(reason)}\n  ${printable(text.slice(0, 200))}`);
  return [...shown, ...(gated.length > shown.length ? [`And ${gated.length - shown.length} more.`] : [])].join('\n');
}

/** Says where in the script a statement failed. */
function located(error: unknown, script: string, { start }: StatementSpan): unknown {
  if (!(error instanceof CandorError) || error.code === 'password_required' || !script.trim().includes('\n'))
    return error;
  const line = script.slice(0, start + (error.details.position ?? 0)).split('\n').length;
  return new CandorError(error.code, `Line ${line}: ${error.message}`, error.details);
}

export const command = defineCommand({
  usage: '<target> [statement]',
  options: {
    file: fileOption,
    format: { value: 'NAME', help: `One of ${formatNames}. All but table print the last result only` },
    'read-only': { help: 'Refuse anything but plain reads, as auto mode does' },
    yes: { short: 'y', help: 'Do not ask before DELETE, UPDATE, DROP and their like' },
  },
  async run({ args: [targetText, argument], options, signal }) {
    const format = formats.get(options.format ?? 'table');
    if (!format) throw usageError(`There is no format "${options.format}".`, `Choose one of ${formatNames}.`);
    const script = await statementFrom(argument, options.file, signal);

    await withTarget(targetText, async ({ door, person, pool, home }, named) => {
      const target = { ...named, readOnly: named.readOnly || options['read-only'] };
      const { engine } = target.address;
      const statements = readScript(script, engine);
      const gated = target.readOnly || options.yes ? [] : gatedStatements(statements, engine);
      if (gated.length > 0) await confirm(describeGated(gated), false);

      const noResult = `{${engine === 'mongodb' ? '"documents"' : '"columns":[],"rows"'}:[],"truncated":false}\n`;
      const output = format === table ? everyResult(table) : lastResult(format, home, format === json ? noResult : '');
      let [done, rows] = [0, 0];
      using _progress = process.stdout.isTTY
        ? undefined
        : showProgress(() => `Statement ${done + 1} of ${statements.length}, ${rows.toLocaleString('en')} rows`);

      for (const statement of statements) {
        const run = async (sink: RowSink) => {
          const artifact: RowSink = {
            columns: (columns) => sink.columns(columns),
            rows(batch) {
              rows += batch.rowCount;
              return sink.rows(batch);
            },
          };
          const call = { caller: person, target, input: { statement: statement.text }, signal, sessionId, artifact };
          const completion = await door(statementOperation(target), { ...call, confirmed: true });
          for (const notice of completion.notices) say(notice);
          return completion;
        };
        await output.statement(run, done === statements.length - 1).catch((error: unknown) => {
          throw located(error, script, statement);
        });
        done++;
      }
      await output.end();
      if (pool.transaction(sessionId) !== 'idle') say('The script left a transaction open, so it was rolled back.');
    });
  },
});
