import type { ZodType } from 'zod';
import type { Connection, Secrets } from '#shared/connection.ts';
import type { Engine } from '#shared/engine.ts';
import type { BaseDatabaseProvider, Budget, RowSink, Session } from '../providers/provider.ts';

/** `person` is the window or the command line. The host decides the mode; no payload can claim one. */
export type Mode = 'person' | 'plan' | 'auto' | 'gateway';

export interface Caller {
  mode: Mode;
  subject: string;
  email?: string;
  groups?: string[];
  client?: string;
  ip?: string;
}

/** A connection with its secrets. It never leaves the main process. */
export interface Target extends Connection {
  secrets: Secrets;
}

/**
 * What an operation may hold, and its ceilings.
 * `own-session`: the person's own rights. `agent-operations`: structure only. `read-only`: rows, and no effect.
 */
export type Profile = 'own-session' | 'agent-operations' | 'read-only';

export interface Call<Input> {
  caller: Caller;
  target: Target;
  input: Input;
  /** Abort with a `CandorError` to word the audit row. */
  signal?: AbortSignal;
  /** Clamped to the ceilings of the profile and the mode. */
  budget?: Partial<Budget>;
  /** Receives the rows. */
  artifact?: RowSink;
  /** Calls with one id share a session. Without it, an operation gets a session that ends with the call. */
  sessionId?: string;
  /** The person has answered the confirmation gate for this call. */
  confirmed?: boolean;
  /** For the audit row. `tool` replaces the operation's id; `statement` is the text as the caller sent it. */
  audit?: { tool?: string; database?: string; reason?: string; requestId?: string; statement?: string };
}

export interface OperationContext {
  provider: BaseDatabaseProvider;
  /** Only the `own-session` profile may take one. */
  session(): Promise<Session>;
  connection: Connection;
  /** Counts rows for the audit row on their way to the call's artifact. */
  sink: RowSink;
  /** The call's signal and deadline, its clamped budget, and the columns withheld from this caller. */
  options: Budget & { signal: AbortSignal; withheld: Connection['withheld'] };
}

export interface Operation<Input, Output> {
  id: string;
  input: ZodType<Input>;
  profile: Profile;
  modes: readonly Mode[];
  /** The text for the audit row. */
  statement?(input: NoInfer<Input>): string;
  /** Why the person must confirm first, if they must. */
  confirm?(input: NoInfer<Input>, engine: Engine): string | undefined;
  /** An output with a `truncated` or `affected` member has it copied to the audit row. */
  run(context: OperationContext, input: Input): Promise<Output>;
}

export function defineOperation<Input, Output>(operation: Operation<Input, Output>): Operation<Input, Output> {
  return operation;
}

/** `runAuditedAgentCall`, bound to an audit trail and a set of providers. Features receive this, never a provider. */
export type Door = <Input, Output>(operation: Operation<Input, Output>, call: Call<Input>) => Promise<Output>;
