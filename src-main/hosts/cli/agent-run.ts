import type { AgentEvent, AgentMode, Claim, FinishReason, RunBudget } from '#shared/agent-events.ts';
import { CandorError, type ErrorCode } from '#shared/errors.ts';
import { startRun } from '../../agent/run.ts';
import { AgentConfiguration } from '../../agent/settings.ts';
import { print, printJson, say } from './command.ts';
import { withTarget } from './connect.ts';
import { printVerdict } from './print-verdict.ts';

export const jsonOption = { help: 'Print one event a line' };

/** A model that says what is missing has done its work, so those endings exit 0. */
const failures: Partial<Record<FinishReason, ErrorCode>> = {
  'engine-unsupported': 'unsupported',
  'budget-exhausted': 'limit_exceeded',
  'no-report': 'model_error',
  'tools-unsupported': 'model_error',
  stopped: 'cancelled',
  interrupted: 'cancelled',
};

function claimLine({ text, evidence, figures }: Claim): string {
  const warning =
    figures.kind === 'unmatched' ? `\n  ✗ Not found in the cited result: ${figures.missing.join(', ')}` : '';
  return `${text} [${evidence.join(', ')}]${warning}`;
}

/** The answer goes to standard output, and the way there to standard error. */
function narrate(event: AgentEvent): void {
  switch (event.type) {
    case 'context-captured':
      return event.leftOut ? say(event.leftOut) : undefined;
    case 'context-failed':
      return say(`The schema could not be read: ${event.error.message}`);
    case 'model-retried':
      return say(`${event.why} Trying again.`);
    case 'plan-repair-requested':
      return say(`Repair ${event.attempt}: ${event.objection}`);
    case 'plan-statement-drafted':
      print(`${[event.statement, event.explanation].filter(Boolean).join('\n\n')}\n`);
      return printVerdict(event.verdict);
    case 'tool-invoked':
      return say(event.statement ?? event.summary);
    case 'tool-completed':
      return say(`  ${event.evidence ? `${event.evidence.id}: ` : ''}${event.summary}`);
    case 'tool-refused':
    case 'tool-failed':
      return say(`  ${event.type === 'tool-refused' ? 'Refused' : 'Failed'}: ${event.error.message}`);
    case 'report-composed':
      print(event.claims.map(claimLine).join('\n'));
      for (const { statement, why, verdict } of event.proposals) {
        print(`\nProposed, and not run: ${why}\n${statement}`);
        printVerdict(verdict);
      }
      return;
    case 'run-finished':
      return event.message && !failures[event.reason] ? print(event.message) : undefined;
    default:
  }
}

interface Asking {
  mode: AgentMode;
  args: string[];
  json: boolean | undefined;
  budget?: Partial<RunBudget>;
  signal: AbortSignal;
}

export function askAgent({ mode, args: [text, question = ''], json, budget, signal }: Asking): Promise<void> {
  return withTarget(text, async (core, target) => {
    signal.throwIfAborted();
    const settings = new AgentConfiguration(core.store);
    const model = settings.model();
    // Running `candor auto` is the consent.
    const run = startRun(core, {
      target,
      mode,
      question,
      model,
      budget: { ...settings.budget(), ...budget },
      consented: true,
    });
    signal.addEventListener('abort', () => void run.stop());
    for await (const event of run.events) {
      (json ? printJson : narrate)(event);
      if (event.type !== 'run-finished') continue;
      // Without a saved connection nobody could open the run again, or delete its rows.
      if (!core.store.connections.find(target.id)) core.store.runs.remove(run.conversationId);
      if (event.error) throw CandorError.from(event.error);
      const code = failures[event.reason];
      if (code) throw new CandorError(code, event.message ?? event.reason);
    }
  });
}
