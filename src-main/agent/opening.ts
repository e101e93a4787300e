import type { Inventory } from '#shared/inventory.ts';
import { describeError } from '#shared/errors.ts';
import { readSchema } from '../calls/operations/structure.ts';
import { validatePlanStatement } from '../checks/validate.ts';
import type { RunContext } from './context.ts';
import { codeBlock, fence, fenceRule } from './fence.ts';
import { selectInventory } from './grounding/select.ts';
import type { Exchange } from './memory.ts';
import type { Message } from './model/client.ts';
import { blockTag } from './plan/contract.ts';
import { objectionsTo } from './plan/objections.ts';
import { estimateTokens } from './tokens.ts';

/** What a mode asks of the model. */
export interface Contract {
  rules: string;
  cue: string;
}

export interface Grounded {
  /** Undefined when the schema could not be read. */
  inventory: Inventory | undefined;
  /** The first messages, in about this many tokens. */
  opening(tokens: number): Message[];
}

const noInventory = `The schema could not be read, so there is no inventory. Say which names you assumed. ${fenceRule}`;

function preface({ sampled, truncated, serverVersion }: Inventory, leftOut: string | undefined): string {
  return [
    `This inventory is what an inspection of the database (version ${serverVersion}) found just now.`,
    'It is not proof that nothing else exists.',
    sampled && 'Its fields were inferred from a sample of documents. Arrays are named and left closed.',
    truncated && 'The inspection stopped at a cap.',
    leftOut,
    fenceRule,
  ]
    .filter(Boolean)
    .join(' ');
}

async function inspect({ door, call, emit }: RunContext): Promise<Inventory | undefined> {
  try {
    return await door(readSchema, { ...call, input: {} });
  } catch (thrown) {
    call.signal.throwIfAborted();
    const error = describeError(thrown);
    emit({ type: 'context-failed', error });
    // A draft can do without the database, but no read can.
    const unreachable = ['unavailable', 'password_required'].includes(error.code) && call.caller.mode === 'auto';
    if (unreachable || error.code === 'audit_unavailable') throw thrown;
    return undefined;
  }
}

/** The question, with the statement that it is about and what the checks find in that statement. */
async function phrase({ door, call, question, about }: RunContext, inventory: Inventory | undefined): Promise<string> {
  if (!about?.statement.trim()) return question;
  const { statement, error } = about;
  const verdict = await validatePlanStatement(door, { ...call, statement, inventory }).catch(() => undefined);
  const problems = [...new Set([...(error ? [error] : []), ...(verdict ? objectionsTo(verdict) : [])])];
  const reported = problems.length > 0 ? [fence('error', problems.join('\n'))] : [];
  return [question, codeBlock(statement, blockTag(call.target.address.engine)), ...reported].join('\n\n');
}

/** The latest exchanges that fit. */
function recent(memory: Exchange[], tokens: number): Exchange[] {
  let left = tokens;
  const last = memory.findLastIndex(({ question, answer }) => (left -= estimateTokens(question + answer)) < 0);
  return memory.slice(last + 1);
}

/**
 * Reads the schema afresh, and makes the opening of the prompt from it.
 * A small model carries on from whatever it read last, so the rules follow the inventory and a cue ends the question.
 */
export async function ground(context: RunContext, { rules, cue }: Contract): Promise<Grounded> {
  const inventory = await inspect(context);
  const asked = await phrase(context, inventory);
  let told = '';

  function describe(known: Inventory, topic: string, tokens: number): string {
    const { text, sent, leftOut } = selectInventory(known, { topic, tokens, connection: context.call.target });
    const { tables, sampled, truncated } = known;
    if (text !== told) {
      context.emit({ type: 'context-captured', tables: tables.length, sent, sampled, truncated, leftOut });
    }
    told = text;
    return `${preface(known, leftOut)}\n${fence('inventory', text)}`;
  }

  function opening(tokens: number): Message[] {
    const room = tokens - estimateTokens(rules + asked + cue + fenceRule) - 150;
    const exchanges = recent(context.memory, room / 3);
    const earlier = exchanges.map(({ question, answer }) => `${question}\n${answer}`).toReversed();
    const topic = [asked, ...earlier].join('\n');
    const left = Math.max(room - estimateTokens(earlier.join('')), tokens / 4);
    return [
      { role: 'system', content: `${inventory ? describe(inventory, topic, left) : noInventory}\n\n${rules}` },
      ...exchanges.flatMap(({ question, answer }): Message[] => [
        { role: 'user', content: question },
        { role: 'assistant', content: answer },
      ]),
      { role: 'user', content: `${asked}\n\n${cue}` },
    ];
  }
  return { inventory, opening };
}
