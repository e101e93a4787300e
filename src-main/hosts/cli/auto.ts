import { defaultRunBudget, type RunBudget } from '#shared/agent-events.ts';
import { askAgent, jsonOption } from './agent-run.ts';
import { defineCommand, usageError } from './command.ts';

const names = Object.keys(defaultRunBudget).join(', ');

function parseBudget(text = ''): Partial<RunBudget> {
  const entries = (text.match(/[^,\s]+/g) ?? []).map((setting) => {
    const [, name = '', amount] = /^(\w+)=([1-9]\d{0,14})$/.exec(setting) ?? [];
    if (Object.hasOwn(defaultRunBudget, name)) return [name, Number(amount)] as const;
    throw usageError(`--budget does not take "${setting}".`, `Write NAME=NUMBER, with one of ${names}.`);
  });
  return Object.fromEntries(entries);
}

export const command = defineCommand({
  usage: '<target> <question>',
  options: { json: jsonOption, budget: { value: 'NAME=N,…', help: `Change this run's ${names}` } },
  run: ({ args, options, signal }) =>
    askAgent({ mode: 'auto', args, json: options.json, budget: parseBudget(options.budget), signal }),
});
