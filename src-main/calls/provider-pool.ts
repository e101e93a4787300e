import { CandorError } from '#shared/errors.ts';
import type { TransactionState } from '#shared/result.ts';
import type { BaseDatabaseProvider, Session } from '../providers/provider.ts';
import type { Target } from './operation.ts';

interface HeldSession {
  session: Session;
  provider: BaseDatabaseProvider;
  /** As the last call left it. */
  transaction: TransactionState;
}

function lostSession({ transaction }: HeldSession): CandorError {
  const lost =
    transaction === 'idle' ? 'Temporary tables and settings' : 'The open transaction, temporary tables and settings';
  return new CandorError('unavailable', `The connection was closed since the last statement. ${lost} went with it.`, {
    hint: 'This statement was not run. Run it again to continue on a new connection.',
    sessionLost: true,
  });
}

/** Owns one provider a connection, and the sessions that outlive a call. Only the door takes from it. */
export class ProviderPool {
  readonly #create: (target: Target) => Promise<BaseDatabaseProvider>;
  readonly #providers = new Map<string, { settings: string; provider: Promise<BaseDatabaseProvider> }>();
  readonly #sessions = new Map<string, HeldSession & { connectionId: string }>();

  constructor(create: (target: Target) => Promise<BaseDatabaseProvider>) {
    this.#create = create;
  }

  /** A new address or secret replaces the provider. */
  provider(target: Target): Promise<BaseDatabaseProvider> {
    const settings = JSON.stringify([target.address, target.secrets]);
    const held = this.#providers.get(target.id);
    if (held?.settings === settings) return held.provider;
    const provider = this.disconnect(target.id).then(() => this.#create(target));
    this.#providers.set(target.id, { settings, provider });
    return provider;
  }

  /** A lost session is reported once, so that no statement runs outside the transaction it was written for. */
  async session(id: string, target: Target, signal: AbortSignal): Promise<Session> {
    const provider = await this.provider(target);
    const held = this.#sessions.get(id);
    if (held) {
      if (held.provider === provider && !held.session.closed) return held.session;
      await this.closeSession(id);
      if (held.transaction !== 'idle' || (held.provider === provider && held.connectionId === target.id))
        throw lostSession(held);
    }
    const session = await provider.openSession(signal);
    this.#sessions.set(id, { session, provider, connectionId: target.id, transaction: 'idle' });
    return session;
  }

  /** Notes how a call left its session. */
  settle(id: string): void {
    const held = this.#sessions.get(id);
    if (held && !held.session.closed) held.transaction = held.session.transaction;
  }

  transaction(id: string): TransactionState {
    return this.#sessions.get(id)?.transaction ?? 'idle';
  }

  /** The sessions that were left inside a transaction. It is `lost` once their connection has gone. */
  transactions(): Record<string, TransactionState | 'lost'> {
    const inside = [...this.#sessions].filter(([, { transaction }]) => transaction !== 'idle');
    return Object.fromEntries(
      inside.map(([id, { session, transaction }]) => [id, session.closed ? 'lost' : transaction]),
    );
  }

  async closeSession(id: string): Promise<void> {
    const held = this.#sessions.get(id);
    this.#sessions.delete(id);
    await held?.session.close();
  }

  async disconnect(connectionId: string): Promise<void> {
    const held = this.#providers.get(connectionId);
    this.#providers.delete(connectionId);
    const provider = await held?.provider.catch(() => undefined);
    await provider?.close();
  }

  async close(): Promise<void> {
    this.#sessions.clear();
    await Promise.all([...this.#providers.keys()].map((id) => this.disconnect(id)));
  }
}
