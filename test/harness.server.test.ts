import { Client } from 'pg';
import { expect, test } from 'vitest';
import { createMongoDatabase, createPostgresDatabase } from './support/servers.ts';

async function queryPostgres(url, text) {
  const client = new Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

test('databases on a shared server do not see each other', async () => {
  const first = await createPostgresDatabase('CREATE TABLE t AS SELECT 1 AS n');
  const second = await createPostgresDatabase();
  expect(second.port).toBe(first.port);
  expect(await queryPostgres(first.url, 'TABLE t')).toEqual([{ n: 1 }]);
  await expect(queryPostgres(second.url, 'TABLE t')).rejects.toThrow('does not exist');
  expect((await createMongoDatabase()).port).toBe((await createMongoDatabase()).port);
});
