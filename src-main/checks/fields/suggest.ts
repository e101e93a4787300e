import { closestName } from '#shared/closest.ts';
import { sampling } from '#shared/mongo/sampling.ts';
import { fieldOf, type Shape } from './shape.ts';

const letters = (name: string) => name.toLowerCase().replaceAll(/[._\s-]/g, '');
const namesIn = (shape: Shape) => [...shape.fields.keys()].filter((key) => fieldOf(shape, key));

/** The name that this one differs from only by case, separators or about one letter. `line2` is no slip for `line1`. */
export function slipOf(name: string, names: Iterable<string>): string | undefined {
  const typed = letters(name);
  const near = [...names].filter((candidate) => {
    const real = letters(candidate);
    return real === typed || (Math.abs(real.length - typed.length) <= 1 && !/\d/.test(real + typed));
  });
  return closestName(name, near, 0.83);
}

/** The shallowest path that ends in a name or spells it, as `address.city` does `city` and `address_city`. */
function pathTo(root: Shape, name: string): string | undefined {
  let level = new Map([[root, '']]);
  for (let depth = 0; depth <= sampling.depth; depth++) {
    const next = new Map<Shape, string>();
    for (const [shape, prefix] of level) {
      for (const [key, field] of shape.fields) {
        if (typeof field === 'string') continue;
        if (letters(key) === name || letters(prefix + key) === name) return prefix + key;
        next.set(field, `${prefix}${key}.`);
      }
    }
    level = next;
  }
  return undefined;
}

/** What a path most likely meant, given that `segments[index]` is not in `parent`. */
export function closestPath(root: Shape, parent: Shape, segments: string[], index: number): string | undefined {
  const key = segments[index] ?? '';
  const siblings = namesIn(parent);
  function through(sibling: string | undefined): string | undefined {
    if (sibling === undefined) return undefined;
    const path = [...segments.slice(0, index), sibling];
    let shape = fieldOf(parent, sibling);
    for (const next of segments.slice(index + 1)) {
      if (!shape || !(shape.open || fieldOf(shape, next))) break;
      path.push(next);
      shape = fieldOf(shape, next) ?? shape;
    }
    return path.join('.');
  }
  // With nothing alike, a plain value of the same subdocument is still the nearest in place.
  const neighbour = index > 0 ? siblings.find((sibling) => fieldOf(parent, sibling)?.fields.size === 0) : undefined;
  return (
    through(slipOf(key, siblings)) ??
    pathTo(root, letters(segments.join(''))) ??
    through(closestName(key, siblings, 0.8)) ??
    pathTo(root, letters(segments.at(-1) ?? '')) ??
    through(closestName(key, siblings, 0.5) ?? neighbour)
  );
}
