import type { AuditTrail } from './calls/audited.ts';
import type { Caller, Door } from './calls/operation.ts';
import { ProviderPool } from './calls/provider-pool.ts';
import { runAuditedAgentCall } from './calls/run-audited-agent-call.ts';
import { createProvider } from './providers/create-provider.ts';
import { forkChild, type LaunchChild } from './providers/worker-process.ts';
import { dataFolder } from './store/home.ts';
import { keepTidy } from './store/housekeeping.ts';
import type { Keychain } from './store/secrets.ts';
import { openStore, type Store } from './store/store.ts';

export interface CoreOptions {
  /** Names the host in the audit trail. */
  client: string;
  home?: string;
  keychain?: Keychain;
  launch?: LaunchChild;
  /** Replaces the embedded audit trail. */
  audit?: AuditTrail;
}

/** What every host is built on. */
export interface Core extends AsyncDisposable {
  home: string;
  store: Store;
  audit: AuditTrail;
  door: Door;
  launch: LaunchChild;
  /** The person at this machine. The agent calls as them, in its own mode. */
  person: Caller;
  /** What can be done about connections without reaching a database. */
  pool: Pick<ProviderPool, 'transaction' | 'transactions' | 'closeSession' | 'disconnect'>;
}

export function openCore({ client, home = dataFolder(), keychain, launch = forkChild, ...options }: CoreOptions): Core {
  const store = openStore(home, keychain);
  const audit = options.audit ?? store.audit;
  const providers = new ProviderPool(({ address, secrets }) => createProvider(address, secrets, launch));
  const underWay = new Set<Promise<unknown>>();
  const tidying = keepTidy(store);
  return {
    home,
    store,
    audit,
    launch,
    pool: providers,
    person: { mode: 'person', subject: `local:${process.env.USER ?? process.env.USERNAME ?? 'user'}`, client },
    door(operation, call) {
      const result = runAuditedAgentCall({ audit, providers }, operation, call).finally(() => underWay.delete(result));
      underWay.add(result);
      return result;
    },
    async [Symbol.asyncDispose]() {
      tidying[Symbol.dispose]();
      // Closing the providers ends the calls under way, which then record their outcomes.
      await providers.close();
      await Promise.allSettled(underWay);
      await providers.close();
      store.db.close();
    },
  };
}
