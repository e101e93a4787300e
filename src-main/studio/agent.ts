import type { Run } from '../agent/run.ts';
import { AgentConfiguration } from '../agent/settings.ts';
import { rpc, type Studio } from './context.ts';

/** The window's runs that are under way. Closing the studio interrupts them. */
class AgentRuns implements AsyncDisposable {
  readonly live = new Set<Run>();

  async stop(chosen: (run: Run) => boolean, reason?: 'interrupted'): Promise<void> {
    await Promise.all([...this.live].filter(chosen).map((run) => run.stop(reason)));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop(() => true, 'interrupted');
  }
}

const configuration = ({ core }: Studio) => new AgentConfiguration(core.store);
const modelClient = () => import('../agent/model/client.ts');

export const agent = {
  settings: rpc.agent.settings.handler(({ context }) => configuration(context.studio).describe()),
  setModel: rpc.agent.setModel.handler(async ({ input, context: { studio } }) => {
    configuration(studio).setModel(input);
    if (!input) await studio.service(AgentRuns).stop(() => true);
    return configuration(studio).describe();
  }),
  setBudget: rpc.agent.setBudget.handler(({ input, context: { studio } }) => {
    configuration(studio).setBudget(input);
    return configuration(studio).describe();
  }),
  listModels: rpc.agent.listModels.handler(async ({ input, context, signal }) =>
    (await modelClient()).listModels(configuration(context.studio).endpoint(input), signal),
  ),
  testModel: rpc.agent.testModel.handler(async ({ input, context, signal = new AbortController().signal }) => {
    const { complete } = await modelClient();
    const began = performance.now();
    const messages = [{ role: 'user' as const, content: 'Reply with the word ready.' }];
    await complete(configuration(context.studio).endpoint(input), { messages, tools: [], signal });
    return { elapsedMs: Math.round(performance.now() - began) };
  }),
  consent: rpc.agent.consent.handler(({ input, context: { studio } }) =>
    configuration(studio).giveConsent(studio.on(input.connectionId).target),
  ),
  run: rpc.agent.run.handler(async function* ({ input: { connectionId, ...asked }, context: { studio }, signal }) {
    const { startRun } = await import('../agent/run.ts');
    signal?.throwIfAborted();
    const { target } = studio.on(connectionId);
    const settings = configuration(studio);
    const [model, budget, consented] = [settings.model(), settings.budget(), settings.hasConsent(target)];
    const run = startRun(studio.core, { ...asked, target, model, budget, consented });
    const { live } = studio.service(AgentRuns);
    live.add(run);
    signal?.addEventListener('abort', () => void run.stop('interrupted'));
    try {
      yield* run.events;
    } finally {
      live.delete(run);
    }
  }),
  stop: rpc.agent.stop.handler(({ input, context }) =>
    context.studio.service(AgentRuns).stop((run) => run.id === input.runId),
  ),
  conversations: rpc.agent.conversations.handler(({ input, context }) =>
    context.studio.core.store.runs.conversations(input.connectionId),
  ),
  conversation: rpc.agent.conversation.handler(({ input, context }) =>
    context.studio.core.store.runs.conversation(input.id),
  ),
  removeConversation: rpc.agent.removeConversation.handler(async ({ input, context: { studio } }) => {
    await studio.service(AgentRuns).stop((run) => run.conversationId === input.id);
    studio.core.store.runs.remove(input.id);
  }),
};
