export type Random = ReturnType<typeof seededRandom>;

/** The same sequence on every machine, from the Park–Miller generator. */
export function seededRandom(seed: number) {
  const MODULUS = 2 ** 31 - 1;
  let state = seed;
  const fraction = () => {
    state = (state * 48271) % MODULUS;
    return state / MODULUS;
  };
  const between = (low: number, high: number) => low + Math.floor(fraction() * (high - low + 1));
  const pick = <T>(items: readonly T[]) => items[between(0, items.length - 1)]!;
  return {
    fraction,
    between,
    pick,
    chance: (probability: number) => fraction() < probability,
    /** Gives a function that draws items in proportion to their weights, rounded to whole numbers. */
    weighted<T>(items: readonly T[], weight: (item: T) => number) {
      const tickets = items.flatMap((item) => Array<T>(Math.round(weight(item))).fill(item));
      return () => pick(tickets);
    },
  };
}
