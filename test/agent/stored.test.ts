import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { normalizeBaseUrl } from '#main/agent/model/endpoint.ts';
import { AgentConfiguration } from '#main/agent/settings.ts';
import { candor, startCandor } from '../support/cli.ts';
import { createDatabase, testCore } from '../support/core.ts';
import { fenced, read, report } from '../support/model.ts';
import { testStudio } from '../support/studio.ts';
import { outcome, shop, useAgent } from './support.ts';

const agent = useAgent();
const total = read('SELECT sum(total) FROM orders');
const stalling = [{ text: 'Let me see', end: 'stall' as const }];

describe('stored runs', () => {
  test('replay with their evidence in another process, and go with their conversation or connection', async () => {
    const target = await agent.connect('sqlite');
    const first = await agent.ask(target, 'auto', [total, report('It is 37.75.')]);
    const { conversationId: id } = first;
    await agent.ask(target, 'plan', [`${fenced('SELECT 1')} A longer explanation.`], {
      conversationId: id,
      question: 'Again',
    });
    const other = await agent.ask(target, 'plan', ['No.'], { question: 'Other' });

    await using reopened = testStudio({ home: agent.studio.core.home });
    const [auto, plan] = await reopened.api.agent.conversation({ id });
    expect(auto).toEqual(first.events);
    expect(outcome(plan).all('text-streamed')).toMatchObject([{ text: `${fenced('SELECT 1')} A longer explanation.` }]);
    expect(await reopened.api.agent.conversations({ connectionId: target.id })).toMatchObject([
      { id: other.conversationId, title: 'Other' },
      { id, title: 'Revenue?', mode: 'plan' },
    ]);

    await agent.api.removeConversation({ id });
    expect(await agent.api.conversation({ id })).toEqual([]);
    await agent.studio.api.connections.remove({ connectionId: target.id });
    expect(agent.studio.core.store.db.prepare('SELECT * FROM run_events').all()).toEqual([]);
  });

  test('say that they were interrupted when the studio closed', async () => {
    const target = await agent.connect('sqlite');
    const closing = testStudio({ home: agent.studio.core.home });
    agent.model.play(stalling);
    const events = [];
    for await (const event of await closing.api.agent.run({ connectionId: target.id, mode: 'plan', question: 'Q' })) {
      if (events.push(event) && event.type === 'text-streamed') await closing[Symbol.asyncDispose]();
    }
    const [stored] = await agent.api.conversation({ id: events[0].conversationId });
    expect(stored.at(-1)).toMatchObject({ reason: 'interrupted', answered: false });
  });

  test('say so too when their process was killed, and not before', async () => {
    const target = await agent.connect('sqlite');
    agent.model.play(stalling);
    const options = { env: agent.model.env, home: agent.studio.core.home };
    const { child, output, ended } = startCandor(['plan', target.address.path, 'Q', '--json'], options);
    await expect.poll(() => output.stdout, { timeout: 50_000 }).toContain('text-streamed');
    const last = async () =>
      (await agent.api.conversation({ id: JSON.parse(output.stdout.split('\n')[0]).conversationId }))[0].at(-1);
    expect((await last()).type).toBe('prompt-sent');
    child.kill('SIGKILL');
    await ended;
    expect(await last()).toMatchObject({ reason: 'interrupted' });
  });
});

describe('settings', () => {
  test('keep the key from the window and the disk, and send it only to its own endpoint', async () => {
    const { baseUrl } = agent.model;
    const settings = await agent.useModel();
    expect(settings.model).toMatchObject({ hasKey: true, fromEnvironment: false });
    const { home } = agent.studio.core;
    const files = readdirSync(home).map((name) => readFileSync(join(home, name), 'latin1'));
    expect(files.join('') + JSON.stringify(settings)).not.toContain('scripted-key');

    agent.model.play(['ready']);
    await agent.api.testModel({ baseUrl: baseUrl.replace('/v1', ''), model: 'scripted' });
    expect((await agent.useModel({ baseUrl: `${baseUrl}/elsewhere` })).model.hasKey).toBe(false);
    await agent.api.testModel({ baseUrl, model: 'scripted' });
    expect(agent.model.requests.map(({ authorization }) => authorization)).toEqual(['Bearer scripted-key', undefined]);
    expect(await agent.api.listModels({ baseUrl })).toEqual(['scripted', 'scripted-mini']);
  });

  test('allow no run once the model is turned off', async () => {
    const target = await agent.connect('sqlite');
    expect((await agent.api.setModel(null)).model).toBeUndefined();
    await expect(agent.ask(target, 'plan', ['No.'])).rejects.toThrow('No model is configured');
  });

  test("give the environment's key to the environment's endpoint alone", async () => {
    await using core = testCore();
    const under = (env) => new AgentConfiguration(core.store, { OPENAI_API_KEY: 'from-env', ...env });
    under({}).setModel({ baseUrl: 'http://models.test', model: 'saved' });
    expect(under({}).model()).toMatchObject({ model: 'saved', apiKey: undefined });
    expect(under({ OPENAI_BASE_URL: 'http://models.test/v1/' }).model().apiKey).toBe('from-env');
    expect(under({ CANDOR_MODEL: 'm' }).model()).toMatchObject({
      baseUrl: 'https://api.openai.com/v1',
      apiKey: 'from-env',
    });
    expect(() => under({ CANDOR_MODEL_CONTEXT: '8k' }).model()).toThrow(
      'CANDOR_MODEL_CONTEXT must be a positive number',
    );
  });

  test.each(['localhost:11434', 'ftp://models.test', 'http://u:p@models.test', 'http://models.test?key=1'])(
    'refuse the base URL %s',
    (url) => expect(() => normalizeBaseUrl(url)).toThrow('base URL'),
  );
});

describe('the command line', () => {
  async function run(script, mode, ...more) {
    agent.model.play(script);
    const { location } = await createDatabase('sqlite', shop);
    return candor([mode, location, 'Revenue?', ...more], { env: agent.model.env });
  }

  test('prints a draft with its verdict', async () => {
    const { code, stdout } = await run([fenced('DELETE FROM orders')], 'plan');
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^DELETE FROM orders\n\nChanges or removes data/)]);
  });

  test('prints claims, marks a figure, and keeps no rows of an unsaved connection', async () => {
    const { code, stdout, home } = await run([total, report('It is 91.2\u001b[2J.')], 'auto');
    expect([code, stdout]).toEqual([0, expect.stringContaining('Not found in the cited result: 91.2')]);
    expect(stdout).not.toContain('\u001b');
    await using core = testCore({ home });
    expect(core.store.db.prepare('SELECT * FROM run_events').all()).toEqual([]);
  });

  test('exits by the kind of ending', async () => {
    const exhausted = await run((turn) => read(`SELECT ${turn}`), 'auto', '--json', '--budget', 'turns=3');
    expect([exhausted.code, JSON.parse(exhausted.stdout.trim().split('\n').at(-1)).reason]).toEqual([
      3,
      'budget-exhausted',
    ]);
    expect(agent.model.requests).toHaveLength(3);
    expect(await run([{ status: 401, message: 'No' }], 'plan')).toMatchObject({ code: 4 });
    expect(await run([], 'auto', '--budget', 'turns=many')).toMatchObject({ code: 2 });
  });
});
