import type { OpenAI } from 'openai';
import type { ToolDefinition } from '#shared/agent-events.ts';
import { type Endpoint, type ModelConfig, stallMsOf } from './endpoint.ts';
import { ModelFailure, serverFailure, transportFailure } from './failure.ts';

export interface ToolCall {
  id: string;
  name: string;
  /** As the model wrote them, which need not be JSON. */
  arguments: string;
}

export type Message =
  | { role: 'system' | 'user'; content: string }
  | { role: 'assistant'; content: string; calls?: ToolCall[] }
  | { role: 'tool'; content: string; callId: string };

export interface Reply {
  text: string;
  calls: ToolCall[];
  /** A length limit or a filter ended the reply before the model did. */
  unfinished: boolean;
  /** Prompt and reply together, where the server counts them. */
  tokens?: number;
}

export interface Completing {
  messages: Message[];
  tools: ToolDefinition[];
  /** The reply must be a tool call. Not every server takes this, so it is kept for a model that needs it. */
  mustCall?: boolean;
  signal: AbortSignal;
  onText?: (text: string) => void;
}

const maxReplyCharacters = 100_000;

/** A small model can repeat itself without end. This sees any loop of up to 500 characters once it has filled 2,000. */
function isLooping(text: string): boolean {
  const tail = text.slice(-2000);
  return tail.length === 2000 && tail.includes(tail.slice(0, 1500), 1);
}

async function withClient<T>(endpoint: Endpoint, use: (client: OpenAI) => Promise<T>): Promise<T> {
  const { OpenAI, APIConnectionError, APIError } = await import('openai');
  // Every credential is given, since the library would otherwise take one from the environment.
  const client = new OpenAI({
    baseURL: endpoint.baseUrl,
    apiKey: 'unused',
    defaultHeaders: { authorization: endpoint.apiKey ? `Bearer ${endpoint.apiKey}` : null },
    adminAPIKey: null,
    organization: null,
    project: null,
    maxRetries: 0,
    logLevel: 'off',
    fetchOptions: { redirect: 'manual' },
  });
  try {
    return await use(client);
  } catch (error) {
    const answered = error instanceof APIError && !(error instanceof APIConnectionError);
    throw answered ? serverFailure(error, endpoint) : transportFailure(error, endpoint);
  }
}

function onTheWire(message: Message): OpenAI.ChatCompletionMessageParam {
  if (message.role === 'tool') return { role: 'tool', content: message.content, tool_call_id: message.callId };
  if (message.role !== 'assistant' || !message.calls?.length) return { role: message.role, content: message.content };
  const toolCalls = message.calls.map(({ id, ...call }) => ({ id, type: 'function' as const, function: call }));
  return { role: 'assistant', content: message.content, tool_calls: toolCalls };
}

/** Undefined if the stream ended without saying why. */
async function gather(
  chunks: AsyncIterable<OpenAI.ChatCompletionChunk>,
  onChunk: (text: string) => void,
): Promise<Reply | undefined> {
  const calls = new Map<number | string | undefined, ToolCall>();
  let text = '';
  let size = 0;
  let finish: string | undefined;
  let tokens: number | undefined;
  for await (const chunk of chunks) {
    const choice = chunk.choices?.[0];
    const content = choice?.delta?.content ?? '';
    onChunk(content);
    text += content;
    size += content.length;
    for (const part of choice?.delta?.tool_calls ?? []) {
      // Some servers number no call, and send each one whole.
      const key = part.index ?? part.id;
      const call = calls.get(key) ?? { id: '', name: '', arguments: '' };
      const written = part.function?.arguments ?? '';
      calls.set(key, {
        id: call.id || (part.id ?? ''),
        name: call.name || (part.function?.name ?? ''),
        arguments: call.arguments + written,
      });
      size += written.length + 1;
    }
    const runaway = size > maxReplyCharacters || isLooping([...calls.values()].at(-1)?.arguments ?? text);
    finish = runaway ? 'length' : (choice?.finish_reason ?? finish);
    tokens = chunk.usage?.total_tokens ?? tokens;
    if (runaway) break;
  }
  if (!finish) return undefined;
  return { text, calls: [...calls.values()], unfinished: ['length', 'content_filter'].includes(finish), tokens };
}

/** One streamed request. It fails with a `ModelFailure`, or with the signal's reason. */
export async function complete(config: ModelConfig, completing: Completing): Promise<Reply> {
  const { messages, tools, mustCall, signal, onText } = completing;
  const stallMs = stallMsOf(config);
  const stall = new AbortController();
  const silence = setTimeout(() => {
    stall.abort(new ModelFailure('stall', `The model sent nothing for ${stallMs / 1000} s.`));
  }, stallMs);
  const either = AbortSignal.any([signal, stall.signal]);
  try {
    const reply = await withClient(config, async (client) => {
      const chunks = await client.chat.completions.create(
        {
          model: config.model,
          messages: messages.map(onTheWire),
          tools: tools.length > 0 ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
          tool_choice: mustCall ? 'required' : undefined,
          stream: true,
          stream_options: { include_usage: true },
        },
        { signal: either },
      );
      return gather(chunks, (text) => {
        silence.refresh();
        if (text) onText?.(text);
      });
    });
    if (!reply) throw new ModelFailure('cut', "The model's reply broke off before its end.");
    return reply;
  } catch (error) {
    // An aborted stream ends like a cut one, so the signal has the last word.
    either.throwIfAborted();
    throw error;
  } finally {
    clearTimeout(silence);
  }
}

export function listModels(endpoint: Endpoint, signal?: AbortSignal): Promise<string[]> {
  return withClient(endpoint, async (client) => {
    const { data } = await client.models.list({ signal, timeout: 15_000 });
    return data.map((model) => model.id).toSorted();
  });
}
