import { z } from 'zod';
import { defineOperation } from '../operation.ts';
import { unsupported } from './capability.ts';

/** One MongoDB `find`, `aggregate`, `count` or `distinct` command, if the rejector passes it. */
export const readCommand = defineOperation({
  id: 'db.command.read',
  input: z.strictObject({ statement: z.string() }),
  profile: 'read-only',
  modes: ['gateway'],
  statement: ({ statement }) => statement,
  run: (context, { statement }) =>
    context.provider.runReadCommand?.(statement, context.sink, context.options) ?? unsupported(context, 'commands'),
});
