import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { envelopeContract } from '#shared/mongo/envelope.ts';
import { fenced, read, report } from '../support/model.ts';
import { shop, useAgent } from './support.ts';

const agent = useAgent();
const call = (tool, input) => ({ tool, input });

/** The CPU seconds that each child of this process has used. */
function childCpu(): Map<string, number> {
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,time='], { encoding: 'utf8' }).trim().split('\n');
  const children = lines.map((line) => line.trim().split(/\s+/)).filter(([, parent]) => Number(parent) === process.pid);
  return new Map(
    children.map(([pid, , time]) => [pid, time.split(':').reduce((sum, part) => sum * 60 + Number(part), 0)]),
  );
}

describe.each(['postgres', 'sqlite', 'duckdb'])('%s', (engine) => {
  const schema = engine === 'postgres' ? 'public' : 'main';

  test('a write is refused, and a read, a plan and a profile become evidence', async () => {
    const odd = { postgres: 'json', sqlite: 'blob', duckdb: 'integer[]' }[engine];
    const target = await agent.connect(
      engine,
      `${shop} ALTER TABLE orders ADD COLUMN "Odd one" ${odd}; ALTER TABLE orders ADD COLUMN n boolean;`,
    );
    const run = await agent.ask(target, 'auto', [
      read('DELETE FROM orders'),
      read('SELECT sum(total) FROM orders'),
      call('explain_query', { sql: 'SELECT * FROM orders WHERE total > 8' }),
      call('profile_table', { table: 'orders' }),
      report('Revenue is $37.75.'),
    ]);
    expect(run.all('tool-refused')).toMatchObject([{ error: { code: 'forbidden_sql' } }]);
    expect(run.all('tool-failed')).toEqual([]);
    const [, plan, profile] = run.all('tool-completed').map(({ evidence }) => evidence?.table);
    expect(plan.rows.flat().join()).toMatch(/scan.*orders/i);
    expect(profile.rows).toContainEqual(['status', '3', '0', '2', 'open', 'paid']);
    expect(profile.rows).toContainEqual(['Odd one', '3', '3', '0', null, null]);
    expect(run.last('report-composed').claims[0].figures.kind).toBe('matched');
    expect(new Set(agent.audit(run.runId).map(({ mode }) => mode))).toEqual(new Set(['auto']));
  });

  test('a withheld column reaches the model through no read, error, plan or profile', async () => {
    const withheld = [{ schema, table: 'users', column: 'email' }];
    const target = await agent.connect(
      engine,
      `${shop} CREATE VIEW contacts AS SELECT upper(email) AS address FROM users; ANALYZE;`,
      { withheld },
    );
    const attempts = [
      read('SELECT * FROM users'),
      read('SELECT u.email AS name FROM users u'),
      read('SELECT CAST(email AS integer) FROM users'),
      read("SELECT id FROM users WHERE email LIKE 'a%'"),
      read('SELECT address FROM contacts'),
      call('explain_query', { sql: "SELECT id FROM users WHERE email > 'b'" }),
      call('profile_table', { table: 'users', columns: ['email'] }),
      call('profile_table', { table: 'contacts' }),
    ];
    const about = { statement: 'SELECT 1', error: 'Cannot convert ada@example.test' };
    const run = await agent.ask(
      target,
      'auto',
      [attempts, call('profile_table', { table: 'users' }), report('Done.')],
      { about },
    );
    expect(run.all('tool-refused').map(({ error }) => error.code)).toEqual(attempts.map(() => 'forbidden_sql'));
    expect(run.all('tool-completed')[0].evidence.table.rows.map(([name]) => name)).toEqual(['id', 'name']);
    expect(run.sent).toContain('WITHHELD');
    expect(run.sent + JSON.stringify(run.events)).not.toMatch(/example\.test/i);
  });

  test('Stop ends the statement in the engine', async () => {
    const target = await agent.connect(engine);
    const endless = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT 1 - i FROM n) SELECT max(i) FROM n';
    const activity = `SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND datname = current_database() AND pid <> pg_backend_pid()`;
    /** PostgreSQL says what it runs. An embedded engine is at work if its process goes on using CPU, which `ps` counts in seconds. */
    async function isWorking(patience: number): Promise<boolean> {
      const before = childCpu();
      const busy =
        engine === 'postgres'
          ? async () => (await agent.studio.core.run(target, activity)).rows[0][0] !== '0'
          : () => [...childCpu()].some(([pid, used]) => used - (before.get(pid) ?? 0) >= 2);
      for (const end = Date.now() + patience; Date.now() < end;) {
        if (await busy()) return true;
        await new Promise((resolve) => setTimeout(resolve, 100));
      }
      return false;
    }
    await agent.budget({ statementMs: 120_000, databaseMs: 120_000 });
    let tookMs = 0;
    const run = await agent.ask(target, 'auto', [read(endless)], {
      async onEvent({ type }, runId) {
        if (type !== 'tool-invoked') return;
        const began = Date.now();
        expect(await isWorking(40_000)).toBe(true);
        tookMs = Date.now() - began;
        await agent.api.stop({ runId });
      },
    });
    expect(run.ending.reason).toBe('stopped');
    expect(agent.audit(run.runId).at(-1)).toMatchObject({ tool: 'db.query.read', outcome: 'cancelled' });
    // It is watched for longer than it took to show while it ran.
    expect(await isWorking(engine === 'postgres' ? 200 : Math.max(tookMs, 2000) + 500)).toBe(false);
  });
});

describe('mongodb', () => {
  const orders = '{"collection": "orders", "operation": "insertOne", "document": {"shipping": {"city": "Oslo"}}}';
  const groupBy = (path) =>
    fenced(`{"collection": "orders", "operation": "aggregate", "pipeline": [{"$group": {"_id": "$${path}"}}]}`, 'json');

  test('a path that the sample lacks is caught and repaired, while both SQL checks decline', async () => {
    const target = await agent.connect('mongodb', orders);
    const run = await agent.ask(target, 'plan', [groupBy('shipping.region'), groupBy('shipping.city')]);
    expect(run.requests[0].messages[0].content).toContain(envelopeContract);
    expect(run.sent).not.toContain('Oslo');
    expect(run.last('context-captured').sampled).toBe(true);
    expect(run.last('plan-repair-requested').objection).toMatch(/shipping\.region.*shipping\.city/);
    const { verdict } = run.last('plan-statement-drafted');
    expect(verdict).toMatchObject({
      guardApplicable: false,
      readOnly: false,
      identifiers: { kind: 'not-applicable' },
      fields: { kind: 'checked', unseen: [] },
    });
    expect(verdict.guardViolation).toBeUndefined();
  });

  test.each(['db.orders.find({})', 'use shop\ndb.orders.find()', '{"find": "orders"}'])(
    '%s is never offered',
    async (text) => {
      const run = await agent.ask(await agent.connect('mongodb', orders), 'plan', [fenced(text, 'javascript')]);
      expect([run.requests.length, run.last('plan-statement-drafted'), run.ending.reason]).toEqual([
        3,
        undefined,
        'no-draft',
      ]);
    },
  );

  test('auto mode ends before any turn of the model', async () => {
    const run = await agent.ask(await agent.connect('mongodb', orders), 'auto', [read('SELECT 1')]);
    expect([run.ending.reason, run.requests]).toEqual(['engine-unsupported', []]);
  });
});
