import { onTestFinished } from 'vitest';
import { PostgresProvider } from '#main/providers/postgres/provider.ts';
import { RowCollector } from '#main/providers/sinks.ts';
import { parseConnectionString } from '#shared/connection-string/parse.ts';

export const signal = new AbortController().signal;

export function providerFor(url, overrides = {}, extraSecrets = {}) {
  const { address, secrets } = parseConnectionString(url);
  return new PostgresProvider({ ...address, ...overrides }, { ...secrets, ...extraSecrets });
}

/** A provider that is closed when the test ends. */
export function connect(url, overrides, secrets) {
  const provider = providerFor(url, overrides, secrets);
  onTestFinished(() => provider.close());
  return provider;
}

export async function openSession(provider) {
  const session = await provider.openSession(signal);
  async function run(statement, options = {}) {
    const sink = new RowCollector();
    return { ...(await session.run(statement, sink, { signal, ...options })), ...sink.table };
  }
  return { session, run, value: async (statement) => (await run(statement)).rows[0][0] };
}

export async function read(provider, statement, options = {}) {
  const sink = new RowCollector();
  const budget = { maxRows: 1000, maxBytes: 1 << 20, timeoutMs: 20_000 };
  return { ...(await provider.queryReadOnly(statement, sink, { signal, ...budget, ...options })), ...sink.table };
}
