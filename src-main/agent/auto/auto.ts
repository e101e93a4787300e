import type { RunBudget } from '#shared/agent-events.ts';
import { CandorError, describeError, type ErrorCode } from '#shared/errors.ts';
import type { Ending, RunContext } from '../context.ts';
import { Dialogue } from '../dialogue.ts';
import { fence } from '../fence.ts';
import type { Reply, ToolCall } from '../model/client.ts';
import { type Grounded, ground } from '../opening.ts';
import { withoutThinking } from '../plan/extract.ts';
import { clip } from '../tokens.ts';
import { autoContract } from './contract.ts';
import { Ledger } from './evidence.ts';
import { Meter } from './meter.ts';
import { explainQuery, profileTable, runReadQuery } from './read-tools.ts';
import { cannotAnswer, composeReport } from './report-tools.ts';
import { inspectTable, searchSchema } from './schema-tools.ts';
import type { Step, Tool, ToolContext } from './tool.ts';

const closingTools = [composeReport, cannotAnswer];
const allTools = [runReadQuery, searchSchema, inspectTable, explainQuery, profileTable, ...closingTools];

/** In a row: turns in which every call failed, and replies with no call. */
const maxFailedTurns = 5;
const maxToolless = 3;
const maxRejectedReports = 3;
const maxClosingTurns = 3;
const maxCallsPerTurn = 12;
/** The longest delay that a timer takes. */
const maxTimerMs = 2 ** 31 - 1;

const refusalCodes: ErrorCode[] = ['forbidden', 'forbidden_sql', 'invalid_argument', 'limit_exceeded', 'unsupported'];

const outOf = (budget: string): Ending => ({
  reason: 'budget-exhausted',
  message: `The run reached its budget of ${budget} without a report.`,
});

function isJson(text: string): boolean {
  try {
    return typeof JSON.parse(text) === 'object';
  } catch {
    return false;
  }
}

class Investigation {
  readonly #context: Omit<ToolContext, 'refusals'>;
  readonly #meter: Meter;
  readonly #dialogue: Dialogue;
  readonly #refusals = new Map<string, number>();
  #calls = 0;
  #failedTurns = 0;
  #toolless = 0;
  #mustCall = false;

