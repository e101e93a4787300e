import { mkdirSync } from 'node:fs';
import { type DuckDBConnection, DuckDBInstance, type DuckDBValue } from '@duckdb/node-api';

/** No instance fetches or loads an extension unless a person's statement says INSTALL or LOAD. */
export function createInstance(path: string, options: Record<string, string> = {}): Promise<DuckDBInstance> {
  return DuckDBInstance.create(path, {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    ...options,
  });
}

/** DuckDB would make the folder itself when it first spills rows, readable by everyone. */
export function createInMemory(scratch: string): Promise<DuckDBInstance> {
  mkdirSync(scratch, { recursive: true, mode: 0o700 });
  return createInstance(':memory:', { temp_directory: scratch });
}

export type Connection = DuckDBConnection & Disposable;

export async function connect(instance: DuckDBInstance): Promise<Connection> {
  const connection = await instance.connect();
  await connection.run('SET errors_as_json = true');
  return Object.assign(connection, { [Symbol.dispose]: () => connection.closeSync() });
}

/** DuckDB forgets an interrupt that arrives before a statement has begun, so it is repeated until the work ends. */
export async function interruptible<T>(
  connection: DuckDBConnection,
  signal: AbortSignal,
  work: () => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  let timer: NodeJS.Timeout | undefined;
  const stop = () => {
    connection.interrupt();
    timer = setInterval(() => connection.interrupt(), 5);
  };
  signal.addEventListener('abort', stop);
  try {
    return await work();
  } catch (error) {
    signal.throwIfAborted();
    throw error;
  } finally {
    signal.removeEventListener('abort', stop);
    clearInterval(timer);
  }
}

/** Rows of one of Candor's own queries. A person's values never come this way. */
export async function select<Row>(connection: DuckDBConnection, sql: string, values?: DuckDBValue[]): Promise<Row[]> {
  return (await connection.runAndReadAll(sql, values)).getRowObjectsJS() as Row[];
}
