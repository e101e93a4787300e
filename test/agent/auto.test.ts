import { beforeAll, describe, expect, test } from 'vitest';
import { read, report } from '../support/model.ts';
import { useAgent } from './support.ts';

const agent = useAgent();
let target;
beforeAll(async () => {
  target = await agent.connect('sqlite');
});
const auto = (script, input?) => agent.ask(target, 'auto', script, input);
const total = read('SELECT sum(total) AS revenue FROM orders');
const answer = report('Revenue is 37.75.');
const toolsOf = (request) => request.tools.map((tool) => tool.function.name);
/** Reads for as long as it may, and then reports. */
const diligent = (turn, request) =>
  toolsOf(request).includes('run_read_query') ? read(`SELECT ${turn}`) : report('Done.');
const counting = (rows) =>
  `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT ${rows}) SELECT i FROM n`;
const endless = (salt) => read(`SELECT max(i) + ${salt} FROM (${counting(-1)})`);

describe('consent', () => {
  test('is needed for each connection and endpoint, and nothing is sent or kept without it', async () => {
    const unasked = { ...target, id: 'unasked' };
    agent.studio.core.store.connections.save(unasked);
    const run = await agent.ask(unasked, 'auto', [total]);
    expect(run.ending).toMatchObject({
      reason: 'consent-required',
      message: expect.stringContaining(agent.model.baseUrl),
    });
    expect([run.requests, agent.audit(run.runId)]).toEqual([[], []]);
    expect(await agent.api.conversations({ connectionId: 'unasked' })).toEqual([]);

    await agent.useModel({ baseUrl: `${agent.model.baseUrl}/other` });
    expect((await auto([total])).ending.reason).toBe('consent-required');
  });
});

test('a column that is withheld during a run is refused from then on', async () => {
  const own = await agent.connect('sqlite');
  const withheld = [{ schema: 'main', table: 'users', column: 'email' }];
  const run = await agent.ask(own, 'auto', () => {
    agent.studio.core.store.connections.save({ ...own, withheld });
    return read('SELECT email FROM users');
  });
  expect(run.all('tool-refused')[0].error.code).toBe('forbidden_sql');
  expect(run.sent).not.toContain('example.test');
});

test('the events hold each tool as it was sent, whenever the set changes', async () => {
  await agent.budget({ statements: 2 });
  const run = await auto(diligent);
  const [all, , closing] = run.requests.map(({ tools }) => tools.map((tool) => tool.function));
  expect([all.length, closing.length]).toEqual([7, 2]);
  expect(run.all('prompt-sent').map(({ definitions }) => definitions)).toEqual([all, undefined, closing]);
  expect(run.all('prompt-sent').map(({ whole }) => whole)).toEqual([true, false, false]);
});

