import { execFile } from 'node:child_process';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { sameResult } from '../../eval/compare.ts';
import { createDatabase } from '../support/core.ts';
import { fenced, startModel } from '../support/model.ts';
import { scratchDir } from '../support/run.ts';
import { shop } from './support.ts';

const table = (...rows) => ({ columns: rows[0], rows, truncated: false });

test('results are compared by their rows, in any order of columns', () => {
  const gold = table(['a', '1'], ['b', '2']);
  expect(sameResult(gold, table(['2.0', 'b'], ['1', 'a']), false)).toBe(true);
  expect(sameResult(gold, table(['b', '2'], ['a', '1']), true)).toBe(false);
  expect(sameResult(gold, table(['a', '2'], ['b', '1']), false)).toBe(false);
  expect(sameResult(table(['a'], ['a'], ['b']), table(['a'], ['b'], ['b']), false)).toBe(false);
  expect(sameResult(table([null]), table(['']), false)).toBe(false);
});

test("the evaluations score a folder in Spider's own layout", async () => {
  const folder = scratchDir();
  mkdirSync(join(folder, 'database/shop'), { recursive: true });
  copyFileSync((await createDatabase('sqlite', shop)).location, join(folder, 'database/shop/shop.sqlite'));
  const cases = {
    'Paid orders?': ['SELECT count(*) FROM orders WHERE status = "paid"', 'SELECT 2'],
    'Names of users?': ['SELECT name FROM users', 'SELECT nam FROM users', 'SELECT name FROM users ORDER BY 1 DESC'],
    'Largest order?': ['SELECT max(total) FROM orders', 'SELECT min(total) FROM orders'],
  };
  const questions = Object.entries(cases).map(([question, [query]]) => ({ db_id: 'shop', question, query }));
  writeFileSync(join(folder, 'dev.json'), JSON.stringify(questions));
  const model = await startModel((_, { messages }) =>
    fenced(cases[messages[1].content.split('\n')[0]][messages.length / 2]),
  );
  const run = async (script, ...args) => {
    const file = join(import.meta.dirname, '../../eval', script);
    return (
      await promisify(execFile)(process.execPath, [file, folder, ...args], { env: { ...process.env, ...model.env } })
    ).stdout;
  };
  expect(await run('accuracy.ts')).toMatch(/Right, repair off +1 of 3.*\n +Right, repair on +2 of 3/);
  expect(await run('checks.ts')).toMatch(/passed +2 of 3.*\n +Quoting mistake +1 of 3.*\n.*quotes +1 of 1/);
  expect(await run('grounding.ts', '--decoys', '20')).toMatch(/Every gold table held +3 of 3/);
  expect(await run('grounding.ts', '--decoys', '20', '--tokens', '10')).toMatch(/Every gold table held +0 of 3/);
  await model.close();
});
