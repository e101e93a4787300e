import { z } from 'zod';
import type { CompileCheck } from '#shared/verdict.ts';
import { defineOperation } from '../operation.ts';
import { unsupported } from './capability.ts';

const everyMode = ['person', 'plan', 'auto', 'gateway'] as const;

export const readSchema = defineOperation({
  id: 'db.schema.read',
  input: z.strictObject({}),
  profile: 'agent-operations',
  modes: everyMode,
  run: ({ provider, options }) => provider.getSchema(options.signal),
});

export const compileStatement = defineOperation({
  id: 'db.statement.compile',
  input: z.strictObject({ statement: z.string() }),
  profile: 'agent-operations',
  modes: everyMode,
  statement: ({ statement }) => statement,
  run: async ({ provider, options }, { statement }): Promise<CompileCheck> =>
    (await provider.compile?.(statement, options.signal)) ?? { kind: 'not-applicable' },
});

export const readDefinition = defineOperation({
  id: 'db.definition.read',
  input: z.strictObject({ table: z.object({ schema: z.string(), name: z.string() }) }),
  profile: 'agent-operations',
  modes: ['person'],
  run: (context, { table }) =>
    context.provider.definition?.(table, context.options.signal) ?? unsupported(context, 'definitions'),
});

export const listDatabases = defineOperation({
  id: 'db.databases.list',
  input: z.strictObject({}),
  profile: 'agent-operations',
  modes: ['person'],
  run: async ({ provider, options }) => (await provider.listDatabases?.(options.signal)) ?? [],
});
