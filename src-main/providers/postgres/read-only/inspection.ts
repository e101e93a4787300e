import type { Node } from 'libpg-query';
import { describeError } from '#shared/errors.ts';
import { parseStatements } from '../syntax.ts';
import type { Wire } from '../wire.ts';
import {
  type CatalogueEntry,
  findBuiltInCasts,
  findEntries,
  type FunctionEntry,
  type RelationEntry,
} from './catalogue.ts';
import { functionTrees } from './function-body.ts';
import { type Reference, referenceKey, referencesOf } from './references.ts';
import { harmlessSettings, mayHaveEffects, refusal, secretRelations } from './rules.ts';

/** Everything that a statement can reach. */
export interface Reach {
  /** Every name that was looked up, found or not. */
  references: Reference[];
  entries: CatalogueEntry[];
  /** The relations that the statement names itself. */
  named: RelationEntry[];
  /** The parsed queries of views, by OID. */
  views: Map<string, Node | undefined>;
  /** The parsed bodies of functions. */
  bodies: { via: string; trees: unknown[] }[];
}

export interface InspectOptions {
  signal: AbortSignal;
  /** Also follows materialised views, whose queries do not run but say where their values came from. */
  lineage?: boolean;
}

type Lead = Reference & { via?: string };

const label = (entry: CatalogueEntry) => (entry.class === 'function' ? `${entry.name}()` : entry.name);

/** Follows names through views, functions, operators, types, casts and policies, and refuses any that could have an effect. */
export async function inspect(wire: Wire, roots: Reference[], options: InspectOptions): Promise<Reach> {
  const casts = (await findBuiltInCasts(wire, options.signal)).map((cast) => ({ ...cast, via: 'a cast' }));
  const leads = [...roots, ...casts];
  const reach = await new Inspection(wire, options).follow(leads, false);
  // Under a function's own search path, an unqualified name could mean an object in any schema.
  const ownPath = reach.entries.some(
    (entry) => entry.class === 'function' && entry.settings?.some((setting) => setting.startsWith('search_path=')),
  );
  return ownPath ? { ...(await new Inspection(wire, options).follow(leads, true)), named: reach.named } : reach;
}

class Inspection {
  readonly #wire: Wire;
  readonly #options: InspectOptions;
  readonly #asked = new Map<string, Lead>();
  readonly #entries = new Map<string, CatalogueEntry>();
  readonly #reach: Pick<Reach, 'named' | 'views' | 'bodies'> = { named: [], views: new Map(), bodies: [] };
  #leads: Lead[] = [];

  constructor(wire: Wire, options: InspectOptions) {
    this.#wire = wire;
    this.#options = options;
  }

  async follow(roots: Lead[], anywhere: boolean): Promise<Reach> {
    for (const root of roots) this.#add([root], root.via);
    while (this.#leads.length > 0) {
      const leads = this.#leads.splice(0);
      for (const entry of await findEntries(this.#wire, leads, anywhere, this.#options.signal)) {
        const via = leads[entry.asked]?.via;
        // A table is judged again when it is also reached through a view.
        const key = entry.class + entry.oid + (entry.class === 'relation' && entry.rowSecurity && Boolean(via));
        if (this.#entries.has(key)) continue;
        this.#entries.set(key, entry);
        this.#judge(entry, via);
      }
    }
    return { ...this.#reach, references: [...this.#asked.values()], entries: [...this.#entries.values()] };
  }

  #add(references: Reference[], via: string | undefined): void {
    for (const reference of references) {
      const key = referenceKey(reference) + Boolean(via);
      if (this.#asked.has(key)) continue;
      this.#asked.set(key, reference);
      this.#leads.push({ ...reference, via });
    }
  }

  #judge(entry: CatalogueEntry, via: string | undefined): void {
    const next = via ?? label(entry);
    this.#add(entry.uses, next);
    if (entry.class === 'relation') this.#judgeRelation(entry, via);
    else if (entry.class === 'function') this.#judgeFunction(entry, via);
    else if (entry.class === 'type') this.#addExpressions(entry.checks, next);
  }

  #addExpressions(expressions: string[], via: string): void {
    for (const expression of expressions) this.#add(referencesOf(parseStatements(`SELECT ${expression}`), via), via);
  }

  #judgeRelation(relation: RelationEntry, via: string | undefined): void {
    const { name, relkind, query } = relation;
    if (relation.builtIn && secretRelations.has(name)) throw refusal(`${name} holds credentials or server files.`, via);
    if (relkind === 'f') throw refusal(`${name} is a foreign table, which another server or program answers.`, via);
    if (relkind === 't') throw refusal(`${name} holds the raw values of another table.`, via);
    if (!via) this.#reach.named.push(relation);
    // Behind a view, row security applies to the view's owner, whoever is connected.
    const policy = `the row security policy on ${name}`;
    if (relation.rowSecurityActive || via) this.#addExpressions(relation.policies, policy);
    if (query && (relkind === 'v' || this.#options.lineage)) {
      const trees = parseStatements(query);
      this.#reach.views.set(relation.oid, trees[0]);
      this.#add(referencesOf(trees, via ?? name), via ?? name);
    }
  }

  #judgeFunction(entry: FunctionEntry, via: string | undefined): void {
    const { name, language, definition } = entry;
    const readable = definition !== null && (language === 'sql' || language === 'plpgsql');
    if (!readable && mayHaveEffects(name, entry.volatile)) throw refusal(`${name}() can do more than read.`, via);
    if (definition === null) return;

    const unchecked = (why: string) => refusal(`${name}() cannot be shown to be read-only: ${why}.`, via);
    if (entry.securityDefiner) throw unchecked('it runs with the rights of its owner');
    if (!readable && language !== 'c' && language !== 'internal') throw unchecked(`it is written in ${language}`);
    const setting = entry.settings?.find((candidate) => !harmlessSettings.test(candidate));
    if (setting) throw unchecked(`it sets ${setting.split('=')[0]}`);

    let trees: unknown[];
    try {
      trees = functionTrees(language, definition, entry.source);
    } catch (error) {
      throw unchecked(describeError(error).message);
    }
    const next = via ?? label(entry);
    this.#reach.bodies.push({ via: next, trees });
    this.#add(referencesOf(trees, next), next);
  }
}
