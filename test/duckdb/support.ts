import { DuckDbProvider } from '#main/providers/duckdb/provider.ts';
import { RowCollector } from '#main/providers/sinks.ts';
import { forkChild } from '#main/providers/worker-process.ts';

export const never = new AbortController().signal;
export const unlimited = { signal: never, maxRows: Infinity, maxBytes: Infinity, timeoutMs: Infinity };

/** A provider, with `tab()` for a session and `read()` for the read-only profile. Both collect their rows. */
export function openDuckDb(path: string) {
  const provider = new DuckDbProvider({ engine: 'duckdb', path }, forkChild);
  async function tab() {
    const session = await provider.openSession(never);
    async function sql(statement: string, options = {}) {
      const sink = new RowCollector();
      return { ...(await session.run(statement, sink, { signal: never, ...options })), ...sink.table };
    }
    return Object.assign(session, { sql });
  }
  async function read(statement: string, options = {}) {
    const sink = new RowCollector();
    return { ...(await provider.queryReadOnly(statement, sink, { ...unlimited, ...options })), ...sink.table };
  }
  return { provider, tab, read, [Symbol.asyncDispose]: () => provider.close() };
}
