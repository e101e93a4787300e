import { randomUUID } from 'node:crypto';
import type { Node } from 'libpg-query';
import { DatabaseError, serialize } from 'pg-protocol';
import { CandorError } from '#shared/errors.ts';
import type { Completion } from '#shared/result.ts';
import { quoteTable } from '#shared/sql/quote.ts';
import { tokenize } from '#shared/sql/tokens.ts';
import type { ReadOptions, RowSink } from '../../provider.ts';
import type { ColumnTypes, KnownTypes } from '../column-types.ts';
import { sqlState, translate } from '../errors.ts';
import { bindParameters } from '../parameters.ts';
import type { Pool } from '../pool.ts';
import { command, execute, select, sync } from '../queries.ts';
import { ResultStream } from '../result-stream.ts';
import { loadParser, parseStatements } from '../syntax.ts';
import type { Wire } from '../wire.ts';
import { inspect } from './inspection.ts';
import { type Reference, referenceKey, referencesOf } from './references.ts';
import { refusal } from './rules.ts';
import { stampExpression } from './stamp.ts';
import { checkWithheld } from './withheld.ts';

/** An inspection's finding that a set of names is safe to read. */
interface Clearance {
  /** Parsing this takes the read's locks, so that its tables and views cannot be replaced after `check`. */
  lock: Buffer;
  /** A query that fails unless the catalogue is still as it was inspected. */
  check: string;
  /** What `check` is prepared as. */
  name: string;
  types: KnownTypes;
}

const maxClearances = 256;
const maxInspections = 3;
const int32Max = 2 ** 31 - 1;

const step = (text: string) => Buffer.concat([serialize.parse({ text }), serialize.bind(), serialize.execute()]);
const unlock = 'SELECT pg_advisory_unlock_all()';
const begin = step('BEGIN READ ONLY');
const end = Buffer.concat([step(unlock), step('ROLLBACK'), sync]);

/** The parser reads strings the standard way, so the server must too. */
function settings(wire: Wire, timeoutMs: number): string[] {
  const timeout = `SET LOCAL statement_timeout = ${timeoutMs > int32Max ? 0 : Math.max(1, Math.ceil(timeoutMs))}`;
  const standard = wire.settings.get('standard_conforming_strings') === 'on';
  return standard ? [timeout] : [timeout, 'SET LOCAL standard_conforming_strings = on'];
}

/** In another encoding the server folds and shortens such a name differently, and would look up one that was not inspected. */
function checkNames(wire: Wire, statement: string): void {
  const encoding = wire.settings.get('server_encoding');
  if (encoding === 'UTF8') return;
  for (const { kind, text } of tokenize(statement, 'postgres')) {
    const differs = kind === 'word' && text !== text.toLowerCase();
    const long = (kind === 'word' || kind === 'quoted') && Buffer.byteLength(text) > 63;
    if (/\P{ASCII}/u.test(text) && (differs || long)) {
      const hint = 'Write it exactly, in double quotes. Such a name may be 61 bytes of UTF-8 at most.';
      throw refusal(`The name ${text} cannot be checked in a ${encoding} database.`, undefined, hint);
    }
  }
}

/**
 * The read-only profile. A statement is parsed, all that it can reach is inspected, and it runs in a read-only
 * transaction that is rolled back. Names that were cleared before cost one round trip, which also proves the clearance.
 */
export class Reader {
  readonly #pool: Pool;
  readonly #types: ColumnTypes;
  readonly #clearances = new Map<string, Clearance>();
  readonly #prepared = new WeakMap<Wire, Set<string>>();
  readonly #parser = loadParser();

  constructor(pool: Pool, types: ColumnTypes) {
    this.#pool = pool;
    this.#types = types;
  }

