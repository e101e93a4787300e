import type { TableInfo } from '#shared/inventory.ts';
import { limits } from '#shared/limits.ts';
import { sampling } from '#shared/mongo/sampling.ts';

/** What is known of a value. An array has the shape of its elements, since a path passes through it. */
export interface Shape {
  /** A string names the stage that removed the field. */
  fields: Map<string, Shape | string>;
  /** Other fields may exist, so a missing one is undecided. */
  open: boolean;
  array?: boolean;
  /** Where the list of fields comes from: a place in a collection's sample, or the stage that built it. */
  origin?: { table: TableInfo; path: string[] } | string;
}

export const unknown: Shape = { fields: new Map(), open: true };
export const emptyShape = (origin?: Shape['origin']): Shape => ({ fields: new Map(), open: false, origin });
export const arrayOf = (shape: Shape): Shape => ({ ...shape, array: true });

/** Nothing can be stored deeper than the limit, so the rest of a longer path is left in one piece. */
export function segmentsOf(path: string): string[] {
  const segments = path.split('.');
  return segments.length > limits.nesting ? [...segments.splice(0, limits.nesting), segments.join('.')] : segments;
}

export function fieldOf(shape: Shape, key: string): Shape | undefined {
  const field = shape.fields.get(key);
  return typeof field === 'string' ? undefined : field;
}

export function sampledShape(table: TableInfo): Shape {
  const partial = table.columns.length === 0 || table.sample?.fieldsTruncated === true;
  const root: Shape = { ...emptyShape({ table, path: [] }), open: partial };
  for (const column of table.columns) {
    const path = column.name.split('.');
    const types = column.type.split(' | ');
    const parent = path.slice(0, -1).reduce<Shape | undefined>((shape, key) => shape && fieldOf(shape, key), root);
    // A name that holds a dot itself is no path.
    if (!parent || column.comment) continue;
    const array = types.includes('array');
    const unexplored = types.includes('object') ? partial || path.length >= sampling.depth : column.type === 'null';
    parent.fields.set(path.at(-1) ?? '', { ...emptyShape({ table, path }), open: array || unexplored, array });
  }
  return root;
}

/** A value that may be either. */
export function union(a: Shape, b: Shape, depth = 0): Shape {
  if (a === b) return a;
  if (depth > sampling.depth) return unknown;
  const fields = new Map<string, Shape | string>();
  for (const key of new Set([...a.fields.keys(), ...b.fields.keys()])) {
    const [x, y] = [a, b].map((shape) => fieldOf(shape, key) ?? (shape.open ? unknown : undefined));
    const field = x && y ? union(x, y, depth + 1) : (x ?? y);
    if (field) fields.set(key, field);
  }
  return { fields, open: a.open || b.open, array: a.array || b.array, origin: a.fields.size > 0 ? a.origin : b.origin };
}

/** Changes a shape and leaves the original alone. Each level is copied once, however many fields change. */
export class ShapeEditor {
  readonly shape: Shape;
  readonly #stage: string;
  readonly #copies = new Set<Shape>();

  constructor(shape: Shape, stage: string) {
    this.shape = this.#own(shape);
    this.#stage = stage;
  }

  #own(shape: Shape): Shape {
    if (this.#copies.has(shape)) return shape;
    const copy = { ...shape, fields: new Map(shape.fields) };
    this.#copies.add(copy);
    return copy;
  }

  /** With no value, removes the field. */
  set(path: string, value?: Shape): this {
    const segments = segmentsOf(path);
    let parent = this.shape;
    for (const key of segments.slice(0, -1)) {
      const child = this.#own(fieldOf(parent, key) ?? (parent.open ? unknown : emptyShape(this.#stage)));
      parent.fields.set(key, child);
      parent = child;
    }
    parent.fields.set(segments.at(-1) ?? '', value ?? this.#stage);
    return this;
  }
}
