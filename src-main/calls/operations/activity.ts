import { z } from 'zod';
import { defineOperation } from '../operation.ts';
import { unsupported } from './capability.ts';

export const listActivity = defineOperation({
  id: 'db.activity.list',
  input: z.strictObject({}),
  profile: 'agent-operations',
  modes: ['person'],
  run: (context) => context.provider.listActivity?.(context.options.signal) ?? unsupported(context, 'server activity'),
});

export const cancelActivity = defineOperation({
  id: 'db.activity.cancel',
  input: z.strictObject({ id: z.string() }),
  profile: 'own-session',
  modes: ['person'],
  statement: (input) => JSON.stringify({ cancel: input.id }),
  run: (context, { id }) =>
    context.provider.cancelActivity?.(id, context.options.signal) ?? unsupported(context, 'server activity'),
});
