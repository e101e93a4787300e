import { eventIterator, oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { AgentEvent, AgentMode, RunBudget } from '../agent-events.ts';

const amount = z.int().min(1);
export const runBudgetSchema = z.strictObject({
  statements: amount,
  turns: amount,
  databaseMs: amount,
  statementMs: amount,
  runMs: amount,
  rowsPerRead: amount,
  bytesPerRead: amount,
  tokens: amount,
}) satisfies z.ZodType<RunBudget>;

/** A key that is left out keeps its stored value, as long as the endpoint is the same. */
const endpoint = z.strictObject({ baseUrl: z.string().min(1), apiKey: z.string().optional() });
const modelDraft = endpoint.extend({ model: z.string().min(1), contextTokens: amount.optional() });

export interface AgentSettings {
  model?: { baseUrl: string; model: string; contextTokens?: number; hasKey: boolean; fromEnvironment: boolean };
  budget: RunBudget;
}

export interface ConversationSummary {
  id: string;
  connectionId: string;
  /** The first question. */
  title: string;
  mode: AgentMode;
  updatedAt: string;
}

export const agent = {
  settings: oc.output(type<AgentSettings>()),
  /** Null turns the agent off and forgets the key. */
  setModel: oc.input(modelDraft.nullable()).output(type<AgentSettings>()),
  setBudget: oc.input(runBudgetSchema).output(type<AgentSettings>()),
  listModels: oc.input(endpoint).output(type<string[]>()),
  testModel: oc.input(modelDraft).output(type<{ elapsedMs: number }>()),
  /** Without consent for this connection and endpoint, an auto run ends `consent-required` and sends nothing. */
  consent: oc.input(z.strictObject({ connectionId: z.string() })).output(type<void>()),
  run: oc
    .input(
      z.strictObject({
        connectionId: z.string(),
        mode: z.enum(['plan', 'auto']),
        question: z.string().trim().min(1),
        /** Kept apart from the question, so that the values which an error quotes can be left out. */
        about: z.strictObject({ statement: z.string(), error: z.string().optional() }).optional(),
        /** Continues a conversation. */
        conversationId: z.string().optional(),
      }),
    )
    .output(eventIterator(type<AgentEvent>())),
  stop: oc.input(z.strictObject({ runId: z.string() })).output(type<void>()),
  conversations: oc.input(z.strictObject({ connectionId: z.string() })).output(type<ConversationSummary[]>()),
  /** The events of each run, oldest first. */
  conversation: oc.input(z.strictObject({ id: z.string() })).output(type<AgentEvent[][]>()),
  removeConversation: oc.input(z.strictObject({ id: z.string() })).output(type<void>()),
};
