import { z } from 'zod';
import { CandorError } from '#shared/errors.ts';
import { checkStatement } from '#shared/statements.ts';
import type { Budget } from '../providers/provider.ts';
import type { Call, Mode, Operation, Profile } from './operation.ts';

const MiB = 1024 * 1024;

const modeCeilings: Record<Mode, Budget> = {
  person: { maxRows: Infinity, maxBytes: Infinity, timeoutMs: Infinity },
  plan: { maxRows: 0, maxBytes: 0, timeoutMs: 60_000 },
  auto: { maxRows: 10_000, maxBytes: 16 * MiB, timeoutMs: 300_000 },
  gateway: { maxRows: 100_000, maxBytes: 32 * MiB, timeoutMs: 30_000 },
};

const profileModes: Record<Profile, readonly Mode[]> = {
  'own-session': ['person'],
  'read-only': ['person', 'auto', 'gateway'],
  'agent-operations': ['person', 'plan', 'auto', 'gateway'],
};

const structureTimeoutMs = 60_000;

export function clampBudget(mode: Mode, profile: Profile, asked: Partial<Budget> = {}): Budget {
  const ceiling = modeCeilings[mode];
  return {
    maxRows: Math.min(ceiling.maxRows, asked.maxRows ?? Infinity),
    maxBytes: Math.min(ceiling.maxBytes, asked.maxBytes ?? Infinity),
    timeoutMs: Math.min(
      ceiling.timeoutMs,
      asked.timeoutMs ?? Infinity,
      profile === 'agent-operations' ? structureTimeoutMs : Infinity,
    ),
  };
}

/** Refuses the call, or gives its validated input. */
export function authorize<Input>(operation: Operation<Input, unknown>, call: Call<Input>): Input {
  const { caller, target } = call;
  if (!operation.modes.includes(caller.mode) || !profileModes[operation.profile].includes(caller.mode)) {
    throw new CandorError('forbidden', `${operation.id} cannot be called in ${caller.mode} mode.`);
  }
  if (operation.profile === 'own-session' && target.readOnly) {
    throw new CandorError('forbidden', `${target.name} is read-only.`, {
      hint: 'Turn the switch off in its settings to write.',
    });
  }
  const parsed = operation.input.safeParse(call.input);
  if (!parsed.success) throw new CandorError('invalid_argument', z.prettifyError(parsed.error));
  checkStatement(operation.statement?.(parsed.data) ?? '', target.address.engine);

  const reason = call.confirmed ? undefined : operation.confirm?.(parsed.data, target.address.engine);
  if (reason) throw new CandorError('confirmation_required', reason);
  return parsed.data;
}
