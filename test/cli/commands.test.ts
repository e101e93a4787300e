import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { commands } from '#main/hosts/cli/commands.ts';
import { openStore } from '#main/store/store.ts';
import { candor, startCandor } from '../support/cli.ts';
import { createDatabase } from '../support/core.ts';
import { scratchDir, until } from '../support/run.ts';

let db;
beforeAll(async () => {
  const script =
    "CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT); INSERT INTO notes VALUES (1, '=1+1'), (2, ''), (-3, NULL)";
  db = (await createDatabase('sqlite', script)).location;
});
const query = (statement, ...options) => candor(['query', db, statement, ...options]);
const count = async () => (await query('SELECT count(*) AS n FROM notes', '--format', 'csv')).stdout;

describe('query', () => {
  test('json is the last result, even when later statements have none', async () => {
    const { stdout, stderr } = await query(
      'BEGIN; SELECT 1; SELECT id FROM notes WHERE id = 2; COMMIT',
      '--format',
      'json',
    );
    expect(JSON.parse(stdout)).toEqual({ columns: [{ name: 'id', type: 'INTEGER' }], rows: [['2']], truncated: false });
    expect(stderr).toContain('last of 2 results');
  });

  test('csv escapes a formula and says so, and csv-exact changes nothing', async () => {
    const [escaped, exact] = await Promise.all(
      ['csv', 'csv-exact'].map((name) => query('SELECT * FROM notes', '--format', name)),
    );
    expect([escaped.stdout, escaped.stderr]).toEqual([
      `id,body\n-3,\n1,"'=1+1"\n2,""\n`,
      expect.stringContaining('1 cell'),
    ]);
    expect([exact.stdout, exact.stderr]).toEqual(['id,body\n-3,\n1,=1+1\n2,""\n', '']);
  });

  test('a table sends no control character to the terminal', async () => {
    const { stdout } = await query("-- a comment first\nSELECT char(27) || '[2J' AS a, NULL AS b");
    expect(stdout.split('\n')).toEqual(['a         │ b', '──────────┼──', '\\u001b[2J │ ∅', '(1 row)', '']);
  });

  test('nothing of a script runs when the gate would ask about a part of it', async () => {
    const { code, stderr } = await query("INSERT INTO notes VALUES (9, 'x'); DELETE FROM notes");
    expect([code, stderr]).toEqual([3, expect.stringContaining('--yes')]);
    expect(await count()).toBe('n\n3\n');
  });

  test('--read-only refuses a write even with --yes', async () => {
    expect((await query('DELETE FROM notes', '--read-only', '--yes')).code).toBe(3);
    expect(await count()).toBe('n\n3\n');
  });

  test('a transaction left open is rolled back, and it says so', async () => {
    expect((await query('BEGIN; DELETE FROM notes', '--yes')).stderr).toContain('rolled back');
    expect(await count()).toBe('n\n3\n');
  });

  test('an error in a file gives its line', async () => {
    const file = join(scratchDir(), 'script.sql');
    writeFileSync(file, '\ufeffSELECT 1;\r\n\r\nSELECT missing FROM notes;\r\n');
    const { code, stderr } = await candor(['query', db, '-f', file]);
    expect([code, stderr]).toEqual([4, expect.stringMatching(/^Line 3: .*missing/)]);
  });

  test.each([
    ['latin1', "SELECT 'café'"],
    ['utf16le', 'SELECT 1'],
  ])('a script in %s is refused, not garbled', async (encoding, text) => {
    const { code, stderr } = await candor(['query', db], { input: Buffer.from(text, encoding) });
    expect([code, stderr]).toEqual([2, expect.stringContaining('not UTF-8')]);
  });

  test('a mistyped path creates nothing', async () => {
    const { code, stderr } = await candor(['query', `${db}x`, 'SELECT 1']);
    expect([code, stderr, existsSync(`${db}x`)]).toEqual([2, expect.stringContaining('no file'), false]);
  });

  test('Ctrl-C stops the statement, records it and exits 130', async () => {
    const home = scratchDir();
    const { audit } = openStore(home);
    const endless = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n';
    const { child, ended } = startCandor(['query', db, endless], { home });
    await until(async () => (await audit.search({ limit: 1 }))[0]);
    child.kill('SIGINT');
    expect((await ended).code).toBe(130);
    expect(JSON.parse((await candor(['audit', '--json'], { home })).stdout)).toMatchObject({
      sql: endless,
      outcome: 'cancelled',
    });
  });

  test('a reader that leaves ends it quietly', async () => {
    const { child, ended } = startCandor([
      'query',
      db,
      'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n',
    ]);
    child.stdout.once('data', () => child.stdout.destroy());
    expect(await ended).toMatchObject({ code: 130, stderr: '' });
  });
});

test('schema lists the sample for a program and for a person', async () => {
  const { stdout, home } = await candor(['schema', 'sample', '--json']);
  expect(JSON.parse(stdout).tables.map(({ name }) => name)).toContain('order_items');
  expect((await candor(['schema', 'sample'], { home })).stdout).toMatch(/order_id +INTEGER.*→ orders/);
});

test('check objects, exits 0 and runs nothing', async () => {
  const { code, stdout } = await candor(['check', db, 'DELETE FROM notes WHERE bdy IS NULL']);
  expect([code, stdout]).toEqual([0, expect.stringContaining('Closest: body')]);
  expect(await count()).toBe('n\n3\n');
});

test.each(Object.keys(commands))('%s has --help', async (name) => {
  expect(await candor([name, '--help'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`Usage: candor ${name}`),
  });
});

test.each([
  [['qeury'], 'Did you mean "query"?'],
  [['query'], '<target> is missing'],
  [['query', 'sample', 'SELECT', '1'], 'too many arguments'],
  [['query', 'sample', '--format', 'xml'], 'no format "xml"'],
  [['web', '--prot', '1'], "'--prot'"],
])('%j is a usage error', async (args, message) => {
  expect(await candor(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
