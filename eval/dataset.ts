import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import Database from 'better-sqlite3';
import { z } from 'zod';
import type { Target } from '#main/calls/operation.ts';
import { readSchema } from '#main/calls/operations/structure.ts';
import { type Core, openCore } from '#main/core.ts';
import { readTextFile } from '#main/util/read-text.ts';
import { CandorError, describeError } from '#shared/errors.ts';
import type { Inventory } from '#shared/inventory.ts';

export interface Question {
  /** Its place in the file. */
  index: number;
  db: string;
  question: string;
  sql: string;
}

const entries = z.array(
  z.union([
    z.object({ db: z.string(), question: z.string(), sql: z.string() }),
    z
      .object({ db_id: z.string(), question: z.string(), query: z.string() })
      .transform(({ db_id, question, query }) => ({ db: db_id, question, sql: query })),
  ]),
);

/**
 * A folder in Spider's format: `dev.json` with `database/ID/ID.sqlite`, or `queries.json` with `data/ID.sqlite` and,
 * for databases whose rows are missing, `ddl/ID.sql`. It is read through a core of its own, whose store is thrown away.
 */
export class Dataset implements AsyncDisposable {
  readonly #folder: string;
  readonly #scratch = mkdtempSync(join(tmpdir(), 'candor-eval-'));
  readonly core: Core = openCore({ client: 'eval', home: this.#scratch });

  constructor(folder: string) {
    // npm runs a script in the project's folder, wherever it was asked to.
    this.#folder = resolve(process.env.INIT_CWD ?? '', folder);
  }

  async questions(): Promise<Question[]> {
    const file = this.#find('dev.json', 'queries.json');
    if (!file) throw new CandorError('invalid_argument', `${this.#folder} holds neither dev.json nor queries.json.`);
    try {
      return entries.parse(JSON.parse(await readTextFile(file))).map((entry, index) => ({ index, ...entry }));
    } catch (error) {
      const why =
        error instanceof z.ZodError
          ? `entry ${String(error.issues[0]?.path[0] ?? 0)} is not one`
          : describeError(error).message;
      throw new CandorError('invalid_argument', `${file} is not a list of questions: ${why}.`, {
        hint: 'Each has db_id, question and query, or db, question and sql.',
      });
    }
  }

  /** Undefined where the folder lacks the database's rows. */
  target(db: string): Target | undefined {
    const path = this.#find(`database/${db}/${db}.sqlite`, `data/${db}.sqlite`);
    return path ? targetAt(db, path) : undefined;
  }

  /** The database, or an empty one with its tables. */
  structure(db: string): Target {
    return this.target(db) ?? this.#fromDdl(db);
  }

  async inventory(db: string): Promise<Inventory> {
    const target = this.structure(db);
    const inventory = await this.core.door(readSchema, { caller: this.core.person, target, input: {} });
    await this.core.pool.disconnect(target.id);
    return inventory;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.core[Symbol.asyncDispose]();
    rmSync(this.#scratch, { recursive: true });
  }

  #fromDdl(db: string): Target {
    const ddl = this.#find(`ddl/${db}.sql`);
    if (!ddl) throw new CandorError('invalid_argument', `${this.#folder} holds no database or DDL for ${db}.`);
    const path = join(mkdtempSync(join(this.#scratch, 'ddl-')), 'empty.sqlite');
    new Database(path).exec(readFileSync(ddl, 'utf8')).close();
    return targetAt(db, path);
  }

  #find(...names: string[]): string | undefined {
    return names.map((name) => join(this.#folder, name)).find((path) => existsSync(path));
  }
}

const targetAt = (db: string, path: string): Target => ({
  id: db,
  name: db,
  address: { engine: 'sqlite', path },
  secrets: {},
});