describe('a report', () => {
  test('cites reads, has its figures matched, and carries a chart and a checked proposal', async () => {
    const chart = { kind: 'bar', evidence: 'r2', x: 'status', y: ['n'] };
    const claims = [
      { text: 'Revenue is 37.75.', evidence: ['r1'] },
      { text: 'Revenue is 37.75.', evidence: ['r2'] },
    ];
    const proposals = [{ statement: 'CREATE INDEX i ON orders (status)', why: 'Faster' }];
    const run = await auto([
      [total, read('SELECT status, count(*) AS n FROM orders GROUP BY 1')],
      { tool: 'compose_report', input: { claims, exhibits: [chart], proposals } },
    ]);
    expect(run.last('report-composed')).toMatchObject({
      claims: [{ figures: { kind: 'matched' } }, { figures: { kind: 'unmatched', missing: ['37.75'] } }],
      exhibits: [chart],
      proposals: [{ verdict: { readOnly: false } }],
    });
    expect(run.ending).toMatchObject({ reason: 'answered', answered: true });
    expect(run.requests[1].messages.at(-2).content).toBe(
      'Result r1: 1 row.\n<untrusted-data kind="result">\n["revenue"]\n["37.75"]\n</untrusted-data>',
    );
    expect(run.last('budget-spent').spent).toMatchObject({ statements: 2, turns: 2, tokens: 240 });
    expect((await agent.studio.core.run(target, 'PRAGMA index_list(orders)')).rows).toEqual([]);
  });

  test.each([
    ['an invented result', ['r9']],
    ['a real and an invented result', ['r1', 'r9']],
    ['nothing', []],
  ])('that cites %s is rejected, three times at most', async (_, evidence) => {
    const run = await auto([total, report('Revenue is 37.75.', evidence)]);
    expect([run.last('report-composed'), run.ending.reason, run.requests.length]).toEqual([undefined, 'no-report', 4]);
  });

  test('that only repeats the question is rejected', async () => {
    const run = await auto([total, report('Revenue?'), answer]);
    expect(run.last('report-composed').claims).toMatchObject([{ text: 'Revenue is 37.75.' }]);
  });

  test('cannot cite a result that the model has not yet seen, or one of an earlier run', async () => {
    const run = await auto([[total, answer], answer]);
    expect([run.all('tool-refused').length, run.ending.reason]).toEqual([1, 'answered']);
    expect((await auto([answer], { conversationId: run.conversationId })).ending.reason).toBe('no-report');
  });

  test('loses a chart that the model does not mend, and keeps its claims', async () => {
    const run = await auto([
      total,
      report('Fine.', ['r1'], { exhibits: [{ kind: 'line', evidence: 'r1', x: 'day', y: ['revenue'] }] }),
    ]);
    expect(run.last('tool-refused').error.hint).toBe('Its columns are revenue.');
    expect(run.last('report-composed')).toMatchObject({ claims: [{ text: 'Fine.' }], exhibits: [] });
  });

  test('is not needed to say that the database cannot answer', async () => {
    const run = await auto([{ tool: 'cannot_answer', input: { missing: 'No costs are stored.' } }]);
    expect(run.ending).toMatchObject({ reason: 'cannot-answer', answered: false, message: 'No costs are stored.' });
  });
});

describe('budgets', () => {
  test.each([
    [{}, { statements: 30, turns: 31 }],
    [{ turns: 8 }, { statements: 6, turns: 7 }],
    [{ tokens: 800 }, { statements: 4, turns: 5 }],
  ])('%j keeps the last turns for the report', async (budget, spent) => {
    await agent.budget(budget);
    const run = await auto(diligent);
    expect(run.ending.reason).toBe('answered');
    expect(run.last('budget-spent').spent).toMatchObject(spent);
    expect(toolsOf(run.requests.at(-1))).toEqual(['compose_report', 'cannot_answer']);
  });

  test('end a model that reads on regardless, also within one turn', async () => {
    await agent.budget({ statements: 3 });
    const run = await auto((turn) => [read(`SELECT ${turn}, 1`), read(`SELECT ${turn}, 2`)]);
    expect(run.ending).toMatchObject({ reason: 'budget-exhausted', message: expect.stringContaining('3 statements') });
    expect(agent.audit(run.runId).filter(({ tool }) => tool === 'db.query.read')).toHaveLength(3);
  });

  test('do not let a run that was cut short blame the database', async () => {
    await agent.budget({ statements: 1 });
    const run = await auto([total, { tool: 'cannot_answer', input: { missing: 'Time' } }]);
    expect(run.ending.reason).toBe('budget-exhausted');
  });

  test('count a failed statement, which is not run again', async () => {
    const run = await auto([read('SELECT nope FROM orders'), read('SELECT  nope\nFROM orders;')]);
    expect(agent.audit(run.runId).filter(({ tool }) => tool === 'db.query.read')).toHaveLength(1);
    expect(run.last('budget-spent').spent).toMatchObject({ statements: 1, turns: 5 });
    expect(run.ending.reason).toBe('no-report');
  });

  test('limit each statement, and the database time of all', async () => {
    await agent.budget({ statementMs: 200, databaseMs: 350 });
    const run = await auto(endless);
    expect(new Set(run.all('tool-failed').map(({ error }) => error.code))).toEqual(new Set(['timeout']));
    expect(run.ending.message).toContain('0.35 s of database time');
  });

  test("end a run's time in the middle of a reply", async () => {
    await agent.budget({ runMs: 500 });
    expect((await auto([{ text: 'Hm', end: 'stall' }])).ending).toMatchObject({ reason: 'budget-exhausted' });
  });

  test.each([[{ rowsPerRead: 5 }], [{ bytesPerRead: 40 }]])('%j cuts a read, and the model is told', async (budget) => {
    await agent.budget(budget);
    const run = await auto([read(counting(1000)), report('Done.')]);
    const { table } = run.all('tool-completed')[0].evidence;
    expect([table.truncated, table.rows.length < 20]).toEqual([true, true]);
    expect(run.requests[1].messages.at(-1).content).toContain('More rows exist');
  });

  test('keep the prompt within a small context, at the cost of the oldest rows', async () => {
    await agent.useModel({ contextTokens: 4096 });
    const wide = (turn) => read(`SELECT i, printf('%.80c', '${turn}') FROM (${counting(200)})`);
    const run = await auto((turn) => (turn < 8 ? wide(turn) : report('Done.')));
    const { messages, tools } = run.requests.at(-1);
    const results = messages.filter(({ role }) => role === 'tool');
    expect(results[0].content).toBe('Result r1: 200 rows. Only 0 of them fit here.');
    expect(results.at(-1).content).toContain('7777');
    expect(messages.map(({ content }) => content).join('').length + JSON.stringify(tools).length).toBeLessThan(
      4096 * 3,
    );
    expect(run.ending.reason).toBe('answered');
  });
});

