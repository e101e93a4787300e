function editDistance(a: string, b: string): number {
  let previous = Array.from({ length: b.length + 1 }, (_, i) => i);
  for (let i = 1; i <= a.length; i++) {
    const current = [i];
    for (let j = 1; j <= b.length; j++) {
      const substitution = (previous[j - 1] ?? 0) + (a[i - 1] === b[j - 1] ? 0 : 1);
      current.push(Math.min(substitution, (previous[j] ?? 0) + 1, (current[j - 1] ?? 0) + 1));
    }
    previous = current;
  }
  return previous[b.length] ?? 0;
}

const fold = (name: string) =>
  name
    .slice(0, 128)
    .toLowerCase()
    .replaceAll(/[_\s-]/g, '');

/** From 0 to 1. Case and separators do not count, and one name inside the other counts for much. */
function likeness(a: string, b: string): number {
  const longest = Math.max(a.length, b.length, 1);
  const shortest = Math.min(a.length, b.length);
  const contained = shortest >= 3 && (a.includes(b) || b.includes(a));
  return contained ? 0.6 + (0.4 * shortest) / longest : 1 - editDistance(a, b) / longest;
}

/** The candidate most like `name`, the earliest among equals, if it is at least `threshold` alike. */
export function closestName(name: string, candidates: Iterable<string>, threshold = 0.4): string | undefined {
  const wanted = fold(name);
  let best: { candidate: string; score: number } | undefined;
  for (const candidate of candidates) {
    const score = candidate === name ? -1 : likeness(wanted, fold(candidate));
    if (score >= threshold && (!best || score > best.score)) best = { candidate, score };
  }
  return best?.candidate;
}
