import { type FileChoices, type FileQuestion, tableNameOf, valueTypes } from '#shared/data-file.ts';
import { fileChoicesSchema } from '#shared/file-choices.ts';
import { engineNames } from '#shared/engine.ts';
import type { ImportPreview, ImportRequest } from '#shared/transfer.ts';
import { FileImport } from '../../transfer/import/file-import.ts';
import { printable } from '../../util/printable.ts';
import { defineCommand, listing, print, say, usageError } from './command.ts';
import { withTarget } from './connect.ts';
import { ask, canAsk, confirm, showProgress } from './terminal.ts';

const count = (rows: number, noun: string) => `${rows.toLocaleString('en')} ${noun}${rows === 1 ? '' : 's'}`;

/** `name` or `schema.name`, where a part with a dot in it is in double quotes. */
function parseTable(text: string): ImportRequest['table'] {
  const [, schema, name = text] = /^(?:("[^"]+"|[^".]+)\.)?("[^"]+"|[^".]+)$/.exec(text) ?? [];
  const unquote = (part: string) => /^"([^"]+)"$/.exec(part)?.[1] ?? part;
  return { schema: schema && unquote(schema), name: unquote(name) };
}

function parseChoices(options: { dates?: string; decimal?: string; types?: string }): FileChoices {
  const types = options.types?.split(',').map((pair) => {
    const [, column = pair, type] = /^\s*(.*?)\s*=\s*(\w+)\s*$/.exec(pair) ?? [];
    return { column, type: type?.toLowerCase() };
  });
  const parsed = fileChoicesSchema.safeParse({ dates: options.dates, decimal: options.decimal, types });
  if (parsed.success) return parsed.data;
  const option = String(parsed.error.issues[0]?.path[0]);
  const takes = { dates: 'dmy or mdy', decimal: 'point or comma' }[option];
  throw usageError(`--${option} takes ${takes ?? `COLUMN=TYPE, where TYPE is one of ${valueTypes.join(', ')}`}.`);
}

/** `--yes` answers no such question, because there is no safe default. */
async function answer({ choice, message, answers }: FileQuestion): Promise<string> {
  if (!canAsk()) {
    const ways = answers.map(({ value, meaning }) => `--${choice} ${value} for ${meaning}`);
    throw usageError(message, `Nothing was imported. Add ${ways.join(', or ')}.`);
  }
  for (;;) {
    const typed = await ask(`${printable(message)} [${answers.map(({ value }) => value).join('/')}] `);
    if (answers.some(({ value }) => value === typed.trim())) return typed.trim();
  }
}

function describeColumns({ columns, destinations, documents }: ImportPreview): string {
  if (documents) return '  Each record is one document, with its own fields and types.';
  return listing(
    columns.map(({ name }, index) => [printable(name), printable(destinations[index]?.type ?? 'skipped')]),
  );
}

export const command = defineCommand({
  usage: '<target> <file>',
  options: {
    table: { short: 't', value: 'NAME', help: "The table or collection, new or existing. The file's name by default" },
    types: { value: 'LIST', help: 'Types to use instead of the detected ones, as in zip=text,price=decimal' },
    skip: { value: 'LIST', help: 'Columns of the file to leave out' },
    dates: { value: 'ORDER', help: 'dmy or mdy, for dates such as 01/02/2024' },
    decimal: { value: 'MARK', help: 'point or comma, for numbers such as 1,234' },
    encoding: { value: 'NAME', help: 'Such as windows-1252 or utf-16, for a file that is not UTF-8' },
    header: { help: 'The first row names the columns' },
    'no-header': { help: 'The first row is data' },
    yes: { short: 'y', help: 'Do not ask before adding rows to an existing table' },
  },
  async run({ args: [targetText, path = ''], options, signal }) {
    if (options.table?.trim() === '') throw usageError('--table needs a name.');
    const choices = parseChoices(options);
    const header = options['no-header'] ? false : options.header;
    const skip = options.skip?.split(',').map((name) => name.trim());

    await withTarget(targetText, async (core, target) => {
      const { engine } = target.address;
      const name = options.table ?? tableNameOf(path);
      const table = engine === 'mongodb' ? { name } : parseTable(name);
      await using job = new FileImport(
        core,
        target,
        { ...choices, path, table, header, skip, encoding: options.encoding },
        signal,
      );

      const answers: Record<string, string> = {};
      let preview = await job.preview();
      for (let question; (question = preview.questions[0]); preview = await job.preview(answers)) {
        answers[question.choice] = await answer(question);
      }
      if (preview.problem) throw usageError(preview.problem.message, preview.problem.hint);
      print(describeColumns(preview));
      for (const note of preview.notes) say(note);

      const [row, kind] = engine === 'mongodb' ? ['document', 'collection'] : ['row', 'table'];
      const shown = printable(preview.table.name);
      if (preview.exists || target.production) {
        const where = preview.exists ? `the existing ${kind} ${shown}` : `a production ${engineNames[engine]} database`;
        await confirm(`This adds ${count(preview.rowCount, row)} to ${where}.`, options.yes);
      }
      let done = 0;
      const progress = showProgress(() => `${done.toLocaleString('en')} of ${count(preview.rowCount, row)}`);
      const { affected, notices } = await job.load(preview, (rows) => (done = rows)).finally(progress[Symbol.dispose]);
      for (const notice of notices) say(notice);
      print(`Loaded ${count(affected, row)} into ${preview.exists ? '' : `the new ${kind} `}${shown}.`);
    });
  },
});
