import type { AgentEvent, Subject } from '#shared/agent-events.ts';
import type { Call, Door } from '../calls/operation.ts';
import type { Exchange } from './memory.ts';
import type { ModelConfig } from './model/endpoint.ts';

export type EventOf<Type extends AgentEvent['type']> = Extract<AgentEvent, { type: Type }>;
export type Ending = Omit<EventOf<'run-finished'>, 'type' | 'answered'>;

/** What both modes work with. */
export interface RunContext {
  door: Door;
  /** The same in each of the run's calls through the door. */
  call: Pick<Call<unknown>, 'caller' | 'target' | 'audit'> & { signal: AbortSignal };
  model: ModelConfig;
  question: string;
  about: Subject | undefined;
  /** The conversation so far, oldest first. */
  memory: Exchange[];
  emit(event: AgentEvent): void;
}
