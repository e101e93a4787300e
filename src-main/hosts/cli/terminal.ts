import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { CandorError } from '#shared/errors.ts';

export const canAsk = () => process.stdin.isTTY && process.stderr.isTTY;

/** Asks at the terminal. What is typed for a secret is not shown. */
export async function ask(question: string, { secret = false } = {}): Promise<string> {
  const output = secret ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  const terminal = createInterface({ input: process.stdin, output, terminal: true });
  if (secret) process.stderr.write(question);
  try {
    return await terminal.question(question);
  } catch {
    throw new CandorError('cancelled', 'Cancelled.');
  } finally {
    terminal.close();
    if (secret) process.stderr.write('\n');
  }
}

/** Passes on `--yes` or the person's own yes, and refuses otherwise. */
export async function confirm(reasons: string, yes: boolean | undefined): Promise<void> {
  if (yes) return;
  if (!canAsk())
    throw new CandorError('confirmation_required', reasons, { hint: 'Nothing was run. Add --yes to go ahead.' });
  if (!/^y(es)?$/i.test((await ask(`${reasons}\nGo ahead? [y/N] `)).trim())) {
    throw new CandorError('confirmation_required', 'Nothing was run.');
  }
}

/** Keeps one line on the terminal up to date, from the first second on. */
export function showProgress(describe: () => string): Disposable {
  let shown = false;
  const draw = () => (shown = process.stderr.write(`\r\x1b[K${describe()}`) || true);
  const timer = process.stderr.isTTY ? setInterval(draw, 1000) : undefined;
  return {
    [Symbol.dispose]() {
      clearInterval(timer);
      if (shown) process.stderr.write('\r\x1b[K');
    },
  };
}
