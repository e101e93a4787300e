import { describeError } from '#shared/errors.ts';
import type { Inventory } from '#shared/inventory.ts';
import { parseEnvelope } from '#shared/mongo/envelope.ts';
import { readScript } from '#shared/statements.ts';
import type { Verdict } from '#shared/verdict.ts';
import { validatePlanStatement } from '../../checks/validate.ts';
import type { Ending, EventOf, RunContext } from '../context.ts';
import { Dialogue } from '../dialogue.ts';
import { codeBlock, fence } from '../fence.ts';
import { ModelFailure } from '../model/failure.ts';
import { ground } from '../opening.ts';
import { clip } from '../tokens.ts';
import { blockTag, planContract } from './contract.ts';
import { extractDraft } from './extract.ts';
import { columnFacts, objectionsTo } from './objections.ts';

const maxRepairs = 2;
const repairRequest = 'Write a different statement that mends this, or say what is missing.';

interface Review {
  /** Absent for text that the editor could not run at all, which is never offered. */
  verdict?: Verdict;
  objection: string;
  /** What the model may need to mend it. */
  facts?: string[];
}

async function review({ door, call }: RunContext, statement: string, inventory?: Inventory): Promise<Review> {
  const { engine } = call.target.address;
  let count: number;
  try {
    const statements = readScript(statement, engine);
    if (engine === 'mongodb') for (const { text } of statements) parseEnvelope(text);
    count = statements.length;
  } catch (error) {
    const { message, hint = '' } = describeError(error);
    return { objection: `${message} ${hint}`.trim() };
  }
  const verdict = await validatePlanStatement(door, { ...call, statement, inventory });
  const several = count > 1 ? [`The draft holds ${count} statements, and must be one.`] : [];
  const facts = engine !== 'mongodb' && inventory ? columnFacts(statement, verdict.compile, engine, inventory) : [];
  return { verdict, objection: clip([...several, ...objectionsTo(verdict)].join('\n'), 2000), facts };
}

/** Drafts one statement and runs nothing. An objection goes back to the model, twice at most. */
export async function runPlan(context: RunContext): Promise<Ending> {
  const { engine } = context.call.target.address;
  const contract = planContract(engine);
  const { inventory, opening } = await ground(context, contract);
  const dialogue = new Dialogue(context, { opening, openingShare: 0.85 });
  let offer: EventOf<'plan-statement-drafted'> | undefined;
  let message: string | undefined;

  try {
    for (let attempt = 1; ; attempt++) {
      const reply = await dialogue.ask();
      const { statement, explanation } = extractDraft(reply, engine);
      if (!statement) {
        const cut = 'The reply reached its length limit before a statement was complete.';
        message = reply.unfinished ? cut : explanation || 'The model replied with nothing.';
        break;
      }
      const { verdict, objection, facts = [] } = await review(context, statement, inventory);
      if (verdict) offer = { type: 'plan-statement-drafted', statement, verdict, explanation };
      message = verdict ? undefined : `The model wrote nothing that the editor can run. ${objection}`;
      if (!objection || attempt > maxRepairs) break;

      context.emit({ type: 'plan-repair-requested', attempt, statement, objection });
      dialogue.say({ role: 'assistant', content: codeBlock(statement, blockTag(engine)) });
      const told = fence('error', [objection, ...facts].join('\n'));
      dialogue.note(`A check objected to that draft:\n${told}\n${repairRequest} ${contract.cue}`);
    }
  } catch (error) {
    if (!offer || !(error instanceof ModelFailure)) throw error;
    message = `The repair could not be made. ${error.message}`;
  }

  if (offer) context.emit(offer);
  return { reason: offer ? 'drafted' : 'no-draft', message };
}
