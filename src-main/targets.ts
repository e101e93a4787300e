import { closeSync, existsSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import { basename, extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseConnectionString } from '#shared/connection-string/parse.ts';
import type { Address, Secrets } from '#shared/connection.ts';
import { dataFormatOf } from '#shared/data-file.ts';
import { CandorError } from '#shared/errors.ts';
import type { Target } from './calls/operation.ts';
import type { Core } from './core.ts';
import { expandHome } from './util/expand-home.ts';

export const sampleId = 'sample';

function engineOfFile(path: string): 'sqlite' | 'duckdb' {
  const header = Buffer.alloc(16);
  const file = openSync(path, 'r');
  try {
    readSync(file, header);
  } finally {
    closeSync(file);
  }
  if (header.toString('latin1') === 'SQLite format 3\0') return 'sqlite';
  if (header.toString('latin1', 8, 12) === 'DUCK' || dataFormatOf(path)) return 'duckdb';
  if (statSync(path).size === 0 && /^\.(db|sqlite3?)$/i.test(extname(path))) return 'sqlite';
  throw new CandorError('invalid_argument', `${path} is not a SQLite or DuckDB database, or is damaged.`, {
    hint: 'Candor also opens files that end in .csv, .tsv, .json, .jsonl or .parquet.',
  });
}

function parseFile(text: string): { name: string; address: Address } {
  const given = text.startsWith('file://') ? fileURLToPath(text) : resolve(expandHome(text));
  if (!statSync(given, { throwIfNoEntry: false })?.isFile()) {
    // Text that is no path may be a mistyped connection string, with a password in it.
    const what = /[@=]|:\/\//.test(text)
      ? 'That is not a file or a connection string that Candor knows.'
      : `There is no file at ${given}.`;
    throw new CandorError('invalid_argument', what, {
      hint: 'Give a postgres:// or mongodb:// URL, an existing file, the name of a saved connection, or "sample".',
    });
  }
  const path = realpathSync(given);
  return { name: basename(path), address: { engine: engineOfFile(path), path } };
}

/** Reads a connection string or a file's path. */
export function parseTarget(text: string): { name: string; address: Address; secrets: Secrets } {
  return parseConnectionString(text) ?? { ...parseFile(text), secrets: {} };
}

export async function sampleTarget({ home }: Pick<Core, 'home'>): Promise<Target> {
  const path = join(home, 'sample.sqlite');
  if (!existsSync(path)) (await import('./sample/create-sample.ts')).createSample(path);
  return { id: sampleId, name: 'Sample shop', address: { engine: 'sqlite', path }, secrets: {} };
}

/** What a person means by a target. A saved connection to the same address lends its settings, such as read-only. */
export async function resolveTarget(core: Core, text: string): Promise<Target> {
  const { connections } = core.store;
  const saved = connections.list();
  const named = saved.find(({ name }) => name === text);
  if (named && (named.id === sampleId || !existsSync(text))) return connections.target(named.id);

  const target = text === sampleId ? await sampleTarget(core) : { id: crypto.randomUUID(), ...parseTarget(text) };
  const same = saved.find(({ address }) => sameAddress(address, target.address));
  return same ? connections.withSecrets(same, target.secrets) : target;
}

export function sameAddress(a: Address, b: Address): boolean {
  const canonical = (address: Address) =>
    JSON.stringify(
      Object.entries(address)
        .filter(([, value]) => value !== undefined)
        .toSorted(([x], [y]) => x.localeCompare(y)),
    );
  return canonical(a) === canonical(b);
}
