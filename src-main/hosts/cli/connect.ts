import { addAbortSignal } from 'node:stream';
import type { Secrets } from '#shared/connection.ts';
import { CandorError, describeError } from '#shared/errors.ts';
import type { Target } from '../../calls/operation.ts';
import { type Core, type CoreOptions, openCore } from '../../core.ts';
import { resolveTarget } from '../../targets.ts';
import { readText, readTextFile } from '../../util/read-text.ts';
import { say, usageError } from './command.ts';
import { ask, canAsk } from './terminal.ts';

export function openCliCore(options: CoreOptions = { client: 'cli' }): Core {
  const core = openCore(options);
  const { problem } = core.store;
  if (problem) say(`${problem.message} ${problem.hint}`);
  return core;
}

const secretSources = {
  password: { variable: 'CANDOR_PASSWORD', prompt: 'Password: ' },
  sshSecret: { variable: 'CANDOR_SSH_SECRET', prompt: 'SSH password or passphrase: ' },
  keyPassphrase: { variable: 'CANDOR_KEY_PASSPHRASE', prompt: 'Passphrase: ' },
};

/** Does a command's work on its target. A missing secret always comes before any work, so it starts again with one. */
export async function withTarget(text = '', work: (core: Core, target: Target) => Promise<void>): Promise<void> {
  await using core = openCliCore();
  const target = await resolveTarget(core, text);
  const fromEnvironment = Object.entries(secretSources).map(([secret, { variable }]) => [
    secret,
    process.env[variable],
  ]);
  let secrets: Secrets = { ...Object.fromEntries(fromEnvironment), ...target.secrets };
  for (const asked = new Set(); ;) {
    try {
      return await work(core, { ...target, secrets });
    } catch (error) {
      const { code, message, secret = 'password' } = describeError(error);
      if (code !== 'password_required' || asked.has(secret)) throw error;
      const { variable, prompt } = secretSources[secret];
      if (!canAsk()) throw new CandorError(code, message, { hint: `Without a terminal, set ${variable}.` });
      say(message);
      asked.add(secret);
      secrets = { ...secrets, [secret]: await ask(prompt, { secret: true }) };
    }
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
