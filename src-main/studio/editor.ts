import { typingCheckTool } from '#shared/audit.ts';
import type { Engine } from '#shared/engine.ts';
import { describeError } from '#shared/errors.ts';
import { gatedStatements, readScript } from '#shared/statements.ts';
import type { StatementSpan } from '#shared/verdict.ts';
import { inSlices, type Steps } from '../calls/artifacts/slices.ts';
import { searchPath } from '../calls/operations/statements.ts';
import type { Store } from '../store/store.ts';
import { Confirmations } from './confirmations.ts';
import { rpc } from './context.ts';
import type { ScriptRun } from './script-run.ts';

const statementsShown = 20;
const charactersShown = 2000;
/** A longer script is left out of the history, since a part of one is not safe to run again. */
const historyCharacters = 1024 * 1024;
const pathSearchMs = 10_000;

async function remember({ library }: Store, run: ScriptRun, text: string): Promise<void> {
  const ranAt = new Date().toISOString();
  await run.ended;
  const last = run.statements.at(-1);
  if (text.length > historyCharacters || last?.error?.code === 'password_required') return;
  library.record({
    connectionId: run.script.target.id,
    statement: text,
    ranAt,
    elapsedMs: Math.round(run.statements.reduce((sum, { elapsedMs }) => sum + elapsedMs, 0)),
    rowCount: last?.state === 'done' ? (last.result?.rowCount ?? last.completion?.affected ?? null) : null,
    failed: last?.state === 'failed',
  });
}

function* gate(statements: StatementSpan[], engine: Engine): Steps<ReturnType<typeof gatedStatements>> {
  const gated = [];
  for (const statement of statements) {
    gated.push(...gatedStatements([statement], engine));
    yield;
  }
  return gated;
}

export const editor = {
  run: rpc.editor.run.handler(async function* ({ input, context: { studio }, signal }) {
    const { target } = studio.on(input.connectionId);
    const cancelled = studio.runs.nextCancel(input.tabId);
    const statements = readScript(input.text, target.address.engine);
    const confirmations = studio.service(Confirmations);
    const confirmed = confirmations.answers(input);
    const gated =
      confirmed || target.readOnly ? [] : await inSlices(gate(statements, target.address.engine), cancelled);
    if (gated.length > 0) {
      const shown = gated.slice(0, statementsShown).map(({ text, reason }) => ({
        text: text.length > charactersShown ? `${text.slice(0, charactersShown)}…` : text,
        reason,
      }));
      yield { type: 'confirmation-required', token: confirmations.ask(input), count: gated.length, statements: shown };
      return;
    }

    const { tabId, parameters, readAll } = input;
    const run = await studio.runs.start({ tabId, target, statements, parameters, readAll, confirmed }, cancelled);
    signal?.addEventListener('abort', () => run.cancel());
    remember(studio.core.store, run, input.text).catch(console.error);
    yield* run.events();
  }),
  cancel: rpc.editor.cancel.handler(({ input, context }) => context.studio.runs.cancel(input.tabId)),
  transactions: rpc.editor.transactions.handler(({ context }) => context.studio.core.pool.transactions()),
  check: rpc.editor.check.handler(
    async ({ input: { connectionId, statement, typing }, context: { studio }, signal }) => {
      const { validatePlanStatement } = await import('../checks/validate.ts');
      const inventory = studio.inventories.get(connectionId);
      const audit = typing ? { tool: typingCheckTool } : undefined;
      return validatePlanStatement(studio.core.door, {
        ...studio.on(connectionId),
        statement,
        inventory,
        signal,
        audit,
      });
    },
  ),
  searchPath: rpc.editor.searchPath.handler(
    async ({ input: { connectionId, ...input }, context: { studio }, signal }) => {
      try {
        const call = { ...studio.on(connectionId), input, signal, budget: { timeoutMs: pathSearchMs } };
        return (await studio.core.door(searchPath, call)) ? 'found' : 'absent';
      } catch (error) {
        if (describeError(error).code === 'timeout') return 'timed-out';
        throw error;
      }
    },
  ),
};
