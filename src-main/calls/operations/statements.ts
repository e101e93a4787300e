import { z } from 'zod';
import type { Connection } from '#shared/connection.ts';
import { CandorError } from '#shared/errors.ts';
import { classify } from '#shared/statements.ts';
import { defineOperation } from '../operation.ts';
import { unsupported } from './capability.ts';

const statementInput = z.strictObject({
  statement: z.string(),
  parameters: z.record(z.string(), z.string().nullable()).optional(),
});
const textOf = ({ statement }: { statement: string }) => statement;

/** One statement with the person's own rights. */
export const runStatement = defineOperation({
  id: 'db.statement.run',
  input: statementInput,
  profile: 'own-session',
  modes: ['person'],
  statement: textOf,
  confirm: ({ statement }, engine) => classify(statement, engine).confirm,
  async run(context, { statement, parameters }) {
    const session = await context.session();
    return session.run(statement, context.sink, { signal: context.options.signal, parameters });
  },
});

/** One SQL read under the engine's read-only profile. */
export const readOnlyQuery = defineOperation({
  id: 'db.query.read',
  input: statementInput,
  profile: 'read-only',
  modes: ['person', 'auto', 'gateway'],
  statement: textOf,
  run: (context, { statement, parameters }) =>
    context.provider.queryReadOnly?.(statement, context.sink, { ...context.options, parameters }) ??
    unsupported(context, 'read-only profile'),
});

/** A person's envelope on a read-only MongoDB connection. An envelope's operation and stages are all that it can do. */
const readEnvelope = defineOperation({
  id: 'db.envelope.read',
  input: statementInput,
  profile: 'read-only',
  modes: ['person'],
  statement: textOf,
  async run({ provider, sink, options: { signal } }, { statement }) {
    const { effect, confirm } = classify(statement, 'mongodb');
    if (effect !== 'reads') {
      const hint = effect === 'unknown' ? confirm : undefined;
      throw new CandorError('forbidden_sql', 'Only a read can run on a read-only connection.', { hint });
    }
    const session = await provider.openSession(signal);
    return session.run(statement, sink, { signal }).finally(() => session.close());
  },
});

function blameTheSwitch(error: unknown): never {
  if (!(error instanceof CandorError) || error.code !== 'forbidden_sql') throw error;
  const hint = [error.details.hint, 'This connection is read-only; open it without that switch to allow more.'];
  throw new CandorError(error.code, error.message, { ...error.details, hint: hint.filter(Boolean).join(' ') });
}

/** The operation that runs a person's statement on this connection. */
export function statementOperation({ readOnly, address }: Connection): typeof runStatement {
  if (!readOnly) return runStatement;
  const read = address.engine === 'mongodb' ? readEnvelope : readOnlyQuery;
  return { ...read, run: (context, input) => read.run(context, input).catch(blameTheSwitch) };
}

function explaining(id: string, analyze: boolean) {
  return defineOperation({
    id,
    input: z.strictObject({ statement: z.string() }),
    profile: 'read-only',
    modes: analyze ? ['person'] : ['person', 'auto', 'gateway'],
    statement: textOf,
    run: (context, { statement }) =>
      context.provider.explain?.(statement, { ...context.options, analyze }) ?? unsupported(context, 'plans'),
  });
}

/** An estimated plan. */
export const explainStatement = explaining('db.statement.explain', false);
/** Executes a read to measure its plan. */
export const analyzeStatement = explaining('db.statement.analyze', true);

export const searchPath = defineOperation({
  id: 'db.path.search',
  input: z.strictObject({ collection: z.string(), path: z.string() }),
  profile: 'read-only',
  modes: ['person'],
  statement: (input) => JSON.stringify(input),
  run: (context, { collection, path }) =>
    context.provider.hasPath?.(collection, path, context.options) ?? unsupported(context, 'field paths'),
});
