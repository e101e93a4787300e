import type { AgentEvent } from '#shared/agent-events.ts';
import type { EventOf } from './context.ts';
import { codeBlock } from './fence.ts';

/** An earlier question, and what came of it. */
export interface Exchange {
  question: string;
  answer: string;
}

type Started = EventOf<'run-started'>;

const ofType = <Type extends AgentEvent['type']>(events: AgentEvent[], type: Type) =>
  events.filter((event): event is EventOf<Type> => event.type === type);

/** What a run read may be repeated only to the endpoint that saw it, and only while nothing more is withheld. */
function mayRepeat(earlier: Started, now: Started): boolean {
  const withheldThen = new Set(earlier.withheld?.map((column) => JSON.stringify(column)));
  return earlier.endpoint === now.endpoint && (now.withheld ?? []).every((c) => withheldThen.has(JSON.stringify(c)));
}

function answerOf(events: AgentEvent[], now: Started): string | undefined {
  const [draft] = ofType(events, 'plan-statement-drafted');
  if (draft) return codeBlock(draft.statement, draft.verdict.guardApplicable ? 'sql' : 'json');

  const [report] = ofType(events, 'report-composed');
  if (report) {
    const cited = new Set(report.claims.flatMap((claim) => claim.evidence));
    const reads = ofType(events, 'tool-completed').flatMap(({ evidence }) =>
      evidence && cited.has(evidence.id) ? [evidence] : [],
    );
    // Claims quote rows, which plan mode never sends.
    const claims = now.mode === 'auto' ? report.claims.map((claim) => claim.text) : [];
    const statements = [...reads, ...report.proposals].map(({ statement }) => codeBlock(statement, 'sql'));
    return [...claims, ...statements].join('\n');
  }
  const [ending] = ofType(events, 'run-finished');
  const byModel = ending?.reason === 'no-draft' || (ending?.reason === 'cannot-answer' && now.mode === 'auto');
  return byModel ? ending.message : undefined;
}

/** The earlier runs of a conversation, as far as the run that is starting may know them. */
export function remember(runs: AgentEvent[][], now: Started): Exchange[] {
  const exchanges: Exchange[] = [];
  // A later answer may repeat what an earlier run read.
  let sealed = false;
  for (const events of runs) {
    const [started] = ofType(events, 'run-started');
    if (!started) continue;
    sealed ||= ofType(events, 'tool-completed').length > 0 && !mayRepeat(started, now);
    const answer = answerOf(events, now);
    if (!answer) continue;
    const about = started.about ? `\n${codeBlock(started.about.statement, '')}` : '';
    const known = !sealed || mayRepeat(started, now);
    exchanges.push({ question: started.question + about, answer: known ? answer : '(This answer is not repeated.)' });
  }
  return exchanges;
}
