import { addAbortSignal } from 'node:stream';
import { CandorError, describeError } from '#shared/errors.ts';
import type { Target } from '../../calls/operation.ts';
import { type Core, openCore } from '../../core.ts';
import { resolveTarget } from '../../targets.ts';
import { readText, readTextFile } from '../../util/read-text.ts';
import { say, usageError } from './command.ts';
import { ask, canAsk } from './terminal.ts';

export function openCliCore(): Core {
  const core = openCore({ client: 'cli' });
  const { problem } = core.store;
  if (problem) say(`${problem.message} ${problem.hint}`);
  return core;
}

/** Does a command's work on its target. A missing password always comes before any work, so it starts again with one. */
export async function withTarget(text = '', work: (core: Core, target: Target) => Promise<void>): Promise<void> {
  await using core = openCliCore();
  const target = await resolveTarget(core, text);
  const { CANDOR_PASSWORD, CANDOR_SSH_SECRET, CANDOR_KEY_PASSPHRASE } = process.env;
  target.secrets.password ??= CANDOR_PASSWORD;
  target.secrets.sshSecret ??= CANDOR_SSH_SECRET;
  target.secrets.keyPassphrase ??= CANDOR_KEY_PASSPHRASE;
  try {
    await work(core, target);
  } catch (error) {
    const { code, message } = describeError(error);
    if (code !== 'password_required') throw error;
    if (!canAsk()) throw new CandorError(code, message, { hint: 'Put the password in the URL or in CANDOR_PASSWORD.' });
    say(message);
    const password = await ask('Password: ', { secret: true });
    await work(core, { ...target, secrets: { ...target.secrets, password } });
  }
}

export const fileOption = { short: 'f', value: 'FILE', help: 'Read the statement from a file' };

/** A statement comes from an argument, a file or standard input. */
export async function statementFrom(
  argument: string | undefined,
  file: string | undefined,
  signal: AbortSignal,
): Promise<string> {
  if (argument !== undefined && file !== undefined) throw usageError('Give a statement or --file, not both.');
  if (argument !== undefined) return argument;
  if (file !== undefined && file !== '-') return readTextFile(file);
  if (process.stdin.isTTY)
    throw usageError('There is no statement.', 'Give it as an argument, with -f FILE or on standard input.');
  return readText(addAbortSignal(signal, process.stdin), 'Standard input').finally(() => signal.throwIfAborted());
}
