/** Keys and column names must differ, in most places whatever their case, so a second `id` becomes `id_2`. */
export function distinctNames(names: string[]): string[] {
  const taken = new Set(names.map((name) => name.toLowerCase()));
  const nextNumber = new Map<string, number>();
  return names.map((name) => {
    const key = name.toLowerCase();
    let number = nextNumber.get(key);
    if (number === undefined) {
      nextNumber.set(key, 2);
      return name;
    }
    while (taken.has(`${key}_${number}`)) number++;
    nextNumber.set(key, number + 1);
    taken.add(`${key}_${number}`);
    return `${name}_${number}`;
  });
}
