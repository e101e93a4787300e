import { createHash } from 'node:crypto';
import { type Command, say } from '#main/hosts/cli/command.ts';
import { describeError } from '#shared/errors.ts';

/** Runs a command as this process's whole work. */
export async function runScript(name: string, summary: string, command: Command): Promise<void> {
  const interrupt = new AbortController();
  process.once('SIGINT', () => interrupt.abort());
  await command({ name, summary, argv: process.argv.slice(2), signal: interrupt.signal }).catch((error: unknown) => {
    const { message, hint } = describeError(error);
    say([message, hint].filter(Boolean).join('\n').replace(`candor ${name}`, `npm run ${name} --`));
    process.exitCode = 1;
  });
}

/** An order that looks random and is the same on every machine. */
export function shuffled<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  return items
    .map((item) => ({ item, hash: createHash('sha256').update(keyOf(item)).digest('hex') }))
    .toSorted((a, b) => (a.hash < b.hash ? -1 : 1))
    .map(({ item }) => item);
}

export const share = (part: number, whole: number) =>
  `${part} of ${whole} (${((100 * part) / (whole || 1)).toFixed(1)}%)`;
