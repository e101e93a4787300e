import { parseArgs } from 'node:util';
import { CandorError, describeError } from '#shared/errors.ts';
import { printableLines } from '../../util/printable.ts';

/** An option with a `value` takes one, which the help calls by that name. */
type Options = Record<string, { help: string; value?: string; short?: string }>;
type Values<Declared extends Options> = {
  [Name in keyof Declared]?: Declared[Name] extends { value: string } ? string : boolean;
};

interface Definition<Declared extends Options> {
  /** The arguments, such as `<target> [statement]`. Those in angle brackets are required. */
  usage: string;
  options: Declared;
  /** Ctrl-C aborts `signal`. A thrown `CandorError` is printed and decides the exit code. */
  run(request: { args: string[]; options: Values<Declared>; signal: AbortSignal }): Promise<void>;
}

export type Command = (invocation: {
  name: string;
  summary: string;
  argv: string[];
  signal: AbortSignal;
}) => Promise<void>;

export const usageError = (message: string, hint?: string) => new CandorError('invalid_argument', message, { hint });

/** Tells the person something without touching the command's output. */
export const say = (text: string) => void process.stderr.write(`${printableLines(text)}\n`);
export const print = (text: string) => void process.stdout.write(`${printableLines(text)}\n`);
export const printJson = (value: unknown) => void process.stdout.write(`${JSON.stringify(value)}\n`);

export function listing(entries: [term: string, meaning: string][]): string {
  const width = Math.max(...entries.map(([term]) => term.length));
  return entries.map(([term, meaning]) => `  ${term.padEnd(width)}  ${meaning}`).join('\n');
}

function parse(argv: string[], declared: Options, hint: string) {
  const options = Object.entries(declared).map(
    ([name, { value, short }]) => [name, { type: value ? 'string' : 'boolean', ...(short && { short }) }] as const,
  );
  // A statement may open with a comment, which looks like an option until its first space.
  const args = argv.map((argument) => (/^--[\w-]*\s/.test(argument) ? ` ${argument}` : argument));
  try {
    return parseArgs({ args, options: Object.fromEntries(options), allowPositionals: true });
  } catch (error) {
    throw usageError(describeError(error).message.replace(/\. To specify a positional.*/s, '.'), hint);
  }
}

export function defineCommand<const Declared extends Options>({ usage, options, run }: Definition<Declared>): Command {
  return async ({ name, summary, argv, signal }) => {
    const declared: Options = { ...options, help: { short: 'h', help: 'Print this help' } };
    const usageLine = `Usage: ${['candor', name, usage, '[options]'].filter(Boolean).join(' ')}`;
    const { values, positionals } = parse(argv, declared, usageLine);
    if (values.help) {
      const entries = Object.entries(declared).map(([option, { short, value, help }]): [string, string] => [
        `${short ? `-${short}, ` : ''}--${option}${value ? ` ${value}` : ''}`,
        help,
      ]);
      return print(`${usageLine}\n\n${summary}\n\n${listing(entries)}`);
    }
    const expected = usage.match(/\S+/g) ?? [];
    const missing = expected[positionals.length];
    if (missing?.startsWith('<')) throw usageError(`${missing} is missing.`, usageLine);
    if (positionals.length > expected.length)
      throw usageError('There are too many arguments. Put quotes around text with spaces.', usageLine);
    await run({ args: positionals, options: values as Values<Declared>, signal });
  };
}

export function wholeNumber(option: string, text: string, max = Number.MAX_SAFE_INTEGER): number {
  if (/^\d+$/.test(text) && Number(text) <= max) return Number(text);
  throw usageError(
    `--${option} takes a whole number${max < Number.MAX_SAFE_INTEGER ? ` up to ${max}` : ''}, not "${text}".`,
  );
}