  constructor(context: RunContext, meter: Meter, { inventory, opening }: Grounded) {
    this.#context = { ...context, inventory, ledger: new Ledger(meter) };
    this.#meter = meter;
    this.#dialogue = new Dialogue(context, {
      opening,
      openingShare: 0.45,
      onTurn: (tokens) => meter.turn(tokens),
      mayRetry: () => !meter.exhausted,
    });
  }

  async run(): Promise<Ending> {
    for (;;) {
      const ending = await this.#turn(allTools);
      if (ending) return ending;
      const budget = this.#meter.nearlyExhausted;
      if (budget) return this.#close(outOf(budget));
      if (this.#failedTurns >= maxFailedTurns) {
        return this.#close({
          reason: 'no-report',
          message: `The model's calls failed ${maxFailedTurns} turns in a row.`,
        });
      }
    }
  }

  /** The last turns, in which the model can only report what it has. */
  async #close(otherwise: Ending): Promise<Ending> {
    this.#context.ledger.markShown();
    if (this.#context.ledger.citable.length === 0) return otherwise;
    this.#dialogue.note('No more reads are possible. Call compose_report with what the results show, and no more.');
    for (let turn = 0; turn < maxClosingTurns && !this.#meter.exhausted; turn++) {
      const ending = await this.#turn(closingTools);
      // A model that was cut short cannot know that the database lacks the answer.
      if (ending) return ending.reason === 'answered' ? ending : otherwise;
    }
    return otherwise;
  }

  async #turn(tools: Tool[]): Promise<Ending | undefined> {
    this.#context.ledger.markShown();
    const definitions = tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
    const reply = await this.#dialogue.ask({ tools: definitions, mustCall: this.#mustCall });
    if (reply.calls.length === 0) return this.#remind(reply);

    this.#toolless = 0;
    this.#failedTurns++;
    const calls = reply.calls
      .slice(0, maxCallsPerTurn)
      .map((call) => ({ ...call, id: call.id || `call${++this.#calls}` }));
    // Servers parse the calls of earlier turns, and refuse a request in which one is malformed.
    const sound = calls.map((call) => (isJson(call.arguments) ? call : { ...call, arguments: '{}' }));
    this.#dialogue.say({ role: 'assistant', content: clip(withoutThinking(reply.text), 2000), calls: sound });
    for (const call of calls) {
      const ending = await this.#perform(call, tools);
      if (ending) return ending;
    }
    if ((this.#refusals.get(composeReport.name) ?? 0) < maxRejectedReports) return undefined;
    return { reason: 'no-report', message: `The model's report was rejected ${maxRejectedReports} times.` };
  }

  /** Prose cites nothing, so it is no answer. */
  #remind({ text }: Reply): Ending | undefined {
    if (++this.#toolless < maxToolless) {
      this.#mustCall = true;
      this.#dialogue.say({ role: 'assistant', content: clip(withoutThinking(text).trim(), 2000) || '…' });
      this.#dialogue.note('Reply with a tool call: run_read_query to read, or compose_report to answer.');
      return undefined;
    }
    if (this.#calls > 0) return { reason: 'no-report', message: 'The model stopped calling tools without a report.' };
    const message = `The model called no tool in ${maxToolless} turns. Choose one that can call tools, or ask in plan mode.`;
    return { reason: 'tools-unsupported', message };
  }

  #prepare({ name, arguments: written }: ToolCall, tools: Tool[]): Step {
    try {
      const tool = tools.find((each) => each.name === name);
      if (tool) return tool.prepare(written, { ...this.#context, refusals: this.#refusals.get(name) ?? 0 });
      throw new CandorError('forbidden', `There is no tool ${clip(name, 80)} in this turn.`, {
        hint: `The tools are ${tools.map((each) => each.name).join(', ')}.`,
      });
    } catch (error) {
      return { summary: `Call ${clip(name, 80)}`, run: () => Promise.reject(error) };
    }
  }

  async #perform(call: ToolCall, tools: Tool[]): Promise<Ending | undefined> {
    const { emit } = this.#context;
    const { signal } = this.#context.call;
    signal.throwIfAborted();
    // A server's own ids need not be unique.
    const callId = `c${++this.#calls}`;
    const step = this.#prepare(call, tools);
    emit({ type: 'tool-invoked', callId, tool: call.name, summary: step.summary, statement: step.statement });
    const began = performance.now();
    try {
      const { summary, evidence, tell = () => summary, report, ending } = await step.run();
      emit({ type: 'tool-completed', callId, elapsedMs: Math.round(performance.now() - began), summary, evidence });
      if (report) emit(report);
      this.#dialogue.answer(call.id, tell);
      this.#failedTurns = 0;
      return ending;
    } catch (thrown) {
      const error = describeError(thrown);
      const isRefusal = refusalCodes.includes(error.code);
      emit({ type: isRefusal ? 'tool-refused' : 'tool-failed', callId, error });
      if (signal.aborted || error.code === 'audit_unavailable') throw thrown;
      this.#refusals.set(call.name, (this.#refusals.get(call.name) ?? 0) + 1);
      const words = fence('error', clip([error.message, error.hint].filter(Boolean).join('\n'), 1000));
      this.#dialogue.answer(call.id, () => `${isRefusal ? 'Refused' : 'Failed'}.\n${words}`);
      return undefined;
    }
  }
}

/** Investigates with tools until the model reports or a budget ends. */
export async function runAuto(outer: RunContext, budget: RunBudget): Promise<Ending> {
  const deadline = new AbortController();
  const timer = setTimeout(
    () => deadline.abort(new CandorError('timeout', `The run reached its budget of ${budget.runMs / 1000} s.`)),
    Math.min(budget.runMs, maxTimerMs),
  );
  const context = { ...outer, call: { ...outer.call, signal: AbortSignal.any([outer.call.signal, deadline.signal]) } };
  const meter = new Meter(budget, (spent) => context.emit({ type: 'budget-spent', spent }));
  try {
    const grounded = await ground(context, autoContract(context.call.target, budget));
    return await new Investigation(context, meter, grounded).run();
  } catch (error) {
    if (deadline.signal.aborted) return outOf(`${budget.runMs / 1000} s`);
    throw error;
  } finally {
    clearTimeout(timer);
    context.emit({ type: 'budget-spent', spent: meter.spent });
  }
}
