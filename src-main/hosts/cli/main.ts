import { CandorError, describeError, type ErrorCode } from '#shared/errors.ts';
import manifest from '../../../package.json' with { type: 'json' };
import { listing, print, say } from './command.ts';
import { commands } from './commands.ts';

const exitCodes: Record<ErrorCode, number> = {
  internal: 1,
  audit_unavailable: 1,
  invalid_argument: 2,
  configuration: 2,
  limit_exceeded: 3,
  forbidden: 3,
  forbidden_sql: 3,
  reason_required: 3,
  confirmation_required: 3,
  unsupported: 3,
  password_required: 4,
  unavailable: 4,
  syntax_error: 4,
  database_error: 4,
  conflict: 4,
  model_error: 4,
  timeout: 4,
  cancelled: 130,
};

const help = `Usage: candor [target]     Open the studio
       candor <command> …

${listing(Object.entries(commands).map(([name, { summary }]) => [name, summary]))}

A target is a connection URL, a file, the name of a saved connection, or "sample".
"candor <command> --help" lists a command's options.`;

async function main(argv: string[], signal: AbortSignal): Promise<void> {
  const [name = '', ...rest] = argv;
  if (['--help', '-h', 'help'].includes(name)) return print(help);
  if (name === '--version') return print(manifest.version);
  const named = Object.hasOwn(commands, name) ? commands[name] : undefined;
  const { command } = await (named?.load() ?? import('./open.ts'));
  await command(
    named
      ? { name, summary: named.summary, argv: rest, signal }
      : { name: '', summary: 'Open the studio', argv, signal },
  );
}

const interrupt = new AbortController();
const stop = () => interrupt.abort(new CandorError('cancelled', 'Cancelled.'));
// A second Ctrl-C finds no listener, and ends the process at once.
process.once('SIGINT', stop).once('SIGTERM', stop);

let outputFailed = false;
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  outputFailed = true;
  process.exitCode = error.code === 'EPIPE' ? exitCodes.cancelled : exitCodes.internal;
  if (error.code !== 'EPIPE' && !interrupt.signal.aborted) say(`The output cannot be written: ${error.message}`);
  stop();
});

// `process.exit` can deadlock, so every command closes what it opened and the process ends by itself.
main(process.argv.slice(2), interrupt.signal).catch((error: unknown) => {
  if (outputFailed) return;
  const { code, message, hint } = describeError(
    interrupt.signal.aborted && !(error instanceof CandorError) ? interrupt.signal.reason : error,
  );
  say(hint ? `${message}\n${hint}` : message);
  process.exitCode = exitCodes[code];
});