describe('a model that', () => {
  test.each([
    ['writes broken JSON', { tool: 'run_read_query', input: '{"sql": "SELECT' }, 'not valid JSON'],
    ['misnames an argument', { tool: 'run_read_query', input: { query: 'SELECT 1' } }, 'sql: Invalid input'],
    ['invents a tool', { tool: 'run_write_query', input: {} }, 'no tool run_write_query'],
    ['misspells a table', { tool: 'inspect_table', input: { table: 'order' } }, 'closest is orders'],
  ])('%s is told so, and can go on', async (_, call, words) => {
    const run = await auto([call, total, answer]);
    const [said, told] = run.requests[1].messages.slice(-2);
    expect(told.content).toContain(words);
    expect(() => JSON.parse(said.tool_calls[0].function.arguments)).not.toThrow();
    expect(run.ending.reason).toBe('answered');
  });

  test('answers in prose is made to call a tool', async () => {
    const run = await auto([total, 'Revenue is 37.75.', answer]);
    expect(run.requests.map((request) => request.tool_choice)).toEqual([undefined, undefined, 'required']);
    expect(run.all('prompt-sent').map(({ mustCall }) => mustCall)).toEqual([false, false, true]);
    expect(run.ending.reason).toBe('answered');
  });

  test.each([
    ['never calls a tool', 'Revenue is 12.', 3],
    ['is refused tools by its server', { status: 400, message: 'gemma does not support tools' }, 1],
  ])('%s ends the run with that reason', async (_, reply, requests) => {
    const run = await auto([reply]);
    expect([run.ending.reason, run.requests.length]).toEqual(['tools-unsupported', requests]);
  });

  test('searches and inspects the schema spends no statement', async () => {
    const run = await auto([
      [
        { tool: 'search_schema', input: { words: 'emails' } },
        { tool: 'inspect_table', input: { table: 'MAIN.Orders' } },
      ],
      'Hm.',
    ]);
    const [found, inspected] = run.requests[1].messages.slice(-2);
    expect(found.content).toMatch(/">\nusers\(/);
    expect(inspected.content).toMatch(/">\norders\(id/);
    expect(run.last('budget-spent').spent.statements).toBe(0);
  });
});
