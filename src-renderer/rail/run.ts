import type { AgentEvent, AgentMode, RunSpending, Subject } from '#shared/agent-events.ts';

export type EventOf<Type extends AgentEvent['type']> = Extract<AgentEvent, { type: Type }>;
export type Evidence = NonNullable<EventOf<'tool-completed'>['evidence']>;
export type ToolStep = EventOf<'tool-invoked'> & {
  outcome?: EventOf<'tool-completed' | 'tool-refused' | 'tool-failed'>;
};

export type Step =
  | ToolStep
  | EventOf<'context-captured' | 'context-failed' | 'text-streamed' | 'model-retried'>
  | EventOf<'plan-repair-requested' | 'plan-statement-drafted'>;

export interface Question {
  mode: AgentMode;
  question: string;
  about?: Subject;
}

/** What a run's events add up to. A live run and a stored one are drawn from it alike. */
export interface Run {
  asked: Question;
  started?: EventOf<'run-started'>;
  steps: Step[];
  prompts: EventOf<'prompt-sent'>[];
  evidence: Evidence[];
  spent?: RunSpending;
  draft?: EventOf<'plan-statement-drafted'>;
  report?: EventOf<'report-composed'>;
  ending?: EventOf<'run-finished'>;
}

export const newRun = (asked: Question): Run => ({ asked, steps: [], prompts: [], evidence: [] });

/** The steps without the text of the turn that has just ended, which a draft replaces and a failure voids. */
function withoutLastText({ steps, prompts }: Run): Step[] {
  return steps.filter((step) => step.type !== 'text-streamed' || step.turn !== prompts.at(-1)?.turn);
}

function withText(steps: Step[], piece: EventOf<'text-streamed'>): Step[] {
  const last = steps.at(-1);
  return last?.type === 'text-streamed' && last.turn === piece.turn
    ? steps.with(-1, { ...last, text: last.text + piece.text })
    : [...steps, piece];
}

/** Some servers give every call the same id, so an outcome settles only a call that is still open. */
function withOutcome(steps: Step[], outcome: NonNullable<ToolStep['outcome']>): Step[] {
  return steps.map((step) =>
    step.type === 'tool-invoked' && step.callId === outcome.callId && !step.outcome ? { ...step, outcome } : step,
  );
}

export function advance(run: Run, event: AgentEvent): Run {
  switch (event.type) {
    case 'run-started':
      return { ...run, started: event };
    case 'prompt-sent':
      return { ...run, prompts: [...run.prompts, event] };
    case 'text-streamed':
      return { ...run, steps: withText(run.steps, event) };
    case 'context-captured':
    case 'context-failed':
    case 'tool-invoked':
      return { ...run, steps: [...run.steps, event] };
    case 'model-retried':
    case 'plan-repair-requested':
      return { ...run, steps: [...withoutLastText(run), event] };
    case 'plan-statement-drafted':
      return { ...run, steps: [...withoutLastText(run), event], draft: event };
    case 'tool-completed':
      return { ...run, steps: withOutcome(run.steps, event), evidence: run.evidence.concat(event.evidence ?? []) };
    case 'tool-refused':
    case 'tool-failed':
      return { ...run, steps: withOutcome(run.steps, event) };
    case 'budget-spent':
      return { ...run, spent: event.spent };
    case 'report-composed':
      return { ...run, report: event };
    case 'run-finished':
      return { ...run, ending: event };
  }
}

export const awaitsConsent = ({ ending }: Run) => ending?.reason === 'consent-required';

/** The runs of a stored conversation. One that only asked for consent has made way for the next. */
export function replay(stored: AgentEvent[][]): Run[] {
  return stored.flatMap((events, index) => {
    const [first] = events;
    if (first?.type !== 'run-started') return [];
    const { mode, question, about } = first;
    const run = events.reduce(advance, newRun({ mode, question, about }));
    return awaitsConsent(run) && index < stored.length - 1 ? [] : run;
  });
}

export const evidenceOf = (run: Run, id: string) => run.evidence.find((evidence) => evidence.id === id);
