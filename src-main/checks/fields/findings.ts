import { closestName } from '#shared/closest.ts';
import type { Inventory } from '#shared/inventory.ts';
import type { JsonString } from '#shared/mongo/json.ts';
import { sampling } from '#shared/mongo/sampling.ts';
import type { FieldsCheck, Span, UnseenPath } from '#shared/verdict.ts';
import { fieldOf, sampledShape, segmentsOf, type Shape, unknown } from './shape.ts';
import { closestPath, slipOf } from './suggest.ts';

/** A path or name as written. `end` is its offset in the text, unless escapes make that unsure. */
export interface Reference {
  path: string;
  end?: number;
  /** For the reader: what the path hangs from, such as the array of an `$elemMatch`. */
  within?: string;
}

/** `optional` is for a name that the statement creates or expects to be absent. Only a slip of the hand is reported. */
export type Need = 'required' | 'optional';

export function referenceTo(
  node: JsonString | ({ value?: undefined } & Span),
  text = node.value ?? '',
  skip = 0,
): Reference {
  return { path: text.slice(skip), end: node.end - node.start - 2 === text.length ? node.end - 1 : undefined };
}

const spanOf = (path: string, end?: number) => (end === undefined ? undefined : { start: end - path.length, end });
const ending = (closest?: string) => (closest ? `; closest: ${closest}.` : '.');
const arrayPosition = /^(?:\d+|\$|\$\[\w*])$/;
const suggestionsAtMost = 50;

/** Follows references through shapes, and keeps what it could not find or could not decide. */
export class Findings {
  readonly #inventory: Inventory;
  readonly #collection: string;
  readonly #unseen = new Map<string, UnseenPath>();
  readonly #undecided = new Set<string>();

  constructor(inventory: Inventory, collection: string) {
    this.#inventory = inventory;
    this.#collection = collection;
  }

  get check(): FieldsCheck {
    return { kind: 'checked', unseen: [...this.#unseen.values()], undecided: [...this.#undecided] };
  }

  undecided(what: string): Shape {
    this.#undecided.add(what);
    return unknown;
  }

  /** What follows from a reported name is not reported again. */
  unseen(finding: UnseenPath): Shape {
    if (!this.#unseen.has(finding.message)) this.#unseen.set(finding.message, finding);
    return unknown;
  }

  collection({ path: name, end }: Reference, need: Need = 'required'): Shape {
    const { tables, truncated } = this.#inventory;
    const table = tables.find((candidate) => candidate.name === name);
    if (table) return sampledShape(table);
    if (name.startsWith('system.') || (truncated && tables.length >= sampling.collections)) return this.undecided(name);
    const names = tables.map((candidate) => candidate.name);
    const closest = need === 'required' ? closestName(name, names) : slipOf(name, names);
    if (need === 'optional' && !closest) return this.undecided(name);
    const message = `No collection named ${name} was found${ending(closest)}`;
    return this.unseen({ path: name, closest, message, span: spanOf(name, end) });
  }

  path(root: Shape, reference: Reference, need: Need = 'required'): Shape {
    const segments = segmentsOf(reference.path);
    const label = reference.within ? `${reference.within}.${reference.path}` : reference.path;
    let shape = root;
    for (const [index, key] of segments.entries()) {
      const field = fieldOf(shape, key);
      if (field) shape = field;
      // The sample does not say what an array holds, or how many.
      else if ((shape.array || typeof shape.origin === 'string') && arrayPosition.test(key))
        return this.undecided(label);
      else if (shape.open && !shape.fields.has(key)) return this.undecided(label);
      else if (need === 'optional' && !slipOf(key, shape.fields.keys())) return this.undecided(label);
      else return this.#missing(root, shape, segments, index, reference);
    }
    return shape;
  }

  #missing(root: Shape, parent: Shape, segments: string[], index: number, { path, end }: Reference): Shape {
    const remover = parent.fields.get(segments[index] ?? '');
    const { origin } = parent;
    const span = spanOf(path, end);
    if (typeof remover === 'string') {
      return this.unseen({ path, span, message: `${path} was removed by an earlier ${remover} stage.` });
    }
    const closest = this.#unseen.size < suggestionsAtMost ? closestPath(root, parent, segments, index) : undefined;
    if (typeof origin !== 'object') {
      const message = `${path} is not among the fields that ${origin ?? 'an earlier stage'} gives${ending(closest)}`;
      return this.unseen({ path, closest, span, message });
    }
    const { name, sample } = origin.table;
    const documents =
      sample?.documents === 1 ? 'one sampled document' : `${sample?.documents ?? sampling.documents} sampled documents`;
    const message = `${path} was not seen in the ${documents}${name === this.#collection ? '' : ` of ${name}`}${ending(closest)}`;
    // Searching the collection makes sense only where the path is written as the collection has it.
    const asStored = origin.path.join('.') === segments.slice(0, index).join('.');
    return this.unseen({ path, closest, span, message, collection: asStored ? name : undefined });
  }
}
