import { randomUUID } from 'node:crypto';
import { CandorError } from '#shared/errors.ts';
import type { Completion } from '#shared/result.ts';
import type { RowSink } from '../providers/provider.ts';
import { type AuditEntry, type AuditTrail, audited, type Tally } from './audited.ts';
import { withDeadline } from './deadline.ts';
import type { Call, Operation } from './operation.ts';
import { authorize, clampBudget } from './policy.ts';
import type { ProviderPool } from './provider-pool.ts';

/** The only way to a database: record the intent, authorise, clamp, execute under a deadline, record the outcome. */
export function runAuditedAgentCall<Input, Output>(
  { audit, providers }: { audit: AuditTrail; providers: ProviderPool },
  operation: Operation<Input, Output>,
  call: Call<Input>,
): Promise<Output> {
  return audited(audit, auditEntry(operation, call), async (tally) => {
    const { caller, target } = call;
    const input = authorize(operation, call);
    const budget = clampBudget(caller.mode, operation.profile, call.budget);
    const withheld = caller.mode === 'person' ? undefined : target.withheld;
    await using session = borrowSession(providers, operation, call);

    const output = await withDeadline(budget.timeoutMs, call.signal, async (signal) => {
      const { secrets: _, ...connection } = target;
      const provider = await providers.provider(target);
      const sink = counted(call.artifact, tally);
      const options = { ...budget, signal, withheld };
      return operation.run({ provider, session: () => session.take(signal), connection, sink, options }, input);
    }).catch(session.fail);

    const { affected, truncated }: Partial<Completion> = output ?? {};
    tally.rowCount ??= affected ?? null;
    tally.truncated = truncated ?? null;
    return output;
  });
}

function auditEntry<Input>(
  operation: Operation<Input, unknown>,
  { caller, target, input, audit }: Call<Input>,
): AuditEntry {
  const { address } = target;
  return {
    caller,
    engine: address.engine,
    server: target.name,
    database: audit?.database ?? ('path' in address ? address.path : address.database),
    tool: audit?.tool ?? operation.id,
    statement: audit?.statement ?? operation.statement?.(input),
    reason: audit?.reason,
    requestId: audit?.requestId,
  };
}

/** The call's session, opened when the operation asks for it. It is kept only if it has an id and is still whole. */
function borrowSession<Input>(providers: ProviderPool, operation: Operation<Input, unknown>, call: Call<Input>) {
  let id: string | undefined;
  let keep = call.sessionId !== undefined;
  return {
    take(signal: AbortSignal) {
      if (operation.profile !== 'own-session')
        throw new CandorError('forbidden', `${operation.id} may not hold a session.`);
      id ??= call.sessionId ?? randomUUID();
      return providers.session(id, call.target, signal);
    },
    fail: (error: unknown): never => {
      if (error instanceof CandorError && error.details.sessionLost) keep = false;
      throw error;
    },
    async [Symbol.asyncDispose]() {
      if (id === undefined) return;
      if (keep) providers.settle(id);
      else await providers.closeSession(id);
    },
  };
}

function counted(artifact: RowSink | undefined, tally: Tally): RowSink {
  return {
    columns(columns) {
      tally.rowCount ??= 0;
      artifact?.columns(columns);
    },
    rows(batch) {
      tally.rowCount = (tally.rowCount ?? 0) + batch.rowCount;
      return artifact?.rows(batch);
    },
  };
}
