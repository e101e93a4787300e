import { describeError } from '#shared/errors.ts';
import { readSchema } from '../../calls/operations/structure.ts';
import { validatePlanStatement } from '../../checks/validate.ts';
import { defineCommand, printJson, say } from './command.ts';
import { fileOption, statementFrom, withTarget } from './connect.ts';
import { printVerdict } from './print-verdict.ts';

export const command = defineCommand({
  usage: '<target> [statement]',
  options: { file: fileOption, json: { help: 'Print the verdict as JSON' } },
  async run({ args: [text, argument], options, signal }) {
    const statement = await statementFrom(argument, options.file, signal);
    await withTarget(text, async ({ door, person: caller }, target) => {
      const inventory = await door(readSchema, { caller, target, input: {}, signal }).catch((error: unknown) => {
        const { code, message } = describeError(error);
        if (code === 'password_required' || code === 'cancelled') throw error;
        say(`The schema could not be read: ${message}`);
        return undefined;
      });
      const verdict = await validatePlanStatement(door, { caller, target, statement, inventory, signal });
      if (options.json) printJson(verdict);
      else printVerdict(verdict);
    });
  },
});
