import { CandorError, unconfirmedStop } from '#shared/errors.ts';

/** The engine's own timeout gets the first word. */
const graceMs = 100;
/** How long an engine has to confirm that it stopped. */
const stopMs = 5000;

/**
 * Runs work under a caller's signal and a time limit, and fails with the reason it was stopped for.
 * Work that does not answer its signal, as over a cut connection, is left behind.
 */
export async function withDeadline<T>(
  timeoutMs: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const unanswered = Promise.withResolvers<never>();
  const timers: NodeJS.Timeout[] = [];
  let stoppedBy: CandorError | undefined;

  function stop(reason: unknown): void {
    stoppedBy ??= reason instanceof CandorError ? reason : new CandorError('cancelled', 'The statement was cancelled.');
    timers.push(setTimeout(() => unanswered.reject(unconfirmedStop(stoppedBy)), stopMs));
    controller.abort(stoppedBy);
  }
  const onAbort = () => stop(outer?.reason);
  const onTimeout = () => stop(new CandorError('timeout', `The database did not answer within ${timeoutMs / 1000} s.`));

  if (outer?.aborted) onAbort();
  else outer?.addEventListener('abort', onAbort);
  if (Number.isFinite(timeoutMs)) timers.push(setTimeout(onTimeout, timeoutMs + graceMs));
  try {
    controller.signal.throwIfAborted();
    return await Promise.race([work(controller.signal), unanswered.promise]);
  } catch (error) {
    if (!stoppedBy) throw error;
    const { sessionLost, hint } = error instanceof CandorError ? error.details : {};
    throw new CandorError(stoppedBy.code, stoppedBy.message, sessionLost ? { sessionLost, hint } : stoppedBy.details);
  } finally {
    outer?.removeEventListener('abort', onAbort);
    for (const timer of timers) clearTimeout(timer);
  }
}
