import { z } from 'zod';
import type { ToolDefinition } from '#shared/agent-events.ts';
import { CandorError } from '#shared/errors.ts';
import type { Inventory } from '#shared/inventory.ts';
import type { Ending, EventOf, RunContext } from '../context.ts';
import type { Telling } from '../dialogue.ts';
import type { Evidence, Ledger } from './evidence.ts';

export interface ToolContext extends RunContext {
  inventory: Inventory | undefined;
  ledger: Ledger;
  /** How often this tool has been refused in this run. */
  refusals: number;
}

export interface Outcome {
  summary: string;
  tell?: Telling;
  evidence?: Evidence;
  report?: EventOf<'report-composed'>;
  /** Ends the run. */
  ending?: Ending;
}

/** A call whose arguments are sound: what it is about to do, and the doing. */
export interface Step {
  summary: string;
  statement?: string;
  run(): Outcome | Promise<Outcome>;
}

export interface Tool extends ToolDefinition {
  prepare(written: string, context: ToolContext): Step;
}

function parseArguments(name: string, written: string): unknown {
  try {
    return JSON.parse(written.trim() || '{}');
  } catch {
    throw new CandorError('invalid_argument', `The arguments of ${name} are not valid JSON.`);
  }
}

export function defineTool<Input>(tool: {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  prepare(input: Input, context: ToolContext): Step;
}): Tool {
  const { name, description, input } = tool;
  const { $schema: _, ...parameters } = z.toJSONSchema(input);
  return {
    name,
    description,
    parameters,
    prepare(written, context) {
      const parsed = input.safeParse(parseArguments(name, written));
      if (parsed.success) return tool.prepare(parsed.data, context);
      const problems = parsed.error.issues.slice(0, 5).map(({ path, message }) => [...path, message].join(': '));
      throw new CandorError('invalid_argument', `The arguments of ${name} are wrong. ${problems.join('. ')}.`);
    },
  };
}