  async read(statement: string, sink: RowSink, options: ReadOptions): Promise<Completion> {
    const { signal, maxRows, timeoutMs, withheld = [] } = options;
    const { text, values } = bindParameters(statement, options.parameters);
    const request = execute(text, values, maxRows < int32Max ? Math.floor(maxRows) + 1 : 0);
    await this.#parser;
    const [tree, ...more] = parseStatements(text);
    if (!tree || more.length > 0) throw refusal('Only one statement can run here.');
    const references = referencesOf(tree);
    // With withheld columns a verdict depends on more than the names, so none is kept.
    const key = withheld.length === 0 && references.map(referenceKey).join('\0');

    return this.#pool.use(signal, async (wire) => {
      checkNames(wire, text);
      const started = performance.now();
      try {
        const known = key !== false && this.#clearances.get(key);
        let completion = known && (await this.#run(wire, known, true, request, sink, options));
        for (let inspections = 0; !completion; inspections++) {
          if (key !== false) this.#clearances.delete(key);
          if (inspections === maxInspections) {
            throw new CandorError('conflict', 'The definitions that this statement uses keep changing.', {
              hint: 'Try again.',
            });
          }
          const clearance = await this.#clear(wire, tree, references, options);
          if (key !== false) this.#remember(key, clearance);
          completion = await this.#run(wire, clearance, false, request, sink, options);
        }
        return completion;
      } catch (error) {
        if (wire.transaction !== 'idle') await command(wire, `ROLLBACK; ${unlock}`).catch(() => wire.close());
        if (sqlState(error) === '57014' && performance.now() - started >= timeoutMs) {
          throw new CandorError('timeout', `The statement was stopped after ${timeoutMs / 1000} s.`);
        }
        throw translate(error, text);
      }
    });
  }

  #remember(key: string, clearance: Clearance): void {
    const [oldest = ''] = this.#clearances.keys();
    if (this.#clearances.size >= maxClearances) this.#clearances.delete(oldest);
    this.#clearances.set(key, clearance);
  }

  /** The stamp is read in the inspection's own snapshot, so a change that the inspection missed makes it differ. */
  async #clear(wire: Wire, tree: Node, references: Reference[], { signal, timeoutMs, withheld = [] }: ReadOptions) {
    const opening = [
      'BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY',
      'SET LOCAL jit = off',
      ...settings(wire, timeoutMs),
    ];
    await command(wire, opening.join('; '), signal);
    const reach = await inspect(wire, references, { signal, lineage: withheld.length > 0 });
    if (withheld.length > 0) await checkWithheld(wire, tree, reach, withheld, signal);
    const expression = stampExpression(reach);
    const [stamp] = await select<[string]>(wire, `SELECT ${expression}`, [], signal);
    await command(wire, 'ROLLBACK', signal);

    const tables = reach.named
      .filter(({ lockable }) => lockable)
      .map((table, index) => `${quoteTable(table)} t${index}`);
    return {
      lock: serialize.parse({ text: tables.length > 0 ? `SELECT FROM ${tables.join()}` : '' }),
      check: `SELECT (CASE ${expression} WHEN ${stamp?.[0]} THEN '1' ELSE 'the catalogue changed' END)::int`,
      name: `candor_${randomUUID()}`,
      types: new Map(),
    };
  }

  /** Undefined if the clearance no longer holds. The server skips all that follows a failure, so nothing has run. */
  async #run(
    wire: Wire,
    clearance: Clearance,
    reused: boolean,
    request: Buffer[],
    sink: RowSink,
    options: ReadOptions,
  ) {
    const { signal, maxRows, maxBytes } = options;
    const steps = [begin, ...settings(wire, options.timeoutMs).map(step)];
    const check = reused ? this.#preparedCheck(wire, clearance) : [step(clearance.check)];
    const stream = new ResultStream(wire, sink, {
      signal,
      maxRows,
      maxBytes,
      preamble: steps.length + 1,
      columns: (fields) => this.#types.columns(fields, clearance.types, signal),
    });
    try {
      return await stream.run([...steps, clearance.lock, ...check, ...request, end]);
    } catch (error) {
      if (stream.started || !(error instanceof DatabaseError)) throw error;
      if (error.code === '57014' || (!reused && !/^(22P02|42P01)$/.test(error.code ?? ''))) throw error;
      await command(wire, 'ROLLBACK', signal);
      return undefined;
    }
  }

  /** If a pooler or a cancel loses the prepared statement, the check fails, which only costs an inspection. */
  #preparedCheck(wire: Wire, { name, check }: Clearance): Buffer[] {
    const names = this.#prepared.get(wire) ?? new Set();
    const messages = [serialize.bind({ statement: name }), serialize.execute()];
    if (names.has(name)) return messages;
    this.#prepared.set(wire, names.add(name));
    const [oldest = ''] = names;
    if (names.size > maxClearances && names.delete(oldest))
      messages.unshift(serialize.close({ type: 'S', name: oldest }));
    return [serialize.parse({ name, text: check }), ...messages];
  }
}
