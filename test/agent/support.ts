import { afterAll, beforeAll, beforeEach, vi } from 'vitest';
import { defaultRunBudget } from '#shared/agent-events.ts';
import { createDatabase } from '../support/core.ts';
import { type Script, startModel } from '../support/model.ts';
import { testStudio } from '../support/studio.ts';

export const shop = `
  CREATE TABLE users (id integer PRIMARY KEY, name text, email text);
  CREATE TABLE orders (id integer PRIMARY KEY, user_id integer REFERENCES users (id), status text, total numeric(8, 2));
  INSERT INTO users VALUES (1, 'Ada', 'ada@example.test'), (2, 'Bo', 'bo@example.test');
  INSERT INTO orders VALUES (1, 1, 'paid', 10.5), (2, 1, 'paid', 20.25), (3, 2, 'open', 7);`;

export function outcome(events, requests = []) {
  const all = (type) => events.filter((event) => event.type === type);
  const last = (type) => all(type).at(-1);
  const { runId, conversationId } = events[0];
  return { events, all, last, runId, conversationId, ending: events.at(-1), requests, sent: JSON.stringify(requests) };
}

/** A studio with a scripted model, shared by a file's tests. */
export function useAgent() {
  const agent = {
    studio: undefined as ReturnType<typeof testStudio>,
    model: undefined as Awaited<ReturnType<typeof startModel>>,
    get api() {
      return agent.studio.api.agent;
    },
    /** A saved connection with consent. */
    async connect(engine, script = shop, settings = {}) {
      const target = { ...(await createDatabase(engine, script)).target, ...settings };
      agent.studio.core.store.connections.save(target);
      await agent.api.consent({ connectionId: target.id });
      return target;
    },
    /** `onEvent` sees each event as it arrives. */
    async ask(target, mode, script: Script, { onEvent = (_event, _runId) => {}, ...input } = {}) {
      agent.model.play(script);
      const events = [];
      for await (const event of await agent.api.run({
        connectionId: target.id,
        mode,
        question: 'Revenue?',
        ...input,
      })) {
        events.push(event);
        await onEvent(event, events[0].runId);
      }
      return outcome(events, [...agent.model.requests]);
    },
    budget: (changes) => agent.api.setBudget({ ...defaultRunBudget, ...changes }),
    useModel: (changes = {}) => agent.api.setModel({ baseUrl: agent.model.baseUrl, model: 'scripted', ...changes }),
    audit: (runId) =>
      agent.studio.core.store.db.prepare('SELECT tool, mode, outcome FROM audit_calls WHERE request_id = ?').all(runId),
  };
  async function reset() {
    for (const name of ['CANDOR_MODEL', 'CANDOR_MODEL_CONTEXT', 'CANDOR_MODEL_TIMEOUT']) vi.stubEnv(name, undefined);
    await agent.useModel({ apiKey: 'scripted-key' });
    await agent.budget({});
  }
  beforeAll(async () => {
    agent.studio = testStudio();
    agent.model = await startModel();
    await reset();
  });
  beforeEach(reset);
  afterAll(async () => {
    await agent.studio[Symbol.asyncDispose]();
    await agent.model.close();
  });
  return agent;
}
