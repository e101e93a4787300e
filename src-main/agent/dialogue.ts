import { setTimeout } from 'node:timers/promises';
import type { ToolDefinition } from '#shared/agent-events.ts';
import type { RunContext } from './context.ts';
import { complete, type Completing, type Message, type Reply } from './model/client.ts';
import { defaultContextTokens } from './model/endpoint.ts';
import { type FailureKind, ModelFailure } from './model/failure.ts';
import { estimateTokens } from './tokens.ts';

/** A tool's answer, which can be told in fewer tokens when the context is short. */
export type Telling = (tokens: number) => string;

export interface DialogueOptions {
  opening(tokens: number): Message[];
  /** The share of the prompt that the opening may take. */
  openingShare: number;
  /** Told of each request, failed ones too. */
  onTurn?(tokens: number): void;
  /** A failed request is repeated only while this holds. */
  mayRetry?(): boolean;
}

const retries: Record<FailureKind, number> = {
  'rate-limit': 3,
  server: 2,
  cut: 2,
  stall: 1,
  overflow: 5,
  'no-tools': 0,
  rejected: 0,
};
const longestWaitMs = 60_000;
/** The rest of the context is for the reply. */
const promptShare = 0.8;

function textOf(message: Message): string {
  const calls = message.role === 'assistant' ? (message.calls ?? []) : [];
  return [message.content, ...calls.map((call) => `${call.name}(${call.arguments})`)].filter(Boolean).join('\n');
}

const sizeOf = (messages: Message[]) => messages.reduce((sum, message) => sum + estimateTokens(textOf(message)) + 4, 0);

/** One run's exchange with the model. It keeps the prompt within the context, and retries what may pass. */
export class Dialogue {
  readonly #context: RunContext;
  readonly #options: DialogueOptions;
  readonly #entries: (Message | { callId: string; tell: Telling })[] = [];
  #limit: number;
  #opening: Message[] | undefined;
  #sent: string[] = [];
  #sentTools = '';
  #turn = 0;

  constructor(context: RunContext, options: DialogueOptions) {
    this.#context = context;
    this.#options = options;
    this.#limit = (context.model.contextTokens ?? defaultContextTokens) * promptShare;
  }

  say(message: Message): void {
    this.#entries.push(message);
  }

  /** A word from Candor. Some chat templates allow no user message after a tool's, so there it joins that message. */
  note(content: string): void {
    const last = this.#entries.at(-1);
    if (!last || !('tell' in last)) return this.say({ role: 'user', content });
    const { tell } = last;
    last.tell = (tokens) => `${tell(tokens)}\n\n${content}`;
  }

  answer(callId: string, tell: Telling): void {
    this.#entries.push({ callId, tell });
  }

  async ask({ tools = [], mustCall }: Partial<Pick<Completing, 'tools' | 'mustCall'>> = {}): Promise<Reply> {
    const { model, call, emit } = this.#context;
    const toolTokens = estimateTokens(JSON.stringify(tools));
    for (let attempt = 0; ; attempt++) {
      call.signal.throwIfAborted();
      const messages = this.#prompt(toolTokens);
      const promptTokens = sizeOf(messages) + toolTokens;
      const turn = ++this.#turn;
      emit({ type: 'prompt-sent', turn, ...this.#news(messages, tools), mustCall });
      try {
        const onText = (text: string) => emit({ type: 'text-streamed', turn, text });
        const reply = await complete(model, { messages, tools, mustCall, signal: call.signal, onText });
        const replyTokens = sizeOf([{ role: 'assistant', content: reply.text, calls: reply.calls }]);
        this.#options.onTurn?.(reply.tokens || promptTokens + replyTokens);
        return reply;
      } catch (error) {
        if (!(error instanceof ModelFailure)) throw error;
        this.#options.onTurn?.(['cut', 'stall'].includes(error.kind) ? promptTokens : 0);
        const waitMs = error.kind === 'overflow' ? 0 : (error.retryAfterMs ?? 500 * 3 ** attempt);
        if (attempt >= retries[error.kind] || waitMs > longestWaitMs || this.#options.mayRetry?.() === false) {
          throw error;
        }
        if (error.kind === 'overflow' && !this.#shrink(promptTokens, toolTokens)) throw error;
        emit({ type: 'model-retried', why: error.message, waitMs });
        await setTimeout(waitMs, undefined, { signal: call.signal });
      }
    }
  }

  /** False if the prompt cannot be made shorter. */
  #shrink(promptTokens: number, toolTokens: number): boolean {
    this.#limit = Math.min(this.#limit, promptTokens) * 0.6;
    this.#opening = undefined;
    return sizeOf(this.#prompt(toolTokens)) + toolTokens < promptTokens;
  }

  /** When all of it does not fit, the oldest results give up their rows first. */
  #prompt(toolTokens: number): Message[] {
    const room = this.#limit - toolTokens;
    this.#opening ??= this.#options.opening(room * this.#options.openingShare);
    const told = (tokens: number) =>
      this.#entries.map((entry): Message =>
        'tell' in entry ? { role: 'tool', callId: entry.callId, content: entry.tell(tokens) } : entry,
      );
    const messages = told(Math.max(room / 3, 200));
    let excess = sizeOf([...this.#opening, ...messages]) - room;
    if (excess > 0) {
      for (const [index, brief] of told(0).slice(0, -1).entries()) {
        if (excess > 0) excess -= sizeOf(messages.splice(index, 1, brief)) - sizeOf([brief]);
      }
    }
    return [...this.#opening, ...messages];
  }

  /** What the last prompt lacked, or all of it if an earlier part has changed. */
  #news(messages: Message[], tools: ToolDefinition[]) {
    const all = messages.map((message) => ({ role: message.role, content: textOf(message) }));
    const known = this.#sent.every((content, index) => content === all[index]?.content) ? this.#sent.length : 0;
    this.#sent = all.map(({ content }) => content);
    const names = tools.map((tool) => tool.name);
    const definitions = names.join() === this.#sentTools ? undefined : tools;
    this.#sentTools = names.join();
    return { messages: all.slice(known), whole: known === 0, tools: names, definitions };
  }
}
