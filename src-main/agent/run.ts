import { randomUUID } from 'node:crypto';
import type { AgentEvent, AgentMode, RunBudget, Subject } from '#shared/agent-events.ts';
import { CandorError, describeError } from '#shared/errors.ts';
import { limits } from '#shared/limits.ts';
import { withoutSecrets } from '#shared/statements.ts';
import type { Door, Target } from '../calls/operation.ts';
import type { Core } from '../core.ts';
import { runAuto } from './auto/auto.ts';
import type { Ending, EventOf, RunContext } from './context.ts';
import { remember } from './memory.ts';
import type { ModelConfig } from './model/endpoint.ts';
import { ModelFailure } from './model/failure.ts';
import { runPlan } from './plan/plan.ts';
import { sendable } from './subject.ts';

export interface RunRequest {
  target: Target;
  mode: AgentMode;
  question: string;
  about?: Subject;
  conversationId?: string;
  model: ModelConfig;
  budget: RunBudget;
  /** The person has agreed that this connection's rows may go to this endpoint. */
  consented: boolean;
}

export interface Run {
  id: string;
  conversationId: string;
  /** Always ends with `run-finished`. Leaving early interrupts the run. */
  events: AsyncIterable<AgentEvent>;
  /** Settles once the model's request and the database's work have ended. */
  stop(reason?: 'stopped' | 'interrupted'): Promise<void>;
}

const stopMessages = { stopped: 'The run was stopped.', interrupted: 'Candor closed before this run ended.' };

function checkRequest({ store }: Core, { question, about, conversationId, target }: RunRequest): void {
  if (!question.trim()) throw new CandorError('invalid_argument', 'There is no question.');
  if (question.length + (about?.statement.length ?? 0) > limits.questionCharacters) {
    const most = limits.questionCharacters.toLocaleString('en');
    throw new CandorError('limit_exceeded', `The question and its statement are longer than ${most} characters.`, {
      hint: 'Ask about a smaller part.',
    });
  }
  const owner = conversationId && store.runs.connectionOf(conversationId);
  if (owner && owner !== target.id) {
    throw new CandorError('invalid_argument', 'That conversation belongs to another connection.');
  }
}

async function conduct(context: RunContext, { mode, target, consented, budget, model }: RunRequest): Promise<Ending> {
  if (mode === 'plan') return runPlan(context);
  if (target.address.engine === 'mongodb') {
    const message = 'Auto mode needs a read-only profile that MongoDB does not offer. Plan mode can draft a statement.';
    return { reason: 'engine-unsupported', message };
  }
  if (consented) return runAuto(context, budget);
  return { reason: 'consent-required', message: `Auto mode sends rows of ${target.name} to ${model.baseUrl}.` };
}

function failure(error: unknown): Ending {
  if (!(error instanceof ModelFailure)) return { reason: 'failed', error: describeError(error) };
  return { reason: error.kind === 'no-tools' ? 'tools-unsupported' : 'model-failed', error: describeError(error) };
}

/** Starts a run in either mode. Each event is stored before it is passed on. */
export function startRun(core: Core, request: RunRequest): Run {
  checkRequest(core, request);
  const { runs } = core.store;
  const { target, mode, model, conversationId = randomUUID() } = request;
  const started: EventOf<'run-started'> = {
    type: 'run-started',
    runId: randomUUID(),
    conversationId,
    mode,
    question: withoutSecrets(request.question, target.address.engine),
    about: request.about && sendable(request.about, mode, target),
    withheld: target.withheld,
    model: model.model,
    endpoint: model.baseUrl,
    budget: mode === 'auto' ? request.budget : undefined,
  };
  const { runId, question, about } = started;
  const memory = remember(runs.conversation(conversationId), started);
  runs.begin(target.id, started);

  const controller = new AbortController();
  let stopped: Ending | undefined;
  let listener: ReadableStreamDefaultController<AgentEvent> | undefined;
  const events = new ReadableStream<AgentEvent>({
    start: (opened) => void (listener = opened),
    cancel() {
      listener = undefined;
      return stop('interrupted');
    },
  });

  function emit(event: AgentEvent): void {
    runs.append(runId, event);
    listener?.enqueue(event);
  }

  function stop(reason: keyof typeof stopMessages = 'stopped'): Promise<void> {
    stopped ??= { reason, message: stopMessages[reason] };
    controller.abort(new CandorError('cancelled', stopMessages[reason]));
    return finished;
  }

  /** A column that is withheld while the run is under way is withheld from its next call. */
  const door: Door = (operation, call) => {
    const { withheld } = core.store.connections.find(target.id) ?? target;
    return core.door(operation, { ...call, target: { ...target, withheld } });
  };

  emit(started);
  const call = { caller: { ...core.person, mode }, target, signal: controller.signal, audit: { requestId: runId } };
  const finished = conduct({ door, call, model, question, about, memory, emit }, request)
    .catch((error: unknown) => stopped ?? failure(error))
    .then((ending) => {
      emit({ type: 'run-finished', ...ending, answered: ['drafted', 'answered'].includes(ending.reason) });
      // The question is asked again once the person has agreed.
      if (ending.reason === 'consent-required') runs.discard(runId);
      listener?.close();
    })
    .catch((error: unknown) => listener?.error(error));
  return { id: runId, conversationId, events, stop };
}
