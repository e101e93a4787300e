import type { Engine } from '#shared/engine.ts';
import { createDatabase } from '../../test/support/core.ts';

const sql = `
  CREATE TABLE customers (id integer PRIMARY KEY, name text NOT NULL);
  CREATE TABLE orders (id integer PRIMARY KEY, customer_id integer REFERENCES customers (id), city text, total integer);
  CREATE INDEX orders_by_city ON orders (city);
  INSERT INTO customers VALUES (1, 'Harbour Books'), (2, 'Alder Cycles');
  INSERT INTO orders VALUES (1, 1, 'Oslo', 30), (2, 2, 'Lima', 5), (3, 1, 'Oslo', 12);`;

const envelope = JSON.stringify({
  collection: 'orders',
  operation: 'insertMany',
  documents: [
    { _id: 1, shipping: { city: 'Oslo' }, total: 30 },
    { _id: 2, shipping: { city: 'Lima' }, total: 5 },
    { _id: 3, shipping: { city: 'Oslo' }, total: 12 },
  ],
});

/** The path or URL of a new database with three orders. */
export async function createShop(engine: Engine): Promise<string> {
  return (await createDatabase(engine, engine === 'mongodb' ? envelope : sql)).location;
}
