import type { Random } from './random.ts';
import { categories, colours, countries, ranges, suppliers, tags } from './vocabulary.ts';

/** Takes a table's values in the order of its columns. */
export type Insert = (table: string, ...values: (string | number | null)[]) => void;

export type Product = { id: number; cents: number; peak: number; popularity: number; quality: number };

function attributes(random: Random) {
  if (random.chance(0.08)) return null;
  return JSON.stringify({
    colour: random.pick(colours),
    weight_g: random.between(8, 240) * 10,
    size_cm: { width: random.between(5, 60), height: random.between(3, 45) },
    tags: tags.filter(() => random.chance(0.25)),
  });
}

/** Writes the suppliers, categories and products. */
export function writeCatalogue(insert: Insert, random: Random): Product[] {
  for (const [index, name] of suppliers.entries()) {
    const leadTime = index % 5 === 4 ? null : random.between(5, 40);
    insert('suppliers', index + 1, name, random.pick(countries).name, leadTime);
  }

  const products: Product[] = [];
  for (const [index, { name, department, peak, price, goods }] of categories.entries()) {
    const categoryId = index + 1;
    insert('categories', categoryId, name, department);
    for (const title of goods.flatMap((good) => ranges.map((range) => `${range} ${good}`))) {
      const id = products.length + 1;
      const sku = `${name.slice(0, 3).toUpperCase()}-${1000 + id}`;
      const cents = Math.round(price * (0.5 + random.fraction())) * 100 - 5;
      const cost = Math.round((cents * random.between(38, 68)) / 100) / 100;
      const stock = random.chance(0.06) ? 0 : random.between(1, 400);
      const supplierId = random.between(1, suppliers.length);
      insert('products', id, sku, title, categoryId, supplierId, cents / 100, cost, stock, attributes(random));
      const popularity = random.chance(0.1) ? random.between(6, 12) : random.between(1, 3);
      products.push({ id, cents, peak, popularity, quality: 2.8 + 2 * random.fraction() });
    }
  }
  return products;
}
