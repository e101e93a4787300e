import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import Database from 'better-sqlite3';
import { runStatement } from '#main/calls/operations/statements.ts';
import { openCore } from '#main/core.ts';
import { RowCollector } from '#main/providers/sinks.ts';
import { parseTarget } from '#main/targets.ts';
import type { Engine } from '#shared/engine.ts';
import { splitStatements } from '#shared/statements.ts';
import { createMongoDatabase, createPostgresDatabase, scratchDir } from './servers.ts';

/** A core with an empty data folder. Dispose of it. `run` gives a script's last result. */
export function testCore(options = {}) {
  const core = openCore({ client: 'test', home: scratchDir(), ...options });
  async function run(target, script: string, call = {}) {
    let last;
    for (const { text } of splitStatements(script, target.address.engine)) {
      const artifact = new RowCollector();
      const request = { caller: core.person, target, input: { statement: text }, artifact, confirmed: true };
      last = { ...(await core.door(runStatement, { ...request, sessionId: target.id, ...call })), ...artifact.table };
    }
    return last;
  }
  return Object.assign(core, { run });
}

export const targetOf = (location: string) => ({ id: randomUUID(), ...parseTarget(location) });

const creators = {
  sqlite(script) {
    const path = join(scratchDir(), 'test.sqlite');
    new Database(path).exec(script).close();
    return path;
  },
  async duckdb(script) {
    const path = join(scratchDir(), 'test.duckdb');
    const instance = await DuckDBInstance.create(path);
    const connection = await instance.connect();
    if (script) await connection.run(script);
    connection.closeSync();
    instance.closeSync();
    return path;
  },
  postgres: async (script) => (await createPostgresDatabase(script)).url,
  async mongodb(script) {
    const { url } = await createMongoDatabase();
    await using core = testCore();
    await core.run(targetOf(url), script);
    return url;
  },
};

/** A new database, filled by SQL or by MongoDB envelopes. `location` is its path or URL. */
export async function createDatabase(engine: Engine, script = '') {
  const location: string = await creators[engine](script);
  return { location, target: targetOf(location) };
}
