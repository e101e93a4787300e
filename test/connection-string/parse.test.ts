import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseConnectionString } from '#shared/connection-string/parse.ts';
import { addressSchema } from '#shared/connection.ts';
import { CandorError } from '#shared/errors.ts';

const base = { engine: 'postgres', host: 'db', port: 5432, database: 'shop', user: 'ann', sslMode: 'prefer' };
const seeded = { seed: 7, numRuns: 500 };

describe('PostgreSQL', () => {
  test.each([
    ['postgres://ann@db/shop', {}],
    [' POSTGRESQL://ann@db:6000/shop\n', { port: 6000 }],
    ['postgres://ann@[::1]:6000/shop', { host: '::1', port: 6000 }],
    ['postgres://ann@%2Fvar%2Frun/shop', { host: '/var/run' }],
    ['postgres:///shop?host=/tmp&user=ann', { host: '/tmp' }],
    ['postgres://db:5432/shop?user=ann@corp', { user: 'ann@corp' }],
    ['postgres://ann@db', { database: 'ann' }],
    ['postgres://ann@db/shop?sslmode=require&sslcert=c&sslkey=k', { sslMode: 'require', sslCert: 'c', sslKey: 'k' }],
    ['postgres://ann@db/shop?sslrootcert=system', { sslMode: 'verify-full' }],
    ['postgres://ann@db/shop?options=-c%20a%3Db+c', { options: { options: '-c a=b+c' } }],
    ['host=db dbname = shop user=ann', {}],
    [String.raw`host=db dbname='my \'shop\'' user=ann`, { database: "my 'shop'" }],
    ['jdbc:postgresql://db/shop?user=ann&ssl=true', { sslMode: 'verify-full' }],
    ['jdbc:postgresql:shop?user=ann&currentSchema=s', { host: 'localhost', options: { search_path: 's' } }],
  ])('%s', (text, fields) => {
    expect(parseConnectionString(text).address).toEqual({ ...base, ...fields });
  });

  test.each(['p@ss', 'a+b', '100%', 'a#b', 'a/b', 'a b', 'a?b', 'a:b', 'a?b=c', '%zz'])(
    'unescaped password %s',
    (password) => {
      const parsed = parseConnectionString(`postgres://ann:${password}@db/shop`);
      expect(parsed).toEqual({ name: 'shop on db', address: base, secrets: { password } });
    },
  );

  test('any escaped field comes back as it was', async () => {
    const text = fc.string({ minLength: 1, unit: 'grapheme' });
    const quote = (value) => `'${value.replaceAll(/['\\]/g, String.raw`\$&`)}'`;
    await fc.assert(
      fc.property(text, text, text, (user, password, database) => {
        const [u, p, d] = [user, password, database].map(encodeURIComponent);
        for (const form of [
          `postgres://${u}:${p}@db/${d}`,
          `jdbc:postgresql://db/${d}?user=${u}&password=${p}`,
          `host=db user=${quote(user)} password=${quote(password)} dbname=${quote(database)}`,
          `mongodb://${u}:${p}@db/${d}`,
        ]) {
          expect(parseConnectionString(form)).toMatchObject({ address: { user, database }, secrets: { password } });
        }
      }),
      seeded,
    );
  });
});

describe('MongoDB', () => {
  test('keeps hosts and options, and takes secrets out', () => {
    const url = 'mongodb://a:1,b:2/shop?replicaSet=rs&directConnection=false&tlsCertificateKeyFilePassword=k';
    expect(parseConnectionString(url)).toEqual({
      name: 'shop on a',
      address: {
        engine: 'mongodb',
        hosts: ['a:1', 'b:2'],
        database: 'shop',
        options: { replicaSet: 'rs', directConnection: 'false' },
      },
      secrets: { keyPassphrase: 'k' },
    });
  });

  test('keeps +srv', () => {
    expect(parseConnectionString('mongodb+srv://u:p@c.example.test/shop').address.srv).toBe(true);
  });

  test('authenticates against admin when no database is named', () => {
    expect(parseConnectionString('mongodb://u:p@db').address.options).toEqual({ authSource: 'admin' });
  });
});

test.each(['shop.db', '/data/host=1/x.db', String.raw`C:\data\x.db`, 'sample', 'year=2024.csv', ''])(
  '%s is no server',
  (text) => {
    expect(parseConnectionString(text)).toBeUndefined();
  },
);

test.each([
  'postgres://ann:hunter2',
  'postgres://ann:hunter2@db:99999/shop',
  'postgres://ann:hunter2@a,b/shop',
  'postgres://ann@db/shop?sslmode=hunter2',
  'postgres://ann@db/shop?hunter2',
  "host=db password='hunter2",
  'host=db password=my hunter2',
  'service=prod password=hunter2',
  'mongodb://u:hunter2@/shop',
  'mongodb+srv://u:hunter2@a:1/shop',
  'mongodb://db/shop?proxyPassword=hunter2',
  'mysql://u:hunter2@db/shop',
])('%s is refused without its password', (text) => {
  expect(() => parseConnectionString(text)).toThrow(CandorError);
  expect(() => parseConnectionString(text)).not.toThrow(/hunter2/);
});

test('any text gives a valid address, nothing, or a clear error', async () => {
  const start = fc.constantFrom('postgres://', 'mongodb://', 'mongodb+srv://', 'jdbc:postgresql:', 'host=');
  const rest = fc.string({ unit: fc.constantFrom(...String.raw`a1:@/?&=%,[]'\ `) });
  await fc.assert(
    fc.property(start, rest, (prefix, text) => {
      try {
        addressSchema.parse(parseConnectionString(prefix + text).address);
      } catch (error) {
        expect(error).toBeInstanceOf(CandorError);
      }
    }),
    seeded,
  );
});
