import { askAgent, jsonOption } from './agent-run.ts';
import { defineCommand } from './command.ts';

export const command = defineCommand({
  usage: '<target> <question>',
  options: { json: jsonOption },
  run: ({ args, options, signal }) => askAgent({ mode: 'plan', args, json: options.json, signal }),
});
